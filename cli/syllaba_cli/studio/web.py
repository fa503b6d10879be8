"""JSON in and out, for the studio's routes."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, TypeVar

import orjson
from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from syllaba import Rejected, limits
from syllaba.course import jsontext

if TYPE_CHECKING:
    from syllaba_cli.studio.studio import Studio

Answer = dict[str, Any]
Body = TypeVar("Body", bound=BaseModel)
Handler = Callable[["Studio", Request], Awaitable[Answer | Response]]

# Past the engine's limit, so that a call which is too large gets the engine's explanation.
_BODY_BYTES = 2 * limits.JSON_BYTES


def json_response(answer: Answer, status: int = 200) -> Response:
    return Response(orjson.dumps(answer), status, media_type="application/json")


async def body_of(request: Request) -> Answer:
    """The request's JSON object, which may be left out."""
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > _BODY_BYTES:
            message = f"That is more than the limit of {limits.JSON_BYTES >> 20} MB for one edit."
            raise Rejected("limit", message, "Do it in smaller parts.")
    try:
        found = orjson.loads(body or b"{}")
    except orjson.JSONDecodeError as error:
        if "depth" in error.msg:
            raise jsontext.too_deep().of_a_call() from None
        found = None
    if not isinstance(found, dict):
        raise Rejected("invalid-arguments", "The request is not a JSON object.", "Reload the page.")
    return found


async def checked_body(request: Request, model: type[Body]) -> Body:
    """Its rejection quotes no value, since one may be a key."""
    try:
        return model.model_validate(await body_of(request))
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"]))[:100]
        raise Rejected(
            "invalid-arguments", f"The request's {where} cannot be used.", "Reload the page."
        ) from None


def route(method: str, path: str, handler: Handler) -> Route:
    """As over MCP, a rejection is an answer like any other: a status tells only of the transport."""

    async def endpoint(request: Request) -> Response:
        try:
            answer = await handler(request.app.state.studio, request)
        except Rejected as rejection:
            return json_response(rejection.answer())
        except ClientDisconnect:
            return Response(status_code=400)
        return answer if isinstance(answer, Response) else json_response({"ok": True} | answer)

    return Route(path, endpoint, methods=[method])
