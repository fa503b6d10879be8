"""A turn's life, kept in step between the journal and its chat's transcript, under the lock."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from syllaba.caller import Caller
from syllaba.chats.refusals import Refusal
from syllaba.chats.transcript import Kind, Outcome, append_record, end_record
from syllaba.errors import Rejected
from syllaba.journal.batches import Batch, Batches
from syllaba.journal.journal import Journal


@dataclass(frozen=True, slots=True)
class Turn:
    batches: list[Batch]
    """Its mark's batch, and one more for each time that it was undone while open."""

    @classmethod
    def of(cls, batch: Batch, batches: Batches) -> "Turn":
        if batch.turn is None:
            hint = "Give the batch that `syllaba mark` answered with."
            raise Rejected("not-a-turn", f"{batch.id} was not opened by a mark.", hint)
        return cls(batches.where("turn = ?", batch.turn)[::-1])

    @property
    def mark(self) -> Batch:
        return self.batches[0]

    @property
    def is_open(self) -> bool:
        return self.batches[-1].open

    @property
    def changes(self) -> int:
        return sum(batch.changes for batch in self.batches)


def start_turn(journal: Journal, request: str, caller: Caller) -> Turn:
    if caller.chat and (left_open := journal.batches.open_turn(caller.chat)):
        finish_turn(journal, Turn.of(left_open, journal.batches), "interrupted")
    own = {"own_tools": sorted(each.name for each in caller.own_tools)} if caller.own_tools else {}
    with journal.store.transaction():
        turn = Turn([journal.batches.mark(request, caller)])
        _transcribe(journal, turn, "start", author=caller.author, request=request, **own)
    return turn


def add_reply(journal: Journal, turn: Turn, text: str) -> None:
    _check_open_in_a_chat(turn)
    _transcribe(journal, turn, "reply", text=text)


def add_refusal(journal: Journal, turn: Turn, refusal: Refusal) -> dict[str, Any]:
    _check_open_in_a_chat(turn)
    kept = {"tool": refusal.tool, "action": refusal.action, "target": refusal.target, "need": refusal.need}
    sql = "INSERT INTO refusals (turn, at, tool, kind, target, need) VALUES (?, ?, ?, ?, ?, ?)"
    with journal.store.transaction():
        journal.store.run(sql, turn.mark.number, time.time(), *kept.values())
        _transcribe(journal, turn, "refusal", **kept, outside=refusal.outside)
    return kept | {"outside": refusal.outside}


def finish_turn(
    journal: Journal,
    turn: Turn,
    outcome: Outcome,
    reason: str | None = None,
    tokens: dict[str, int] | None = None,
) -> None:
    # In this order, a crash in between leaves the turn without an end rather than with two.
    journal.batches.end_turn(turn.mark.number)
    why = {"reason": reason} if reason else {}
    _transcribe(journal, turn, "end", outcome=outcome, **why, changes=turn.changes, tokens=tokens)


def recorded_ending(root: Path, turn: Turn) -> dict[str, Any]:
    """Only a chat keeps how its turns ended."""
    chat = None if turn.is_open else turn.mark.chat
    record = end_record(root, chat, turn.mark.id) if chat else {}
    return {name: record.get(name) for name in ("outcome", "reason", "tokens")}


def _transcribe(journal: Journal, turn: Turn, kind: Kind, **fields: Any) -> None:
    if turn.mark.chat:
        append_record(journal.root, turn.mark.chat, kind, turn.mark.id, **fields)


def _check_open_in_a_chat(turn: Turn) -> None:
    if not turn.mark.chat:
        hint = "Mark the turn with a chat id, so that it has a transcript."
        raise Rejected("no-chat", f"The turn {turn.mark.id} belongs to no chat.", hint)
    if not turn.is_open:
        raise Rejected("turn-ended", f"The turn {turn.mark.id} has ended.", "Mark a new one.")
