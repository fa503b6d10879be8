"""A toolbox as an MCP server. Every rule is the engine's: the server says who is calling, asks and relays."""

import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

import anyio
from anyio.abc import TaskGroup
from mcp.server.context import CallNext, HandlerResult
from mcp.server.lowlevel.server import NotificationOptions, Server
from mcp.server.models import InitializationOptions
from mcp.shared.exceptions import MCPError
from mcp_types import INVALID_PARAMS, ListToolsResult

from syllaba import Access, Caller, Course, Rejected, Scope, Toolbox
from syllaba.operations.catalogue import creates_course
from syllaba_cli.garbage import freeing_garbage
from syllaba_cli.mcp.identity import Context, Identity, Resolve
from syllaba_cli.mcp.notices import Notices
from syllaba_cli.mcp.resources import ResourceHandlers
from syllaba_cli.mcp.tools import Answer, Ask, Calls, OnCall, as_tool

_IDLE_SECONDS = 1.0
_INTRODUCTIONS = ("initialize", "server/discover")


def create_server(
    toolbox: Toolbox,
    access: Access | Resolve,
    *,
    on_call: OnCall | None = None,
    ask: Ask | None = None,
    alone: bool = False,
) -> Server[Any]:
    """An SDK server. Its caller is `access`, or what that gives for each request, and always an agent.

    `on_call(name, answer)` follows each call. `ask(text)` gets a person's yes, in place of the client.
    `alone` is for a server with one client and an event loop to itself: short calls then need no thread.
    """
    identity = Identity(access)
    notices = Notices(toolbox, identity)
    resources = ResourceHandlers(toolbox, identity, notices)

    def finished(name: str, answer: Answer) -> None:
        if answer["ok"] and creates_course(name):
            notices.wake()
        if on_call:
            on_call(name, answer)

    calls = Calls(toolbox, identity, finished, ask, alone=alone)

    async def list_tools(context: Context, _page: object) -> ListToolsResult:
        await notices.expect_changes_to_lists(context)
        return ListToolsResult(tools=list(map(as_tool, toolbox.definitions(await identity.of(context)))))

    async def introducing_and_explaining(ctx: Context, call_next: CallNext) -> HandlerResult:
        try:
            result = await call_next(ctx)
            if ctx.method in _INTRODUCTIONS and isinstance(result, dict):
                result["instructions"] = toolbox.instructions(await identity.of(ctx))
        except Rejected as rejection:
            data = rejection.answer()["error"] | {n: v for n, v in (ctx.params or {}).items() if n == "uri"}
            raise MCPError(INVALID_PARAMS, f"{rejection.message} {rejection.hint}", data) from None
        return result

    @asynccontextmanager
    async def lifespan(_server: Server[Any]) -> AsyncIterator[TaskGroup]:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(_notice_edits, toolbox, calls)
            yield tasks
            tasks.cancel_scope.cancel()

    server = _WithChangingLists(
        "syllaba",
        title="Syllaba",
        version=version("syllaba"),
        lifespan=lifespan,
        # No argument is mirrored in a header, which the SDK would otherwise list the tools to find out.
        get_tool_input_schema=lambda _name: None,
        on_list_tools=list_tools,
        on_call_tool=calls.call,
        on_list_resources=resources.list,
        on_list_resource_templates=resources.templates,
        on_read_resource=resources.read,
        on_subscribe_resource=notices.subscribe,
        on_unsubscribe_resource=notices.unsubscribe,
        on_subscriptions_listen=notices.listen,
    )
    server.middleware.append(introducing_and_explaining)
    return server


def course_server(
    course: Course,
    caller: Caller,
    on_call: OnCall | None = None,
    *,
    confirm: Iterable[str] = (),
    ask: Ask | None = None,
) -> Server[Any]:
    """For a chat's host. It has no rate limit, since a person is watching and can stop the turn."""
    toolbox = Toolbox(
        course,
        write=True,
        own_tools=caller.own_tools,
        confirm=confirm,
        rate_limit=0,
        allow_read=caller.allow_read,
    )
    scope = Scope(
        courses=caller.courses, section=caller.section, tools=caller.tools, read_only=caller.read_only
    )
    access = Access(
        caller.author, scope, chat=caller.chat, connection=caller.connection, services=caller.services
    )
    return create_server(toolbox, access, on_call=on_call, ask=ask, alone=True)


async def _notice_edits(toolbox: Toolbox, calls: Calls) -> None:
    """Journal direct edits as they happen, so that each has its own time even when no call comes."""
    while True:
        await anyio.sleep(_IDLE_SECONDS)
        if time.monotonic() - calls.last >= _IDLE_SECONDS:
            await anyio.to_thread.run_sync(freeing_garbage()(toolbox.library.notice_edits))


class _WithChangingLists(Server[Any]):
    def create_initialization_options(
        self, notification_options: NotificationOptions | None = None, *more: Any, **named: Any
    ) -> InitializationOptions:
        changing = NotificationOptions(resources_changed=True, tools_changed=True)
        return super().create_initialization_options(notification_options or changing, *more, **named)
