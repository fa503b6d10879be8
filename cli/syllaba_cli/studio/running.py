"""The studio at work: two ports of the loopback interface, until it is stopped."""

import asyncio
import gc
import importlib
import socket
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import uvicorn
from starlette.types import Receive, Scope, Send

from syllaba import Caller, Library, Rejected
from syllaba.operations import catalogue
from syllaba_cli.studio.app import create_app
from syllaba_cli.studio.content import Content
from syllaba_cli.studio.guard import Guard, origins
from syllaba_cli.studio.keys import Keys
from syllaba_cli.studio.studio import Studio, handle_of

# A page that is open finds the studio again only on the same port, so the usual ones are fixed.
_USUAL_PORTS = (*range(7460, 7480, 2), 0)


def _listen(ports: Iterable[int]) -> socket.socket:
    """On the first that is free."""
    for port in ports:
        try:
            listener = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            problem = f"Port {port} cannot be used: {str(error.strerror).partition(' (')[0]}."
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise Rejected("port-in-use", problem, "Leave out --port, or give 0 for any that is free.")


class _Server(uvicorn.Server):
    studio: Studio

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """uvicorn raises the signal again once it has stopped, so everything is closed in here."""
        self.studio.stream.close()
        await super().shutdown(sockets)
        await self.studio.resources.aclose()
        self.studio.library.close()


def run(caller: Caller, course: Path | None, port: int | None, ready: Callable[[str], None]) -> None:
    """`ready` gets the address, with its token."""
    with _listen(_USUAL_PORTS if port is None else [port]) as own:
        own_port = own.getsockname()[1]
        with _listen([(own_port + 1) % 65536, 0]) as other, suppress(KeyboardInterrupt):
            asyncio.run(_serve(caller, course, own, other, ready))


async def _serve(
    caller: Caller,
    course: Path | None,
    own: socket.socket,
    other: socket.socket,
    ready: Callable[[str], None],
) -> None:
    port, content_port = own.getsockname()[1], other.getsockname()[1]
    keys, library = Keys(port), Library.of_user(*filter(None, [course]), watch=True)
    studio = Studio(caller, library, keys, Content(keys, content_port, port))
    guarded = Guard(create_app(studio), keys, port, studio.content.origin)

    async def by_port(scope: Scope, receive: Receive, send: Send) -> None:
        await (guarded if scope["server"][1] == port else studio.content)(scope, receive, send)

    # No access log: the first request has the token in its address.
    config = uvicorn.Config(
        by_port,
        lifespan="off",
        ws="none",
        log_level="error",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=1,
    )
    server = _Server(config)
    server.studio = studio
    ready(f"{origins(port)[0]}/?token={keys.token}" + (f"#/{handle_of(course)}" if course else ""))
    _prepare(studio)
    await server.serve([own, other])


def _prepare(studio: Studio) -> None:
    """While the browser starts. The page's first calls come all at once, and would race to build these."""
    for operation in catalogue.operations().values():
        operation.arguments.model_rebuild()
    studio.library.run("syllaba_forms", {}, studio.caller, whole=True)
    importlib.import_module("syllaba.looking.scene")
    # All this stays, so no search for garbage need go through it.
    gc.freeze()
