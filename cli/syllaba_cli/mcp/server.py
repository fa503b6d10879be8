"""The catalogue as MCP tools. Every rule is the engine's; this module only says who is calling."""

import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import Any

import anyio
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel.server import Server
from mcp_types import CallToolRequestParams, CallToolResult, ListToolsResult, Tool, ToolAnnotations

from syllaba import Caller, Course, Definition, Rejected, definitions
from syllaba_cli.mcp.envelope import envelope
from syllaba_cli.mcp.jobs import run_job

OnCall = Callable[[str, dict[str, Any]], None]
_Context = ServerRequestContext[None]

_IDLE_SECONDS = 1.0
# Gemini CLI adds this scheduling argument to every tool's schema, and then forwards it to the server.
_GEMINI, _GEMINI_ARGUMENT = "gemini-cli-mcp-client", "wait_for_previous"


def create_server(
    course: Course, caller: Caller, *, named_by_client: bool = False, on_call: OnCall | None = None
) -> Server[None]:
    """An SDK server that calls `course` as `caller`, who is always taken to be an agent.

    With `named_by_client`, the author is the name that the client gives for itself, if it gives one.
    `on_call(name, answer)` follows each operation.
    """
    tools = _Tools(course, caller, named_by_client, on_call)
    return Server(
        "syllaba",
        title="Syllaba",
        version=version("syllaba"),
        instructions=_instructions(tools.caller, set(tools.offered)),
        lifespan=tools.noticing_edits,
        on_list_tools=tools.list,
        on_call_tool=tools.call,
    )


class _Tools:
    def __init__(self, course: Course, caller: Caller, named_by_client: bool, on_call: OnCall | None) -> None:
        agent = replace(caller, author=f"agent:{caller.author.partition(':')[2]}")
        # Unlisted operations, such as ending a turn, are the host's: a client must not reach them by name.
        listed = definitions(replace(agent, read_only=False))
        self.caller = replace(
            agent,
            tools=frozenset(definition.name for definition in listed),
            connection=caller.connection or secrets.token_hex(8),
        )
        self.offered = {
            each.name: each for each in (definitions(self.caller) if caller.read_only else listed)
        }
        self._course = course
        self._named_by_client = named_by_client
        self._on_call = on_call
        self._last_call = time.monotonic()

    async def list(self, _context: _Context, _page: object) -> ListToolsResult:
        return ListToolsResult(tools=[_tool(definition) for definition in self.offered.values()])

    async def call(self, context: _Context, request: CallToolRequestParams) -> CallToolResult:
        arguments = request.arguments or {}
        if _client_name(context) == _GEMINI:
            arguments.pop(_GEMINI_ARGUMENT, None)
        operation = partial(self._course.call, request.name, arguments, self._caller_of(context))
        finished = partial(self._finished, request.name)
        if request.name in self.offered and self.offered[request.name].is_job:
            answer = await run_job(operation, context.session.report_progress, finished)
        else:
            # An edit takes less time than the trip to a worker thread and back.
            answer = operation()
            finished(answer)
        return CallToolResult.model_validate(envelope(answer))

    def _finished(self, name: str, answer: dict[str, Any]) -> None:
        self._last_call = time.monotonic()
        if self._on_call:
            self._on_call(name, answer)

    def _caller_of(self, context: _Context) -> Caller:
        caller = self.caller
        if context.request is not None and (session := context.request.headers.get("mcp-session-id")):
            caller = replace(caller, connection=f"{caller.connection}/{session}")
        if self._named_by_client:
            # A name that is missing or cannot be an author's leaves the one that we were given.
            with suppress(Rejected):
                caller = replace(caller, author=f"agent:{_client_name(context)}")
        return caller

    @asynccontextmanager
    async def noticing_edits(self, _server: Server[None]) -> AsyncIterator[None]:
        """Journal direct edits as they happen, so that each has its own time even when no call comes."""

        async def notice() -> None:
            while True:
                await anyio.sleep(_IDLE_SECONDS)
                if time.monotonic() - self._last_call >= _IDLE_SECONDS:
                    await anyio.to_thread.run_sync(self._course.notice_edits)

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(notice)
            yield
            tasks.cancel_scope.cancel()


def _client_name(context: _Context) -> str:
    client = context.session.client_params
    return client.client_info.name.strip() if client else ""


def _tool(definition: Definition) -> Tool:
    return Tool(
        name=definition.name,
        description=definition.description,
        input_schema=definition.input_schema,
        annotations=ToolAnnotations(
            read_only_hint=definition.read_only,
            destructive_hint=definition.destructive,
            open_world_hint=False,
        ),
    )


def _instructions(caller: Caller, offered: set[str]) -> str:
    advice = {
        "syllaba_overview": "Start with syllaba_overview.",
        "syllaba_schema": "syllaba_schema gives the fields of each type of element.",
        "syllaba_apply": "Send several edits at once with syllaba_apply, and read the diagnostics.",
        "syllaba_undo": "syllaba_undo takes your work back and keeps what others did since.",
    }
    sentences = ["Syllaba holds an e-learning course: sections of screens made of blocks, each with an id."]
    sentences += [sentence for tool, sentence in advice.items() if tool in offered]
    if caller.read_only:
        sentences.append("This connection can only read.")
    elif caller.chat:
        sentences.append("Only these tools can write: your own file edits and shell commands are refused.")
    return " ".join(sentences)
