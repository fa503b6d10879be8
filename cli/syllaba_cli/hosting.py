"""A chat for a command: the host with our MCP server, behind calls that block.

The host's loop has a thread of its own, so that the server answers while the person is typing.
"""

import signal
import sys
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from types import FrameType
from typing import Any, TypeVar

from anyio.from_thread import BlockingPortal, start_blocking_portal

from syllaba import Course
from syllaba_chat import Chat, Listener, Profile, ToolServer
from syllaba_cli.mcp import serve_on_loopback

Result = TypeVar("Result")

# -P keeps a course's own files from being imported, should the agent start the server in its folder.
TOOL_SERVER = ToolServer(serve_on_loopback, (sys.executable, "-P", "-m", "syllaba_cli", "mcp"))

_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class HostedChat:
    def __init__(self, chat: Chat, portal: BlockingPortal) -> None:
        self.id = chat.id
        self.interrupted_by: int | None = None
        """The signal that came during the latest call, if one did."""
        self._chat, self._portal = chat, portal

    def start(self) -> str:
        """Start the agent, and give its name."""
        try:
            return self.wait_for(self._chat.start).name
        finally:
            if self.interrupted_by:
                raise SystemExit(128 + self.interrupted_by)

    def send(self, request: str) -> dict[str, Any]:
        return self.wait_for(lambda: self._chat.send(request))

    def wait_for(self, work: Callable[[], Awaitable[Result]]) -> Result:
        """A signal cancels the turn rather than this wait, so that the turn always gets its end."""
        signals: list[int] = []
        self.interrupted_by = None
        with _handling_signals(lambda number, _frame: signals.append(number)):
            future = self._portal.start_task_soon(work)
            while not future.done():
                wait([future], timeout=0.05)
                if signals:
                    self.interrupted_by = signals.pop(0)
                    self._portal.call(self._chat.cancel)
        return future.result()


@contextmanager
def hosted_chat(
    course: Course, profile: Profile, listener: Listener | None, **options: Any
) -> Iterator[HostedChat]:
    chat = Chat(course, profile, TOOL_SERVER, listener=listener, **options)
    with start_blocking_portal() as portal, _handling_signals(_leave):
        hosted = HostedChat(chat, portal)
        try:
            yield hosted
        finally:
            hosted.wait_for(chat.close)


def _leave(number: int, _frame: FrameType | None) -> None:
    """Between turns, leave by an exception, so that the agent is stopped on the way out."""
    raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)


@contextmanager
def _handling_signals(handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    # One that is ignored, as SIGHUP is under nohup, stays ignored.
    heeded = [number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    earlier = {number: signal.signal(number, handler) for number in heeded}
    try:
        yield
    finally:
        for number, previous in earlier.items():
            signal.signal(number, previous)
