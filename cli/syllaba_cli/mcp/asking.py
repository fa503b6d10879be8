"""Puts the engine's question to the client's user, in the way of either protocol revision."""

from contextlib import suppress

import anyio
from mcp.shared.exceptions import MCPError, NoBackChannelError
from mcp_types import (
    CallToolRequestParams,
    ElicitRequest,
    ElicitRequestFormParams,
    ElicitResult,
    InputRequiredResult,
)
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from syllaba.serving import confirmation
from syllaba.serving.confirmation import Question, Reply
from syllaba_cli.mcp.identity import Context

_FIELD = "confirm"
# Some clients accept a form without fields by themselves, so the yes is a field, with no default.
_FORM = {
    "type": "object",
    "properties": {_FIELD: {"type": "boolean", "title": "Run this call"}},
    "required": [_FIELD],
}


async def ask_client(context: Context, question: Question) -> Reply | InputRequiredResult:
    """The stateless revision ends the request here, and the client brings the reply with its next."""
    capabilities = context.session.client_capabilities
    elicitation = capabilities.elicitation if capabilities else None
    # One that names no mode has forms.
    if elicitation is None or (elicitation.form is None and elicitation.url is not None):
        return Reply(question.id, None)
    if context.protocol_version in MODERN_PROTOCOL_VERSIONS:
        form = ElicitRequest(params=ElicitRequestFormParams(message=question.text, requested_schema=_FORM))
        return InputRequiredResult(input_requests={_FIELD: form}, request_state=question.id)
    with anyio.move_on_after(confirmation.PATIENCE), suppress(MCPError, NoBackChannelError, ValidationError):
        result = await context.session.elicit_form(question.text, _FORM, context.request_id)
        return Reply(question.id, _is_yes(result))
    return Reply(question.id, None)


def reply_in(request: CallToolRequestParams) -> Reply | None:
    """The state is only a random id. What it stands for stays in the engine, which honours it once."""
    if request.request_state is None:
        return None
    return Reply(request.request_state, _is_yes((request.input_responses or {}).get(_FIELD)))


def _is_yes(result: object) -> bool:
    if not isinstance(result, ElicitResult):
        return False
    return result.action == "accept" and (result.content or {}).get(_FIELD) is True
