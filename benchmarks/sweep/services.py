"""Paid services, scripted on loopback. Each answers at once, so the time that is left is Syllaba's."""

import base64
import io
import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from PIL import Image

RECORDING = Path(__file__).parents[2] / "fixtures/food-safety/media/voicemail.mp3"


def _speech(_request: bytes) -> bytes:
    return RECORDING.read_bytes()


def _words(_request: bytes) -> bytes:
    return json.dumps({"text": "Go.", "words": [{"word": "Go", "start": 0, "end": 1}]}).encode()


def _picture(_request: bytes) -> bytes:
    Image.new("RGB", (64, 64), "teal").save(png := io.BytesIO(), "png")
    return json.dumps({"data": [{"b64_json": base64.b64encode(png.getvalue()).decode()}]}).encode()


def _translation(request: bytes) -> bytes:
    texts = json.loads(json.loads(request)["messages"][-1]["content"])["texts"]
    answer = {"translations": [{"id": each["id"], "text": each["source"].swapcase()} for each in texts]}
    choice = {"index": 0, "delta": {"content": json.dumps(answer)}, "finish_reason": "stop"}
    chunk = {"id": "1", "object": "chat.completion.chunk", "created": 1, "model": "scripted"}
    return f"data: {json.dumps(chunk | {'choices': [choice]})}\n\ndata: [DONE]\n\n".encode()


_ANSWERS = {
    "/audio/speech": ("audio/mpeg", _speech),
    "/audio/transcriptions": ("application/json", _words),
    "/images/generations": ("application/json", _picture),
    "/chat/completions": ("text/event-stream", _translation),
}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        kind, answer = _ANSWERS[self.path]
        content = answer(self.rfile.read(int(self.headers["content-length"])))
        self.send_response(200)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def scripted_service() -> Iterator[str]:
    """Gives its name, as NAME@URL."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"scripted@http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
