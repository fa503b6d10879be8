"""A chat: one agent connected to one course, and the turns between them."""

import re
import secrets
from collections.abc import Iterable, Mapping
from contextlib import AsyncExitStack, ExitStack
from dataclasses import replace
from datetime import date
from typing import Any, Self

from acp import RequestError

from syllaba import Caller, Course, definitions
from syllaba.caller import check_chat
from syllaba.chats.transcript import Outcome
from syllaba.llm.choice import Choice
from syllaba.operations.catalogue import selection
from syllaba.operations.declare import Operation
from syllaba_chat import briefing
from syllaba_chat.agent import Agent, model_failure
from syllaba_chat.errors import AgentFailed
from syllaba_chat.launch import plan_launch
from syllaba_chat.listener import Listener, Nobody
from syllaba_chat.memory import Memory, chat_home
from syllaba_chat.messages import field, text
from syllaba_chat.policy import Policy, permission_answer, unoffered_request
from syllaba_chat.presence import HOST, end_abandoned_turns, holding_chat
from syllaba_chat.profiles import Profile, recognised
from syllaba_chat.servers import Service, ToolServer, over_http, over_stdio
from syllaba_chat.transcripts import earlier_turns
from syllaba_chat.turn import Turn
from syllaba_chat.undoing import turns_of, undone_states
from syllaba_chat.usage import Spending, Tokens, total

PATIENCE = 600.0
TIMES_TO_GO_ON = 5

_OUTCOMES: dict[str | None, Outcome] = {"end_turn": "completed", "cancelled": "cancelled"}
_STOPPED_EARLY = {
    "max_tokens": "its model reached its limit of tokens",
    "max_turn_requests": "it reached its limit of steps for one turn",
    "refusal": "its model declined the request",
    "stopped_at_refusal": "it kept asking for what is refused",
}


