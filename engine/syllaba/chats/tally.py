"""Counts transcripts in one pass, which keeps no record in memory."""

import heapq
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import orjson

from syllaba.chats.selection import Selection
from syllaba.chats.transcript import DAMAGE, FORMAT, ending_of, lines_of

Row = dict[str, Any]
Journaled = Callable[[list[str]], Mapping[tuple[str, str], tuple[str, int]]]
"""Gives the author and the number of changes of these turns, by chat and turn, as the journal has them."""

UNFINISHED = "unfinished"
EXAMPLES = 5

_UNKNOWN_AUTHOR = "unknown"
_KINDS = frozenset({"start", "reply", "refusal", "detour", "end"})
_LAST_MOMENT = 2.0**34
_LOOKED_UP_AT_ONCE = 10_000
_Equipped = tuple[str, str]
"""An agent, and the own tools that it had."""


@dataclass(slots=True)
class _Turn:
    chat: str
    id: str
    at: float
    author: str
    refusals: list[tuple[str, str, bool]]
    detours: list[tuple[str, str]]
    own_tools: str
    """The names of the tools that an embedding program added, between spaces."""
    outcome: str = UNFINISHED
    changes: int = 0
    tokens: tuple[int, int] | None = None


@dataclass(slots=True)
class _Sums:
    turns: int = 0
    changes: int = 0
    with_tokens: int = 0
    input: int = 0
    output: int = 0


def _moment_of(record: Row) -> float:
    if not 0 <= (at := datetime.fromisoformat(record["at"]).timestamp()) < _LAST_MOMENT:
        raise ValueError
    return at


def tally(transcripts: Iterable[Path], selection: Selection, journaled: Journaled) -> dict[str, list[Row]]:
    """Tables of counts. The rows of several courses can be put together and summed."""
    counts = _Counts(selection)
    incomplete: list[_Turn] = []

    def complete() -> None:
        known = journaled(list({turn.id for turn in incomplete})) if incomplete else {}
        for turn in incomplete:
            turn.author, changes = known.get((turn.chat, turn.id), (turn.author, 0))
            turn.changes = changes if turn.outcome == UNFINISHED else turn.changes
            counts.add(turn)
        incomplete.clear()

    for path in transcripts:
        if selection.chat not in (None, path.stem):
            continue
        try:
            for turn in counts.turns_in(path.stem, lines_of(path)):
                # A turn with no end does not give its changes, nor one that a person marked its agent.
                if turn.outcome != UNFINISHED and turn.author.startswith("agent:"):
                    counts.add(turn)
                    continue
                incomplete.append(turn)
                if len(incomplete) == _LOOKED_UP_AT_ONCE:
                    complete()
        except FileNotFoundError:
            continue
        except OSError:
            counts.skipped["files"] += 1
    complete()
    return counts.tables()


class _Counts:
    def __init__(self, selection: Selection) -> None:
        self.skipped = {"unreadable": 0, "newer": 0, "files": 0}
        self._selection = selection
        self._turns: dict[tuple[_Equipped, tuple[int, ...], str, bool], _Sums] = defaultdict(_Sums)
        self._refusals: dict[tuple[_Equipped, tuple[str, str, bool]], int] = defaultdict(int)
        self._detours: dict[tuple[_Equipped, tuple[str, str]], int] = defaultdict(int)
        self._latest: dict[_Equipped, tuple[float, int, str]] = {}
        self._examples: dict[str, list[tuple[float, int, str, str]]] = defaultdict(list)

    def turns_in(self, chat: str, lines: Iterable[bytes]) -> Iterator[_Turn]:
        """A chat has one turn at a time. Any record opens its turn, so a damaged start loses no more."""
        loads = orjson.loads
        turn: _Turn | None = None
        for line in lines:
            try:
                record = loads(line)
                if record["format"] > FORMAT or (kind := record["kind"]) not in _KINDS:
                    self.skipped["newer"] += 1
                    continue
                if kind == "reply":
                    continue
                if turn is None or kind == "start" or record["turn"] != turn.id:
                    id, author = record["turn"], record.get("author", _UNKNOWN_AUTHOR)
                    if type(id) is not str or type(author) is not str:
                        raise TypeError
                    own_tools = " ".join(record.get("own_tools", ()))
                    owner = _Turn(chat, id, _moment_of(record), author, [], [], own_tools)
                else:
                    owner = turn
                if kind != "start":
                    _take_in(record, kind, owner)
            except DAMAGE:
                self.skipped["unreadable"] += not line.isspace()
                continue
            if turn is not owner and turn is not None:
                yield turn
            turn = owner
            if kind == "end":
                yield turn
                turn = None
        if turn is not None:
            yield turn

    def add(self, turn: _Turn) -> None:
        if not self._selection.takes(turn.at, turn.author) or self._selection.turn not in (None, turn.id):
            return
        # Within one second, the batch with the higher number is the later.
        who, when = (turn.author, turn.own_tools), (turn.at, len(turn.id), turn.id)
        if when >= self._latest.get(who, when):
            self._latest[who] = when
        sums = self._turns[who, time.localtime(turn.at)[:3], turn.outcome, bool(turn.refusals)]
        sums.turns += 1
        sums.changes += turn.changes
        if turn.tokens:
            sums.with_tokens += 1
            sums.input += turn.tokens[0]
            sums.output += turn.tokens[1]
        for detour in turn.detours:
            self._detours[who, detour] += 1
        for refusal in turn.refusals:
            self._refusals[who, refusal] += 1
            latest, example = self._examples[refusal[0]], (*when, turn.chat)
            if example not in latest:
                keep = heapq.heappush if len(latest) < EXAMPLES else heapq.heappushpop
                keep(latest, example)

    def tables(self) -> dict[str, list[Row]]:
        return {
            "turns": [
                _row(who, day="{:04}-{:02}-{:02}".format(*day), outcome=outcome, met=met, **asdict(sums))
                for (who, day, outcome, met), sums in self._turns.items()
            ],
            "refusals": [
                _row(who, need=need, action=action, outside=outside, refusals=times)
                for (who, (need, action, outside)), times in self._refusals.items()
            ],
            "detours": [
                _row(who, need=need, operation=operation, detours=times)
                for (who, (need, operation)), times in self._detours.items()
            ],
            "latest": [_row(who, when=list(when)) for who, when in self._latest.items()],
            "examples": [
                {"need": need, "batch": id, "chat": chat, "at": at}
                for need, latest in self._examples.items()
                for at, _, id, chat in sorted(latest, reverse=True)
            ],
            "skipped": [self.skipped],
        }


def _row(who: _Equipped, **figures: object) -> Row:
    return {"agent": who[0], "own_tools": who[1], **figures}


def _take_in(record: Row, kind: str, turn: _Turn) -> None:
    """A record that is not as it should be raises, and leaves the turn as it was."""
    if kind == "end":
        turn.outcome, turn.changes, turn.tokens = ending_of(record)
        return
    need, how = record["need"], record["operation"] if kind == "detour" else record.get("action", "other")
    if type(need) is not str or type(how) is not str:
        raise TypeError
    if kind == "detour":
        turn.detours.append((need, how))
    else:
        turn.refusals.append((need, how, record.get("outside") is True))
