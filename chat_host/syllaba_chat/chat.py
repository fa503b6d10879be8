"""A chat: one agent connected to one course, and the turns between them."""

import re
import secrets
from contextlib import AsyncExitStack
from datetime import date
from typing import Any, Self

from acp import RequestError

from syllaba import Caller, Course, definitions
from syllaba.caller import check_chat
from syllaba.chats.transcript import Outcome
from syllaba_chat.agent import Agent
from syllaba_chat.errors import AgentFailed
from syllaba_chat.listener import Listener, Nobody
from syllaba_chat.messages import field, text
from syllaba_chat.policy import RULES, Policy, permission_answer, unoffered_request
from syllaba_chat.profiles import Profile
from syllaba_chat.servers import ToolServer, over_http, over_stdio
from syllaba_chat.turn import Turn

PATIENCE = 600.0

_OUTCOMES: dict[str | None, Outcome] = {"end_turn": "completed", "cancelled": "cancelled"}
_STOPPED_EARLY = {
    "max_tokens": "its model reached its limit of tokens",
    "max_turn_requests": "it reached its limit of steps for one turn",
    "refusal": "its model declined the request",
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
    ) -> None:
        """`patience` is how many seconds the agent may stay silent in a turn before it is stopped."""
        self.id = f"{date.today():%Y%m%d}-{secrets.token_hex(3)}" if id is None else check_chat(id)
        self._course, self._profile, self._server, self._patience = course, profile, server, patience
        self._listener = listener or Nobody()
        self._running = AsyncExitStack()
        self._agent: Agent | None = None
        self._turn: Turn | None = None
        self._knows_the_rules = False

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_error: object) -> None:
        await self.close()

    async def start(self) -> Agent:
        """`send` does this when needed. Call it sooner to learn of a missing agent before any typing."""
        if self._agent and self._agent.is_running:
            return self._agent
        await self.close()
        try:
            # Should it run `syllaba` itself, that is this chat's work, and not the person's.
            environment = {"SYLLABA_AUTHOR": None, "SYLLABA_CHAT": self.id}
            agent = self._agent = await Agent.launch(
                self._profile, self._answer, environment=environment, patience=self._patience
            )
            await agent.initialize()
            await agent.open_session(self._course.root, await self._serve(agent))
        except BaseException:
            await self.close()
            raise
        return agent

    async def send(self, request: str) -> dict[str, Any]:
        """Run one turn and give its summary, with an `error` if it failed.

        Raises `AgentFailed` only when the agent cannot be started, and so no turn began.
        """
        agent = await self.start()
        caller = self._caller(agent)
        tools = {definition.name for definition in definitions(caller)}
        policy = Policy(self._course.root, self.id, lambda call: agent.profile.is_ours(call, tools))
        turn = self._turn = Turn(self._course, caller, request, policy, self._listener)
        outcome: Outcome = "cancelled"
        failure, tokens = None, None
        try:
            response = await agent.prompt(*([request] if self._knows_the_rules else [RULES, request]))
            self._knows_the_rules = True
            # A cancelled turn's count leaves out the model call that was cut short.
            if field(response, "stopReason") != "cancelled":
                tokens = agent.profile.tokens(response)
            outcome = _outcome(text(response, "stopReason"))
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
        try:
            if self._agent:
                await self._agent.close()
        finally:
            self._agent, self._knows_the_rules = None, False
            await self._running.aclose()

    def _caller(self, agent: Agent) -> Caller:
        name = re.sub(r"[^\w.@/+-]+", "-", agent.name).strip("-")[:100]
        return Caller(f"agent:{name or 'unnamed'}", chat=self.id)

    async def _serve(self, agent: Agent) -> dict[str, Any]:
        if not agent.takes_http:
            return over_stdio(self._server, self._course, self._caller(agent))

        def on_call(name: str, answer: dict[str, Any]) -> None:
            agent.note_activity()
            self._listener.operation(name, answer)

        serving = self._server.serve_http(self._course, self._caller(agent), on_call)
        return over_http(await self._running.enter_async_context(serving))

    async def _answer(self, method: str, parameters: Any, is_notification: bool) -> Any:
        """Nothing here waits, so messages take effect in the order in which they came."""
        turn = self._turn
        if is_notification:
            if turn and method == "session/update":
                turn.note(field(parameters, "update"))
            return None
        if method == "session/request_permission":
            if turn is None or (self._agent and self._agent.cancelling):
                return {"outcome": {"outcome": "cancelled"}}
            return permission_answer(parameters, allow=turn.permits(field(parameters, "toolCall")))
        if turn:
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
