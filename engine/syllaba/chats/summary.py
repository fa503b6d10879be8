"""The statistics of a course's chats, counted in one pass that keeps no record in memory."""

from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson

from syllaba.chats.advice import advise
from syllaba.chats.transcript import FORMAT

UNFINISHED = "unfinished"

# Requests and replies are most of a transcript's bytes, and their text is not needed here. A whole line
# of either kind, as `append_record` lays it out, is known by its two ends and is not parsed.
_START = b'{"format":%d,"kind":"start"' % FORMAT
_REPLY = b'{"format":%d,"kind":"reply"' % FORMAT
_WHOLE = b'"}\n'


@dataclass(slots=True)
class _Turns:
    turns: int = 0
    changes: int = 0
    with_tokens: int = 0
    input: int = 0
    output: int = 0
    unfinished: list[str] = field(default_factory=list)

    def means(self) -> dict[str, Any]:
        return {
            "turns": self.turns,
            "mean_changes": _mean(self.changes, self.turns),
            "mean_tokens": _mean(self.input + self.output, self.with_tokens),
        }


class Tally:
    def __init__(self) -> None:
        self._with_refusal, self._without_refusal = _Turns(), _Turns()
        self._ended: dict[str, int] = {}
        self._needs: dict[str, int] = {}
        self._detours: dict[tuple[str, str], int] = {}
        self._unreadable = self._newer = 0

    def add(self, lines: Iterable[bytes]) -> None:
        """Count one transcript. A chat has one turn at a time, so its records need no matching by id."""
        loads, needs, detours, ended = orjson.loads, self._needs, self._detours, self._ended
        opening: bytes | None = None
        refused = False
        for line in lines:
            head = line[: len(_START)]
            if head == _REPLY and line.endswith(_WHOLE):
                continue
            try:
                if head == _START and line.endswith(_WHOLE):
                    kind = "start"
                else:
                    record = loads(line)
                    kind = record["kind"] if record["format"] <= FORMAT else "newer"
                if kind == "start":
                    if opening is not None:
                        self._add_unfinished(opening, refused)
                    opening, refused = line, False
                elif kind == "end":
                    outcome, changes, tokens = record["outcome"], record["changes"], record["tokens"]
                    read, written = (0, 0) if tokens is None else (tokens["input"], tokens["output"])
                    if type(outcome) is not str or type(changes + read + written) is not int:
                        raise TypeError
                    ended[outcome] = ended.get(outcome, 0) + 1
                    group = self._with_refusal if refused else self._without_refusal
                    group.turns += 1
                    group.changes += changes
                    if tokens is not None:
                        group.with_tokens += 1
                        group.input += read
                        group.output += written
                    opening, refused = None, False
                elif kind == "refusal":
                    if type(need := record["need"]) is not str:
                        raise TypeError
                    needs[need] = needs.get(need, 0) + 1
                    opening, refused = opening or line, True
                elif kind == "detour":
                    detour = need, operation = record["need"], record["operation"]
                    if type(need) is not str or type(operation) is not str:
                        raise TypeError
                    detours[detour] = detours.get(detour, 0) + 1
                elif kind != "reply":
                    self._newer += 1
            except (orjson.JSONDecodeError, KeyError, TypeError):
                self._unreadable += not line.isspace()
        if opening is not None:
            self._add_unfinished(opening, refused)

    def _add_unfinished(self, opening: bytes, refused: bool) -> None:
        group = self._with_refusal if refused else self._without_refusal
        group.turns += 1
        self._ended[UNFINISHED] = self._ended.get(UNFINISHED, 0) + 1
        try:
            group.unfinished.append(str(orjson.loads(opening)["turn"]))
        except (orjson.JSONDecodeError, KeyError):
            self._unreadable += 1

    def count_unfinished(self, changes_in: Callable[[list[str]], int]) -> None:
        """A turn that is still open, or was cut off, has no end record to give its changes."""
        for group in (self._with_refusal, self._without_refusal):
            if group.unfinished:
                group.changes += changes_in(group.unfinished)
                group.unfinished = []

    def summary(self) -> dict[str, Any]:
        met, rest = self._with_refusal, self._without_refusal
        turns = met.turns + rest.turns
        detours: dict[str, dict[str, int]] = {}
        for (need, operation), times in Counter(self._detours).most_common():
            detours.setdefault(need, {})[operation] = times
        needs = [
            {"need": need, "refusals": refusals, "detours": detours.get(need, {})}
            for need, refusals in sorted(self._needs.items(), key=lambda pair: (-pair[1], pair[0]))
        ]
        return {
            "turns": turns,
            "turns_with_refusal": met.turns,
            "refusals": sum(self._needs.values()),
            "detours": sum(self._detours.values()),
            "changes": met.changes + rest.changes,
            "ended": dict(Counter(self._ended).most_common()),
            "tokens": {
                "input": met.input + rest.input,
                "output": met.output + rest.output,
                "turns_unknown": turns - met.with_tokens - rest.with_tokens,
            },
            "with_refusal": met.means(),
            "without_refusal": rest.means(),
            "needs": needs,
            "advice": advise(turns, met.turns, needs),
            "skipped": {"unreadable": self._unreadable, "newer": self._newer},
        }


def summarise(transcripts: Iterable[Path], changes_in: Callable[[list[str]], int]) -> dict[str, Any]:
    tally = Tally()
    for path in transcripts:
        with path.open("rb", buffering=1 << 18) as file:
            # An editor may have saved it with a byte order mark.
            if file.read(len(BOM_UTF8)) != BOM_UTF8:
                file.seek(0)
            tally.add(file)
    tally.count_unfinished(changes_in)
    return tally.summary()


def _mean(total: int, turns: int) -> float | None:
    return total / turns if turns else None
