"""How far each batch is undone. An undo counts only while it has not been undone itself."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol

import orjson

from syllaba.course.difference import Part
from syllaba.journal.batches import State
from syllaba.journal.store import Store


class Settlement(NamedTuple):
    """What one undo did about one batch. A part that was settled and is left again has been redone.

    A part that is in both lists was taken back in part, as a text is that keeps one later sentence.
    """

    batch: int
    settled: list[Part]
    left: list[Part]


def record(store: Store, settlements: Iterable[Settlement], undo: int | None) -> None:
    affected = set()
    for batch, *parts in settlements:
        packed = (orjson.dumps(each, default=tuple).decode() for each in parts)
        store.run("INSERT INTO settlements VALUES (?, ?, ?, ?)", batch, undo, *packed)
        store.run("UPDATE batches SET open = 0 WHERE number = ? AND kind = 'work'", batch)
        affected.add(batch)
    waiting = list(affected)
    while waiting:
        earlier = set(store.column("SELECT batch FROM settlements WHERE undo = ?", waiting.pop())) - affected
        affected |= earlier
        waiting += earlier
    for batch, found in progress(store, affected).items():
        store.run("UPDATE batches SET state = ? WHERE number = ?", found.state, batch)


class Standing(NamedTuple):
    settled: set[Part]
    left: set[Part]
    state: State | None
    begun: set[Part]
    """Of those left, the ones that are taken back in part."""


class Readable(Protocol):
    def rows(self, query: str, /, *values: Any) -> list[Any]: ...


def progress(store: Readable, batches: set[int]) -> dict[int, Standing]:
    rows = {}
    waiting = list(batches)
    while waiting:
        if (batch := waiting.pop()) not in rows:
            sql = "SELECT undo, settled, left FROM settlements WHERE batch = ? ORDER BY rowid"
            rows[batch] = store.rows(sql, batch)
            waiting += [undo for undo, _, _ in rows[batch] if undo]
    found: dict[int, Standing] = {}
    # An undo is always newer than what it undid.
    for batch in sorted(rows, reverse=True):
        parts: set[Part] = set()
        done: set[Part] = set()
        begun: set[Part] = set()
        tried = False
        for undo, *packed in rows[batch]:
            reverted, left = ({Part(*part) for part in orjson.loads(each)} for each in packed)
            parts |= reverted | left
            if undo is None or found[undo].state != "undone":
                tried = True
                taken_back = found[undo].settled if undo else set()
                done = (done - (left - taken_back)) | (reverted - left - taken_back)
                begun = (begun - (left - taken_back)) | ((reverted & left) - taken_back)
        state: State = "undone" if done >= parts else "partly" if done or begun else "kept"
        found[batch] = Standing(done, parts - done, state if tried else None, begun - done)
    return {batch: found[batch] for batch in batches}


def own_undos(store: Store, batches: set[int]) -> list[int]:
    """The undos that stand against these batches, if they concern each of them and no other."""
    sql = """SELECT batch, undo, kind FROM settlements JOIN batches ON number = undo
        WHERE state IS NOT 'undone'
        AND undo IN (SELECT undo FROM settlements WHERE batch IN (SELECT value FROM json_each(?)))"""
    rows = store.rows(sql, orjson.dumps(list(batches)).decode())
    is_own = {batch for batch, _, _ in rows} == batches and all(kind == "undo" for _, _, kind in rows)
    return sorted({undo for _, undo, _ in rows}) if is_own else []