class Chat:
    """Use it with `async with`, one `send` at a time. An agent that has died is started again."""

    def __init__(
        self,
        course: Course,
        profile: Profile,
        server: ToolServer,
        *,
        id: str | None = None,
        listener: Listener | None = None,
        patience: float = PATIENCE,
        section: str | None = None,
        own_tools: Iterable[Operation] = (),
        confirm: Iterable[str] = (),
        sandbox: bool = True,
        services: Mapping[str, Choice] | None = None,
    ) -> None:
        """`patience` is how many seconds the agent may stay silent in a turn before it is stopped.

        `services` are for its tools, which run in this process: the agent never has their keys.
        """
        self.id = f"{date.today():%Y%m%d}-{secrets.token_hex(3)}" if id is None else check_chat(id)
        self.remembers: str | None = None
        """Once started, what the agent has of earlier turns: its own `session`, or the `transcript`."""
        self._course, self._profile, self._server, self._patience = course, profile, server, patience
        self._own_tools, self._services = tuple(own_tools), {} if services is None else services
        self._section, self._confirm, self._sandbox = section, selection(confirm, self._own_tools), sandbox
        self._listener = listener or Nobody()
        self._home = chat_home(course.root, self.id)
        self._held: ExitStack | None = None
        self._running = AsyncExitStack()
        self._agent: Agent | None = None
        self._turn: Turn | None = None
        self._memory: Memory | None = None
        self._unsaid: list[str | None] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_error: object) -> None:
        await self.close()

    async def start(self) -> Agent:
        """`send` does this when needed. Call it sooner to learn of a missing agent before any typing."""
        if self._agent and self._agent.is_running:
            return self._agent
        await self._stop_agent()
        self._hold()
        try:
            agent = await self._launch()
            if known := recognised(self._profile, agent.introduced_as):
                await self._stop_agent()
                self._profile = known
                agent = await self._launch()
            await self._open_session(agent)
        except BaseException:
            await self._stop_agent()
            raise
        return agent

    async def send(self, request: str, *, about: str | None = None) -> dict[str, Any]:
        """Run one turn and give its summary, with an `error` if it failed.

        `about` is the id of the element that the person has selected. The agent is told of it, apart from
        the request. Raises `AgentFailed` only when the agent cannot be started, and so no turn began.
        """
        selected = self._selected(about) if about else None
        agent = await self.start()
        assert self._memory
        agent.cancelling = False
        batches = turns_of(self._course, self.id)
        undone = undone_states(batches)
        # A request from before it was limited to a section may tell of what lies outside.
        requests = {each["id"]: None if self._section else each["request"] for each in batches}
        news = briefing.undo_news(self._memory.undone, undone, requests)
        words = [*briefing.before_request([*self._unsaid, news, selected]), request]
        turn = self._turn = Turn(
            self._course, self._caller(agent), request, self._policy(agent), self._listener
        )
        self._memory.write(self._home)
        outcome: Outcome = "cancelled"
        failure, tokens = None, None
        try:
            stop_reason, tokens = await self._prompt(agent, turn, words)
            self._unsaid, self._memory.undone = [], undone
            self._memory.write(self._home)
            outcome = _outcome(stop_reason)
        except AgentFailed as error:
            if not agent.cancelling:
                outcome, failure = "failed", error
        finally:
            self._turn = None
            summary = turn.end(outcome, failure.code if failure else None, tokens)
        return summary | {"error": failure.answer()["error"]} if failure else summary

    async def cancel(self) -> None:
        """End the running turn. An agent that goes on regardless is stopped: at once, the second time."""
        if self._agent:
            await self._agent.cancel()

    async def close(self) -> None:
        """Stop the agent, whatever it started, and its server."""
        held, self._held = self._held, None
        with held or ExitStack():
            await self._stop_agent()

    def _selected(self, id: str) -> str:
        found = self._course.run("syllaba_read", {"id": id}, Caller(HOST, section=self._section))
        return briefing.selection(found["id"], found["type"], found["parent"])

    def _hold(self) -> None:
        if self._held is None:
            if self._section is not None:
                # A section that does not exist would otherwise fail every call, out of the person's sight.
                self._course.run("syllaba_overview", {}, Caller(HOST, section=self._section))
            end_abandoned_turns(self._course)
            held = ExitStack()
            held.enter_context(holding_chat(self._course, self.id))
            self._held = held

    async def _launch(self) -> Agent:
        scoped = self._section is not None
        launch = plan_launch(
            self._profile, self._course.root, self.id, scoped=scoped, sandboxed=self._sandbox
        )
        agent = self._agent = await Agent.start(self._profile, launch, self._answer, self._patience)
        await agent.initialize()
        return agent

    async def _open_session(self, agent: Agent) -> None:
        root, memory = self._course.root, self._memory or Memory.read(self._home)
        earlier = earlier_turns(root, self.id)
        # An agent that is limited to a section must not remember what lay outside it.
        if not (earlier and memory and (memory.agent, memory.section) == (agent.name, self._section)):
            memory = None
        resumed = await agent.open_session(await self._serve(agent), memory.session if memory else None)
        assert agent.session
        self._unsaid = [briefing.rules(root, self._section)]
        if memory and resumed:
            self._memory, self.remembers = memory, "session"
            return
        self._memory, self.remembers = Memory(agent.session, agent.name, self._section), None
        if earlier and self._section is None:
            self._unsaid.append(briefing.recap(reversed(earlier)))
            self.remembers = "transcript"
        else:
            self._memory.undone = undone_states(turns_of(self._course, self.id))

    async def _prompt(self, agent: Agent, turn: Turn, words: list[str]) -> tuple[str | None, Tokens | None]:
        """Some agents take a refusal for the person's wish to stop. They are told the rule, and go on."""
        spent: list[Tokens | None] = []
        for _ in range(1 + TIMES_TO_GO_ON):
            turn.begin_prompt()
            response = await agent.prompt(*words)
            if turn.has_failed:
                raise model_failure("its model gave an error, which its reply repeats.")
            reason = text(response, "stopReason")
            stopped = (
                turn.was_refused
                if reason == "cancelled"
                else reason == "end_turn" and turn.stopped_at_refusal
            )
            # A cancelled prompt's count leaves out the model call that was cut short.
            is_cut = reason == "cancelled" and (agent.cancelling or not stopped)
            spent.append(None if is_cut else agent.profile.tokens(Spending(response, turn.usage)))
            if not stopped or agent.cancelling:
                return "cancelled" if stopped else reason, total(spent)
            words = [briefing.GO_ON]
        return "stopped_at_refusal", total(spent)

    async def _stop_agent(self) -> None:
        try:
            if self._agent:
                await self._agent.close()
        finally:
            self._agent = None
            await self._running.aclose()

    def _caller(self, agent: Agent) -> Caller:
        name = re.sub(r"[^\w.@/+-]+", "-", agent.name).strip("-")[:100]
        return Caller(f"agent:{name or 'unnamed'}", chat=self.id, own_tools=self._own_tools)

    def _policy(self, agent: Agent) -> Policy:
        tools = {definition.name for definition in definitions(self._caller(agent))}
        return Policy(
            self._course.root,
            self.id,
            lambda call: agent.profile.is_ours(call, tools),
            tool_name=agent.profile.tool_name,
            command_in_title=agent.profile.command_in_title,
            scoped=self._section is not None,
            empty_folder=agent.launch.working_folder,
            may_search_root=agent.launch.is_sandboxed or not agent.profile.searches_journal,
        )

    async def _serve(self, agent: Agent) -> dict[str, Any]:
        def on_call(name: str, answer: dict[str, Any]) -> None:
            agent.note_activity()
            if self._turn:
                self._turn.note_progress()
            self._listener.operation(name, answer)

        async def ask(question: str) -> bool:
            if (turn := self._turn) is None or agent.cancelling:
                return False
            with agent.waiting_for_person():
                return await self._listener.confirm(question) and self._turn is turn and not agent.cancelling

        caller = replace(self._caller(agent), section=self._section, services=self._services)
        service = Service(self._course, caller, on_call, self._confirm, ask)
        serving = over_http if agent.takes_http else over_stdio
        return await self._running.enter_async_context(serving(self._server, service))

    async def _answer(self, method: str, parameters: Any, is_notification: bool) -> Any:
        """Nothing here waits, so messages take effect in the order in which they came."""
        turn = self._turn
        if is_notification:
            if turn and method == "session/update":
                turn.note(update := field(parameters, "update"))
                turn.has_failed |= self._profile.reports_failure(update)
            return None
        if method == "session/request_permission":
            if turn is None or (self._agent and self._agent.cancelling):
                return {"outcome": {"outcome": "cancelled"}}
            return permission_answer(parameters, allow=turn.permits(field(parameters, "toolCall")))
        if turn and method not in self._profile.housekeeping:
            turn.refuse(unoffered_request(method, parameters))
        refused = RequestError.method_not_found(method)
        raise RequestError(refused.code, "Refused: use the syllaba tools instead.", refused.data)


def _outcome(stop_reason: str | None) -> Outcome:
    if stop_reason in _OUTCOMES:
        return _OUTCOMES[stop_reason]
    if stop_reason in _STOPPED_EARLY:
        message = f"The agent stopped early: {_STOPPED_EARLY[stop_reason]}."
        raise AgentFailed(stop_reason.replace("_", "-"), message, "Ask it to go on, or ask for less at once.")
    raise AgentFailed("agent-protocol", "The agent did not say how its turn ended.", "Check its ACP version.")
