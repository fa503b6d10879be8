"""One turn: what the agent says and asks for between the mark and the end."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from syllaba import Caller, Course, Rejected
from syllaba.chats.transcript import Outcome
from syllaba_chat.listener import Listener
from syllaba_chat.messages import field, text
from syllaba_chat.policy import Attempt, Policy
from syllaba_chat.tool_calls import ToolCall
from syllaba_chat.usage import Tokens

_LONGEST_KEPT_REPLY = 1_000_000
_LONGEST_DETAIL = 10_000


class Turn:
    def __init__(
        self, course: Course, caller: Caller, request: str, policy: Policy, listener: Listener
    ) -> None:
        self._course, self._caller, self._policy, self._listener = course, caller, policy, listener
        self._calls: dict[str | None, ToolCall] = {}
        self._reply: list[str] = []
        self._room = _LONGEST_KEPT_REPLY
        self._paragraph_ended = False
        self.id = course.mark(request, caller)

    def note(self, update: Any) -> None:
        kind, call_id = field(update, "sessionUpdate"), text(update, "toolCallId")
        if kind == "agent_message_chunk" and (words := text(update, "content", "text")):
            self._listener.text(words)
            self._keep(words)
        elif kind in ("tool_call", "tool_call_update"):
            self._paragraph_ended = True
            if kind == "tool_call" or call_id not in self._calls:
                self._calls[call_id] = ToolCall()
            self._calls[call_id].merge(update)
            if field(update, "status") in ("completed", "failed"):
                del self._calls[call_id]

    def permits(self, asked: Any) -> bool:
        # Forgotten once answered, so that an id used again inherits nothing from an allowed call.
        call = self._calls.pop(text(asked, "toolCallId"), None) or ToolCall()
        call.merge(asked)
        if objection := self._policy.objection_to(call):
            self.refuse(objection)
        return objection is None

    def refuse(self, attempt: Attempt) -> None:
        # A huge command or path would pass the limit on a call, and the engine reads only its head.
        described: Any = {name: value and value[:_LONGEST_DETAIL] for name, value in asdict(attempt).items()}
        # The refusal stands even if someone has ended the turn, so that it cannot be recorded.
        with suppress(Rejected):
            self._listener.refusal(self._course.record_refusal(self.id, self._caller, **described))

    def end(self, outcome: Outcome, reason: str | None, tokens: Tokens | None) -> dict[str, Any]:
        if reply := "".join(self._reply):
            with suppress(Rejected):
                self._course.record_reply(self.id, self._caller, reply)
        summary = self._course.end_turn(self.id, self._caller, outcome, reason=reason, tokens=tokens)
        return summary | {"ok": outcome != "failed", "reply": reply}

    def _keep(self, words: str) -> None:
        if self._room > 0:
            self._reply.append(
                ("\n\n" if self._paragraph_ended and self._reply else "") + words[: self._room]
            )
            self._room -= len(words)
        self._paragraph_ended = False
