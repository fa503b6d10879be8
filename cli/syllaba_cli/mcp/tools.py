"""The toolbox as MCP tools."""

import logging
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import anyio
from mcp_types import CallToolRequestParams, CallToolResult, InputRequiredResult, Tool, ToolAnnotations

from syllaba import Access, Definition, Rejected, Toolbox
from syllaba.caller import Progress
from syllaba.serving import confirmation
from syllaba.serving.confirmation import Question, Reply
from syllaba.serving.jobs import run_job
from syllaba_cli.garbage import freeing_garbage
from syllaba_cli.mcp.asking import ask_client, reply_in
from syllaba_cli.mcp.envelope import envelope
from syllaba_cli.mcp.identity import Context, Identity, client_name

Answer = dict[str, Any]
OnCall = Callable[[str, Answer], None]
Ask = Callable[[str], Awaitable[bool]]

# Gemini CLI adds this scheduling argument to every tool's schema, and then forwards it to the server.
_GEMINI, _GEMINI_ARGUMENT = "gemini-cli-mcp-client", "wait_for_previous"
# Given a structure, these show the model only that, and no image. The text has the same answer.
_LOSING_IMAGES = ("codex", "opencode")
_log = logging.getLogger("syllaba")


def as_tool(definition: Definition) -> Tool:
    return Tool(
        name=definition.name,
        description=definition.description,
        input_schema=definition.input_schema,
        annotations=ToolAnnotations(
            read_only_hint=definition.read_only,
            destructive_hint=definition.destructive,
            open_world_hint=definition.open_world,
        ),
    )


class Calls:
    def __init__(
        self, toolbox: Toolbox, identity: Identity, on_call: OnCall, ask: Ask | None, *, alone: bool
    ) -> None:
        self._toolbox, self._identity = toolbox, identity
        self._on_call, self._ask, self._alone = on_call, ask, alone
        self.last = time.monotonic()
        """When the latest call ended."""

    async def call(
        self, context: Context, request: CallToolRequestParams
    ) -> CallToolResult | InputRequiredResult:
        if request.arguments and client_name(context) == _GEMINI:
            request.arguments.pop(_GEMINI_ARGUMENT, None)
        outcome = await self._attempt(context, request, None if self._ask else reply_in(request))
        if isinstance(outcome, Question):
            reply = await self._reply_to(outcome, context)
            if isinstance(reply, InputRequiredResult):
                return reply
            outcome = await self._attempt(context, request, reply)
        assert not isinstance(outcome, Question)
        result = CallToolResult.model_validate(envelope(outcome))
        if len(result.content) > 1 and client_name(context).startswith(_LOSING_IMAGES):
            result.structured_content = None
        return result

    async def _reply_to(self, question: Question, context: Context) -> Reply | InputRequiredResult:
        if self._ask is None:
            return await ask_client(context, question)
        with anyio.move_on_after(confirmation.PATIENCE):
            return Reply(question.id, await self._ask(question.text))
        return Reply(question.id, None)

    async def _attempt(
        self, context: Context, request: CallToolRequestParams, reply: Reply | None
    ) -> Answer | Question:
        # Resolved for each attempt, since access may end while a person is thinking.
        try:
            access = await self._identity.of(context)
        except Rejected as rejection:
            return rejection.answer()
        attempt = partial(self._run, request, access, reply)
        finished = partial(self._finished, request.name)
        is_job = self._toolbox.is_job(request.name)
        if is_job or not self._alone:
            return await run_job(attempt, context.session.report_progress, finished, is_long=is_job)
        # An edit takes less time than the trip to a worker thread and back.
        finished(outcome := attempt(None))
        return outcome

    @freeing_garbage()
    def _run(
        self, request: CallToolRequestParams, access: Access, reply: Reply | None, progress: Progress | None
    ) -> Answer | Question:
        try:
            return self._toolbox.attempt(request.name, request.arguments or {}, access, reply, progress)
        except Exception as error:
            # The SDK would answer with a bare error code, which most clients keep from the model.
            _log.exception("%s failed", request.name)
            message = (
                f"The tool itself failed, with {type(error).__name__}. The server's log has the details."
            )
            hint = "See in syllaba_history whether the change was made, and tell the author."
            return Rejected("internal-error", message, hint).answer()

    def _finished(self, name: str, outcome: Answer | Question) -> None:
        self.last = time.monotonic()
        if not isinstance(outcome, Question):
            self._on_call(name, outcome)
