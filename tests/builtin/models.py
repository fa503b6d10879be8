"""Models on loopback that follow a script, and fail in the ways that real ones do."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tests.real_agents.model_apis import APIS, READ, WRITTEN

KEY = "sk-made-up-7f3a91"


@dataclass
class Error:
    status: int
    message: str = "Not now."
    headers: dict = field(default_factory=dict)
    code: str | None = None


@dataclass
class Cut:
    """The step's stream stops before its last events: the connection is `dropped`, `closed` or `held`."""

    step: object
    how: str = "dropped"


@dataclass
class Altered:
    """The step's stream, with one piece of its text replaced."""

    step: object
    old: str
    new: str


class Model(ThreadingHTTPServer):
    """A step is text, a `(tool, arguments)` pair, or one of the above. The last is repeated."""

    def __init__(self, *steps):
        super().__init__(("127.0.0.1", 0), _Requests)
        self.steps, self.requests, self.headers = list(steps), [], []
        self.answered = 0
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.name = f"scripted@{self.url}/v1"
        self._thread = threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01})
        self._thread.start()

    @property
    def billed(self):
        return {"input": READ * self.answered, "output": WRITTEN * self.answered}

    def saw(self, words):
        """How often the last request holds them."""
        return json.dumps(self.requests[-1]).count(words)

    def stop(self):
        self.closing.set()
        self.shutdown()
        self._thread.join()
        self.server_close()


class _Requests(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server
        model.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        model.headers.append({name.lower(): value for name, value in self.headers.items()})
        step = model.steps.pop(0) if len(model.steps) > 1 else model.steps[0]
        if isinstance(step, Error):
            body = json.dumps({"error": {"message": step.message, "code": step.code}})
            return self._send(step.status, body, {"Content-Type": "application/json"} | step.headers)
        (api,) = (each for each in APIS if urlsplit(self.path).path == each.path)
        events = api.events(getattr(step, "step", step), f"{model.server_port}_{len(model.requests)}")
        events = [whole for event in events for whole in _as_openai_sends(event)]
        if isinstance(step, Cut):
            events = events[: -2 if api.path == "/v1/messages" else -1]
        else:
            model.answered += 1
        body = "".join(f"event: {each.get('type', '')}\ndata: {json.dumps(each)}\n\n" for each in events)
        if isinstance(step, Altered):
            assert step.old in body
            body = body.replace(step.old, step.new)
        how = getattr(step, "how", "closed")
        self._send(200, body, {"Content-Type": "text/event-stream"}, missing=100 * (how != "closed"))
        if how == "held":
            model.closing.wait()
        return None

    def _send(self, status, body, headers, missing=0):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(body.encode()) + missing)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, format, *args):
        pass


def _as_openai_sends(event):
    """The Responses API announces a call before it is done, and gives each response a status."""
    if event.get("item", {}).get("type") == "function_call":
        event["item"]["id"] = f"fc_{event['item']['call_id']}"
        return [event | {"type": "response.output_item.added"}, event]
    if "response" in event:
        status = "completed" if event["type"] == "response.completed" else "in_progress"
        event["response"] |= {"status": status, "model": "scripted", "created_at": 1, "output": []}
    return [event]
