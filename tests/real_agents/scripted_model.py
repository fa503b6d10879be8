"""A model on loopback that speaks Anthropic's Messages API and follows a script."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"input_tokens": 100, "cache_read_input_tokens": 20, "cache_creation_input_tokens": 3}
OUTPUT_TOKENS = 7


class ScriptedModel(ThreadingHTTPServer):
    """Each step answers one request: text, a `(tool, input)` pair, or an HTTP status to fail with."""

    def __init__(self, steps):
        super().__init__(("127.0.0.1", 0), _Messages)
        self.steps = list(steps)
        self.requests = []
        self.billed = {"input": 0, "output": 0}

    @property
    def url(self):
        return f"http://127.0.0.1:{self.server_port}"

    def tool_results(self):
        """What the model was told about each of its tool calls, in order."""
        return [
            part
            for message in self.requests[-1]["messages"]
            if isinstance(message["content"], list)
            for part in message["content"]
            if part["type"] == "tool_result"
        ]


@contextmanager
def scripted_model(*steps):
    with ScriptedModel(steps) as model:
        thread = threading.Thread(target=model.serve_forever, kwargs={"poll_interval": 0.05})
        thread.start()
        try:
            yield model
        finally:
            model.shutdown()
            thread.join()


class _Messages(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        # Requests with no tools are the agent's housekeeping, such as naming the session.
        if not request.get("tools") or "count_tokens" in self.path or not model.steps:
            self._fail(400)
            return
        model.requests.append(request)
        if isinstance(model.steps[0], int):
            self._fail(model.steps[0])
            return
        model.billed["input"] += sum(USAGE.values())
        model.billed["output"] += OUTPUT_TOKENS
        events = _events(model.steps.pop(0), len(model.requests), request["model"])
        body = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        self._send(200, "text/event-stream", body)

    def _fail(self, status):
        error = {"type": "invalid_request_error", "message": "The script has no answer."}
        self._send(status, "application/json", json.dumps({"type": "error", "error": error}))

    def _send(self, status, media_type, body):
        self.send_response(status)
        self.send_header("Content-Type", media_type)
        self.send_header("Content-Length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, format, *args):
        pass


def _events(step, number, model_name):
    if isinstance(step, str):
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}, "end_turn"
    else:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": step[0], "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(step[1])}, "tool_use"
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": model_name}
    return [
        {
            "type": "message_start",
            "message": {**message, "content": [], "usage": {**USAGE, "output_tokens": 0}},
        },
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": OUTPUT_TOKENS}},
        {"type": "message_stop"},
    ]
