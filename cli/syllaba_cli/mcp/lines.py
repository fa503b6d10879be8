"""Serving one client that sends a message a line, until it has every answer that it asked for."""

from typing import Any, Self

import anyio
from mcp.server.lowlevel.server import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage
from mcp_types import (
    CONNECTION_CLOSED,
    ErrorData,
    JSONRPCError,
    JSONRPCNotification,
    JSONRPCRequest,
    RequestId,
)

_ENDLESS = "subscriptions/listen"


async def serve_lines(server: Server[Any], wire: Any) -> None:
    """`wire` is read and written as a text file; `None` is the process's standard input and output."""
    async with stdio_server(wire, wire) as (incoming, outgoing):
        owed = _Owed()
        reading: Any = _Incoming(incoming, owed)
        writing: Any = _Outgoing(outgoing, owed)
        await server.run(reading, writing, server.create_initialization_options())


class _Owed:
    def __init__(self) -> None:
        self.to_client: set[str] = set()
        self.by_client: set[RequestId] = set()
        self.changed: anyio.Event | None = None


class _Stream:
    def __init__(self, inner: Any, owed: _Owed) -> None:
        self._inner, self._owed = inner, owed

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_error: object) -> None:
        await self._inner.aclose()


class _Incoming(_Stream):
    """The SDK drops the requests that are running when its input ends, so the end is held back."""

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> SessionMessage | Exception:
        try:
            return await self.receive()
        except anyio.EndOfStream:
            raise StopAsyncIteration from None

    async def receive(self) -> SessionMessage | Exception:
        try:
            item: SessionMessage | Exception = await self._inner.receive()
        except anyio.EndOfStream:
            return await self._after_the_end()
        message = getattr(item, "message", None)
        if isinstance(message, JSONRPCRequest):
            if message.method != _ENDLESS:
                self._owed.to_client.add(str(message.id))
        elif isinstance(message, JSONRPCNotification):
            if message.method == "notifications/cancelled":
                self._owed.to_client.discard(str((message.params or {}).get("requestId")))
        elif message is not None:
            self._owed.by_client.discard(message.id)
        return item

    async def _after_the_end(self) -> SessionMessage:
        owed = self._owed
        while owed.to_client:
            if owed.by_client:
                # Such as a confirmation, which nobody can give now.
                gone = ErrorData(code=CONNECTION_CLOSED, message="The client has closed its output.")
                return SessionMessage(JSONRPCError(jsonrpc="2.0", id=owed.by_client.pop(), error=gone))
            owed.changed = anyio.Event()
            await owed.changed.wait()
        raise anyio.EndOfStream


class _Outgoing(_Stream):
    async def send(self, item: SessionMessage) -> None:
        message, owed = item.message, self._owed
        if isinstance(message, JSONRPCRequest):
            owed.by_client.add(message.id)
        await self._inner.send(item)
        if not isinstance(message, JSONRPCRequest | JSONRPCNotification):
            owed.to_client.discard(str(message.id))
        if owed.changed:
            owed.changed.set()
