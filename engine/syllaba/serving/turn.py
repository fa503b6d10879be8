"""A turn of a model that the embedding program runs itself."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

from syllaba.caller import Caller
from syllaba.chats.refusals import Action
from syllaba.chats.transcript import Outcome
from syllaba.course.faults import did_you_mean
from syllaba.errors import Rejected
from syllaba.operations import catalogue
from syllaba.operations.declare import Answer
from syllaba.serving.access import Access, Scope

if TYPE_CHECKING:
    from syllaba.serving.toolbox import Ask, AskLater, Toolbox


class Turn:
    """Use it with `with`. Its calls make one batch, and it gets its end however the block is left."""

    batch: str
    summary: Answer
    """Once it has ended."""

    def __init__(self, toolbox: "Toolbox", request: str, access: Access, course: str | None) -> None:
        if access.chat is None:
            raise Rejected("no-chat", "A turn belongs to a chat.", "Give the Access one: chat='monday'.")
        caller = toolbox.caller(access)
        root = toolbox.library.choose(course, caller)
        offered = catalogue.offered(caller)
        self._tools = sorted(each.name for each in offered)
        self.access = replace(access, scope=access.scope & Scope(courses=[root]))
        """Reaches only this turn's course. Whatever is changed with it meanwhile joins the turn."""
        self._toolbox, self._request = toolbox, request
        own = tuple(each for each in caller.own_tools if each.name in self._tools)
        self._course = toolbox.library.open(root)
        self._host = Caller(access.author, access.chat, own_tools=own)
        self._tokens: dict[str, int] | None = None

    def __enter__(self) -> Self:
        self.batch = self._course.mark(self._request, self._host)
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        outcome: Outcome = (
            "completed" if error is None else "failed" if isinstance(error, Exception) else "cancelled"
        )
        # A request that was cut short may have been billed without a count.
        tokens = self._tokens if error is None else None
        self.summary = self._course.end_turn(self.batch, self._host, outcome, tokens=tokens)

    def call(self, name: str, arguments: Any, *, ask: "Ask | None" = None) -> Answer:
        """As the toolbox's, but a tool that the model was not given is refused, and so counted as a need."""
        if name not in self._tools:
            return self.refuse(name)
        return self._toolbox.call(name, arguments, self.access, ask=ask)

    async def call_async(self, name: str, arguments: Any, *, ask: "AskLater | None" = None) -> Answer:
        import asyncio

        if name not in self._tools:
            return await asyncio.to_thread(self.refuse, name)
        return await self._toolbox.call_async(name, arguments, self.access, ask=ask)

    def refuse(
        self, tool: str, *, action: Action | None = None, path: str | None = None, command: str | None = None
    ) -> Answer:
        """Count a request that you turn down. The answer is for the model."""
        # The refusal stands even if someone has ended the turn, so that it cannot be recorded.
        with suppress(Rejected):
            self._course.record_refusal(
                self.batch, self._host, tool, action=action, path=path, command=command
            )
        # A tool that is withheld was not misspelt, and its neighbour in spelling may do something else.
        hint = "" if tool in catalogue.operations() else did_you_mean(tool, self._tools)
        if (prefixed := f"syllaba_{tool}") in self._tools:
            hint = f"Did you mean {prefixed!r}? "
        hint += "Use one of the listed tools, or tell the author that none does this."
        return Rejected("refused", f"{tool[:100]!r} is not among your tools.", hint).answer()

    def reply(self, text: str) -> None:
        """Add what the model said to the transcript."""
        self._course.record_reply(self.batch, self._host, text)

    def spent(self, *, input: int, output: int) -> None:
        """Add the tokens of one request to the model, cached ones included."""
        before = self._tokens or {"input": 0, "output": 0}
        self._tokens = {"input": before["input"] + input, "output": before["output"] + output}
