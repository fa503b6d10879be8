"""Who is behind a request."""

import inspect
import secrets
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from mcp.server.context import ServerRequestContext

from syllaba import Access
from syllaba.serving.access import as_agent

Context = ServerRequestContext[Any]


@dataclass(frozen=True, slots=True)
class Request:
    """What a resolver is told."""

    headers: Mapping[str, str]
    """The HTTP request's, in any letter case. There are none over stdio."""
    client: str
    """The name that the client gives for itself, which anyone can claim. It may be empty."""
    state: Mapping[str, Any]
    """The request's ASGI scope, where a web application's own middleware leaves its findings."""


Resolve = Callable[[Request], Access | Awaitable[Access]]
"""Called for each request. It turns one away by raising `Rejected`."""


class Identity:
    def __init__(self, access: Access | Resolve) -> None:
        self._access = access
        self._server = secrets.token_hex(8)

    async def of(self, context: Context) -> Access:
        http = context.request
        request = Request(http.headers if http else {}, client_name(context), http.scope if http else {})
        found = self._access if isinstance(self._access, Access) else self._access(request)
        access = await found if inspect.isawaitable(found) else found
        # The stateless revision has no sessions. All that tells its clients apart is which program each is.
        session = request.headers.get("mcp-session-id") or request.client[:200]
        connection = f"{self._server}/{access.connection or access.author}/{session}"
        return replace(access, author=as_agent(access.author), connection=connection)


def client_name(context: Context) -> str:
    client = context.session.client_params
    return client.client_info.name.strip() if client else ""
