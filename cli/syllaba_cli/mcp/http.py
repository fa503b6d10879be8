"""MCP over Streamable HTTP on the loopback interface, behind a token."""

import asyncio
import logging
import secrets
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from typing import Any

import anyio
import uvicorn
from mcp.server.lowlevel.server import Server
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from syllaba import Caller, Course, Rejected, limits
from syllaba_cli.mcp.server import OnCall, create_server

# Well past the engine's limit, so that a call which is too large gets the engine's explanation.
_BODY_BYTES = 4 * limits.JSON_BYTES

# Without a handler, logging would print their warnings in the middle of a chat.
for _library in ("mcp", "sse_starlette", "uvicorn"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


@dataclass(frozen=True, slots=True)
class Endpoint:
    url: str
    token: str = field(repr=False)
    """Every request needs the header `Authorization: Bearer <token>`."""


@asynccontextmanager
async def serve_on_loopback(
    course: Course, caller: Caller, on_call: OnCall | None = None
) -> AsyncIterator[Endpoint]:
    """Serve `course` on a free port of 127.0.0.1 for as long as the block runs."""
    server = create_server(course, caller, on_call=on_call)
    stop = asyncio.Event()
    # The socket listens from here on, so a client that comes before the server is up only waits.
    with socket.create_server(("127.0.0.1", 0)) as listener:
        # asyncio leaves Nagle's algorithm on for such a socket, which delays each answer by 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        endpoint = Endpoint(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", secrets.token_urlsafe(32))
        # A task, since a task group would wrap the block's own exceptions in a group.
        serving = asyncio.create_task(_serve(server, listener, endpoint.token, stop))
        try:
            yield endpoint
        finally:
            stop.set()
            with anyio.CancelScope(shield=True):
                await serving


async def _serve(server: Server[Any], listener: socket.socket, token: str, stop: asyncio.Event) -> None:
    # A chat may sit idle for hours, and its agent's session must still be there.
    app = server.streamable_http_app(max_request_body_size=_BODY_BYTES, session_idle_timeout=None)
    config = uvicorn.Config(
        _requiring(token, app),
        lifespan="off",
        ws="none",
        log_config=None,
        proxy_headers=False,
        timeout_graceful_shutdown=1,
    )
    web = _WithoutSignals(config)
    # Ending the sessions first closes their event streams, for which the web server would wait.
    async with server.session_manager.run():
        running = asyncio.create_task(web.serve([listener]))
        await stop.wait()
    web.should_exit = True
    await running


def _requiring(token: str, app: ASGIApp) -> ASGIApp:
    answer = Rejected(
        "bad-token", "The request lacks this server's token.", "Send Authorization: Bearer <token>."
    ).answer()

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and secrets.compare_digest(given.encode(), token.encode()):
            await app(scope, receive, send)
        else:
            await JSONResponse(answer, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)

    return guarded


class _WithoutSignals(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Ctrl-C belongs to the program that embeds the server."""
        yield
