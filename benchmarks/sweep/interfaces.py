"""The four ways to call an operation. A call that fails stops the sweep, so no failure is ever timed."""

import http.client
import json
import os
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock
from urllib.parse import parse_qs, urlsplit

import psutil

from benchmarks.programs import AUTHOR, SERVE, SYLLABA, call, connect, run
from benchmarks.rows.studio import running_studio
from syllaba import Caller, Library, settings
from syllaba.operations.declare import Operation

Send = Callable[[str, dict[str, Any], str], Awaitable[Any]]
"""Takes the operation's name, its arguments and the author."""
PERSON = "human:author"


@dataclass(frozen=True)
class Interface:
    open: Callable[[Path], AbstractAsyncContextManager[Send]]
    clock: Callable[[], float]
    offers: Callable[[Operation, str], bool] = lambda operation, author: True
    keeps_running: bool = True
    is_in_process: bool = False

    def clock_with_programs(self) -> float:
        """Coarser than `clock`, and a browser adds its own noise."""
        return _time_of_programs() + (self.clock() if self.is_in_process else 0)


@contextmanager
def settings_beside(course: Path) -> Iterator[None]:
    """In place of the user's, whose library, approvals and paid services are so left alone."""
    (folder := course.with_name("settings")).mkdir()
    (folder / "settings.toml").write_text("library = '..'\n")
    kept = {name: value for name, value in os.environ.items() if not name.startswith("SYLLABA_")}
    with mock.patch.dict(os.environ, kept | {"SYLLABA_CONFIG": str(folder)}, clear=True):
        yield


@asynccontextmanager
async def _api(course: Path) -> AsyncIterator[Send]:
    with Library(course.parent, watch=True) as library:

        async def send(name: str, arguments: dict[str, Any], author: str) -> Any:
            named = {} if name in _OF_LIBRARY else {"course": course.name}
            return library.run(name, arguments | named, Caller(author, allow_read=(course.parent,)))

        yield send


@asynccontextmanager
async def _command(course: Path) -> AsyncIterator[Send]:
    async def send(name: str, arguments: dict[str, Any], author: str) -> Any:
        (file := course.with_name("arguments.json")).write_text(json.dumps(arguments))
        # An agent's command may read no file outside the course.
        author = author if name == "syllaba_hook" else PERSON
        words = (SYLLABA, "tools", "call", name, "--from", file)
        return json.loads(
            run(*words, folder=course, SYLLABA_AUTHOR=author, SYLLABA_CONFIG=str(settings.folder()))
        )

    yield send


@asynccontextmanager
async def _mcp(course: Path) -> AsyncIterator[Send]:
    async with connect(
        *SERVE, "--allow-read", course.parent, course.parent, SYLLABA_CONFIG=str(settings.folder())
    ) as client:

        async def send(name: str, arguments: dict[str, Any], author: str) -> Any:
            named = {} if name in _OF_LIBRARY else {"course": course.name}
            return await call(client, name, **arguments, **named)

        yield send


@asynccontextmanager
async def _studio(course: Path) -> AsyncIterator[Send]:
    async with running_studio(course) as address:
        url = urlsplit(address)
        handle = url.fragment.split("/")[1]
        headers = {"authorization": f"Bearer {parse_qs(url.query)['token'][0]}"}

        def fetch(method: str, path: str, body: str | None = None) -> Any:
            with closing(http.client.HTTPConnection(url.netloc)) as connection:
                connection.request(method, path, body, headers | {"content-type": "application/json"})
                return json.load(connection.getresponse())

        async def send(name: str, arguments: dict[str, Any], author: str) -> Any:
            answer = fetch("POST", f"/api/courses/{handle}/run/{name}", json.dumps(arguments))
            while "pending" in answer:
                time.sleep(0.02)
                answer = fetch("GET", f"/api/calls/{answer['pending']}")
            if not answer["ok"]:
                raise RuntimeError(f"{name} failed: {answer}")
            return answer

        yield send


def _time_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system if os.name == "posix" else time.perf_counter()


def _time_of_server() -> float:
    """The CPU time of the running child, where Linux tells it. Otherwise the clock."""
    if sys.platform != "linux":
        return time.perf_counter()
    seconds = 0.0
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):
            if int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                # This is the clock that clock_getcpuclockid would name.
                seconds += time.clock_gettime(~int(pid) << 3 | 2)
    return seconds


def _time_of_programs() -> float:
    """The CPU time of all that this process has started, such as a server with its Chromium."""
    seconds = sum(os.times()[2:4])
    for each in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            seconds += sum(each.cpu_times()[:4])
    return seconds


_OF_LIBRARY = ("syllaba_courses", "syllaba_create_course")
# An MCP client is only ever an agent, and the studio a person.
INTERFACES = {
    "api": Interface(_api, time.process_time, is_in_process=True),
    "cli": Interface(_command, _time_of_children, keeps_running=False),
    "mcp": Interface(_mcp, _time_of_server, lambda operation, author: operation.listed and author == AUTHOR),
    "studio": Interface(
        _studio,
        _time_of_server,
        lambda operation, _: operation.name != "syllaba_hook",
    ),
}
