"""A model on loopback that speaks the four APIs which the agents call, and follows a script."""

import json
import threading
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tests.real_agents.model_apis import APIS, READ, WRITTEN


class ScriptedModel(ThreadingHTTPServer):
    """Each step answers one request: text, a `(tool, arguments)` pair, or an HTTP status to fail with.

    At `None` it sets `stalled`, and never answers.
    """

    def __init__(self, steps):
        super().__init__(("127.0.0.1", 0), _Requests)
        self.steps = list(steps)
        self.requests = []
        self.tool_results = []
        """What the model had been told about each of its tool calls by the last request."""
        self.stalled, self.closing = threading.Event(), threading.Event()
        self.billed = {"input": 0, "output": 0}

    @property
    def url(self):
        return f"http://127.0.0.1:{self.server_port}"


@contextmanager
def scripted_model(*steps):
    with ScriptedModel(steps) as model:
        thread = threading.Thread(target=model.serve_forever, kwargs={"poll_interval": 0.05})
        thread.start()
        try:
            yield model
        finally:
            model.closing.set()
            model.shutdown()
            thread.join()


class _Requests(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        api = next((each for each in APIS if urlsplit(self.path).path.endswith(each.path)), None)
        # Requests with no tools are the agent's housekeeping, such as naming the session.
        if not (api and request.get("tools") and model.steps):
            self._fail(400)
            return
        model.requests.append(request)
        model.tool_results = api.tool_results(request)
        if model.steps[0] is None:
            model.stalled.set()
            model.closing.wait()
            return
        if isinstance(model.steps[0], int):
            self._fail(model.steps[0])
            return
        model.billed["input"] += READ
        model.billed["output"] += WRITTEN
        events = api.events(model.steps.pop(0), f"{model.server_port}_{len(model.requests)}")
        self._send(200, "text/event-stream", "".join(map(_framed, events)))

    def _fail(self, status):
        error = {"type": "invalid_request_error", "code": status, "message": f"{HTTPStatus(status).phrase}."}
        self._send(status, "application/json", json.dumps({"type": "error", "error": error}))

    def _send(self, status, media_type, body):
        self.send_response(status)
        self.send_header("Content-Type", media_type)
        self.send_header("Content-Length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, format, *args):
        pass


def _framed(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"
