"""Connecting an agent to Syllaba's tools. The program that embeds the host supplies the server itself."""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any, Protocol

from syllaba import Caller, Course
from syllaba_chat.recognition import SERVER

OnCall = Callable[[str, dict[str, Any]], None]


class Endpoint(Protocol):
    @property
    def url(self) -> str: ...
    @property
    def token(self) -> str: ...


@dataclass(frozen=True, slots=True)
class ToolServer:
    serve_http: Callable[[Course, Caller, OnCall], AbstractAsyncContextManager[Endpoint]]
    stdio_command: Sequence[str]
    """For an agent that takes no HTTP. It serves the course whose folder is added as its last argument."""


def over_http(endpoint: Endpoint) -> dict[str, Any]:
    headers = [{"name": "Authorization", "value": f"Bearer {endpoint.token}"}]
    return {"type": "http", "name": SERVER, "url": endpoint.url, "headers": headers}


def over_stdio(server: ToolServer, course: Course, caller: Caller) -> dict[str, Any]:
    program, *arguments = *server.stdio_command, str(course.root)
    variables = [
        {"name": "SYLLABA_AUTHOR", "value": caller.author},
        {"name": "SYLLABA_CHAT", "value": caller.chat},
    ]
    return {"name": SERVER, "command": program, "args": arguments, "env": variables}
