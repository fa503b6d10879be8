"""The statistics of a course's chats."""

import math
from dataclasses import replace

from pydantic import Field

from syllaba.caller import Caller, check_chat
from syllaba.chats.selection import Selection
from syllaba.errors import Rejected
from syllaba.operations.call import Call, Job, Reading
from syllaba.operations.declare import Answer, Arguments, job
from syllaba.operations.moments import moment, stamp


class ChatSummary(Arguments):
    chat: str | None = None
    agent: str | None = Field(None, description="A name, such as claude, or an author in full.")
    since: str | None = Field(None, description="A date or time: 2027-01-31, 14:30, 2h.")
    until: str | None = Field(None, description="A day alone includes that day.")
    turn: str | None = Field(None, description="A batch: only its turn, and in detail.")
    counts: bool = Field(False, description="Give the tables of counts, to be summed with other courses'.")

    def filters(self) -> Answer:
        return self.model_dump(exclude={"counts"}, exclude_none=True)

    def selection(self, caller: Caller) -> Selection:
        if caller.section is not None:
            message = "The statistics cover the whole course."
            raise Rejected("out-of-scope", message, "syllaba_history lists your own batches.")
        if self.turn is not None and len(self.filters()) > 1:
            raise Rejected("invalid-arguments", "One turn takes no other filter.", "Leave the others out.")
        since = -math.inf if self.since is None else moment(self.since)
        until = math.inf if self.until is None else moment(self.until, end_of_day=True)
        if since >= until:
            message = f"There is no time between {self.since!r} and {self.until!r}."
            raise Rejected("bad-time", message, "Give the earlier one as since, and the later as until.")
        agent = self.agent
        if agent is not None and not agent.startswith(("agent:", "human:")):
            agent = f"agent:{agent}"
        return Selection(None if self.chat is None else check_chat(self.chat), agent, since, until)


@job("syllaba_chat_summary", read_only=True, listed=False, ignores_files=True)
def chat_summary(work: Job, request: ChatSummary) -> Answer:
    """Sum up the chats: refusals, needs, detours, tokens, undone turns, rejected calls, and advice."""
    from syllaba.chats.rejections import count_rejections
    from syllaba.chats.summary import summarise, together
    from syllaba.chats.tally import tally
    from syllaba.chats.transcript import transcript_paths
    from syllaba.chats.undone import authors_and_changes, count_undone

    turns = calls = request.selection(work.caller)
    detail, transcripts = {}, transcript_paths(work.root)
    if (batch := request.turn) is not None:
        turn, turns, calls = work.under_lock(lambda call: _one_turn(call, batch))
        detail = {"turn": turn}
        transcripts = transcripts if turns.chat else []

    def journaled(ids: list[str]) -> dict[tuple[str, str], tuple[str, int]]:
        return work.under_lock(lambda call: authors_and_changes(call.journal.store, ids))

    counts = together(
        work.under_lock(lambda call: count_undone(call.journal.store, turns)),
        tally(transcripts, turns, journaled),
        count_rejections(work.root, calls),
    )
    if request.counts:
        return {"counts": dict(counts)}
    return summarise(counts) | {"filters": request.filters()} | detail


def _one_turn(call: Call, batch: str) -> tuple[Answer, Selection, Selection]:
    """The turn in detail, the selection that finds it, and the one that finds its rejected calls."""
    from syllaba.chats.turns import Turn
    from syllaba.chats.undone import operations_of
    from syllaba.journal.batches import MARK_IDLE
    from syllaba.operations.turns import OfTurn, turn_summary

    store, batches = call.journal.store, call.journal.batches
    detail = turn_summary(Reading(call), OfTurn(batch=batch))
    turn = Turn.of(batches.get(batch), batches)
    mark = turn.mark
    sql = "SELECT min(at) FROM batches WHERE turn = number AND chat IS ? AND number > ?"
    until = store.value(sql, mark.chat, mark.number) or math.inf
    calls = Selection(mark.chat, since=mark.at, until=until)
    if mark.chat is None:
        calls = replace(calls, agent=detail["author"], until=min(until, turn.batches[-1].last_at + MARK_IDLE))
    detail |= {"at": stamp(mark.at), "operations": operations_of(store, mark.number)}
    # A transcript has whole seconds, and may hold this id from before the journal was made anew.
    return detail, Selection(mark.chat, since=mark.at // 1, turn=mark.id), calls
