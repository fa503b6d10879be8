"""Connecting an agent to Syllaba's tools. The program that embeds the host supplies the server itself."""

import asyncio
import secrets
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any, Protocol

from syllaba import Caller, Course
from syllaba.limits import JSON_BYTES
from syllaba_chat import relay
from syllaba_chat.recognition import SERVER

OnCall = Callable[[str, dict[str, Any]], None]


@dataclass(frozen=True, slots=True)
class Service:
    """What one agent is served."""

    course: Course
    caller: Caller
    on_call: OnCall
    confirm: frozenset[str]
    """The tools whose every call needs a yes from `ask`."""
    ask: Callable[[str], Awaitable[bool]]


class Endpoint(Protocol):
    @property
    def url(self) -> str: ...
    @property
    def token(self) -> str: ...


@dataclass(frozen=True, slots=True)
class ToolServer:
    serve_http: Callable[[Service], AbstractAsyncContextManager[Endpoint]]
    serve_lines: Callable[[Service, asyncio.StreamReader, asyncio.StreamWriter], Awaitable[None]]
    """Serves one client that speaks as it would over stdio, until it leaves."""


@asynccontextmanager
async def over_http(server: ToolServer, service: Service) -> AsyncIterator[dict[str, Any]]:
    async with server.serve_http(service) as endpoint:
        headers = [{"name": "Authorization", "value": f"Bearer {endpoint.token}"}]
        yield {"type": "http", "name": SERVER, "url": endpoint.url, "headers": headers}


@asynccontextmanager
async def over_stdio(server: ToolServer, service: Service) -> AsyncIterator[dict[str, Any]]:
    token = secrets.token_urlsafe(32)
    clients: set[asyncio.Task[None]] = set()

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, ValueError):
            if secrets.compare_digest((await reader.readline()).strip(), token.encode()):
                await server.serve_lines(service, reader, writer)

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        clients.add(client := asyncio.create_task(serve(reader, writer)))
        client.add_done_callback(clients.discard)
        client.add_done_callback(lambda _: writer.close())

    # Well past the engine's limit, so that a call which is too large gets the engine's explanation.
    listener = await asyncio.start_server(accept, "127.0.0.1", 0, limit=4 * JSON_BYTES)
    variables = {
        "SYLLABA_AUTHOR": service.caller.author,
        "SYLLABA_CHAT": service.caller.chat,
        relay.PORT: str(listener.sockets[0].getsockname()[1]),
        relay.TOKEN: token,
    }
    try:
        yield {
            "name": SERVER,
            "command": sys.executable,
            # -I keeps a course's own files from being imported, should the agent start it in that folder.
            "args": ["-I", relay.__file__],
            "env": [{"name": name, "value": value} for name, value in variables.items()],
        }
    finally:
        listener.close()
        for client in clients:
            client.cancel()
        await asyncio.gather(*clients, return_exceptions=True)
