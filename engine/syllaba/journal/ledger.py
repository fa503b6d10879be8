"""Enters a change in the history and the index, once the files hold it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import orjson

from syllaba.course.difference import EXISTS, significant
from syllaba.journal import settlements
from syllaba.journal.batches import Batches, Origin, batch_id
from syllaba.journal.index import Index, Row, rows
from syllaba.journal.revision import Revision
from syllaba.journal.settlements import Settlement
from syllaba.journal.store import Store


class Receipt(NamedTuple):
    change: int
    batch: int

    def to_json(self) -> dict[str, int | str]:
        return {"change": self.change, "batch": batch_id(self.batch)}


@dataclass
class Ledger:
    store: Store
    index: Index
    batches: Batches

    def enter(self, revision: Revision, origin: Origin, settles: Sequence[Settlement] = ()) -> Receipt:
        """Call this inside a transaction."""
        store, steps = self.store, significant(revision.steps)
        batch = self.batches.join(origin)
        moved = orjson.dumps(sorted(revision.moved)).decode() if revision.moved else None
        values = (batch, origin.author, origin.operation, origin.at or time.time(), moved)
        change = store.run("INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?)", *values).lastrowid or 0
        absent = (None, None)
        store.run_many(
            "INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?)",
            (
                (change, path, *(old or absent), *(new or absent))
                for path, (old, new) in revision.files.items()
            ),
        )
        store.run_many("INSERT INTO edits VALUES (?, ?, ?)", sorted((*step.part, change) for step in steps))
        self.index.retire((s.old.key, s.old.kind.name) for s in steps if s.part.aspect == EXISTS and s.old)
        gone, come = _rows(revision)
        ids = sorted({row[1] for row in {row[:2] for row in gone} ^ {row[:2] for row in come}})
        held = zip(ids, self.index.names(ids) if ids else (), strict=True)
        store.run_many(
            "INSERT INTO names VALUES (?, ?, ?, ?)",
            ((id, change, *(holder or absent)) for id, holder in held),
        )
        self._update_index(revision, gone, come)
        settlements.record(store, settles, batch)
        return Receipt(change, batch)

    def take_in(self, revision: Revision) -> None:
        """Learn the files of a course whose history begins now."""
        from syllaba.journal.reclaiming import reclaimed

        self._update_index(revision, *_rows(revision))
        if keyed := reclaimed(self.store, self.index, revision):
            self._update_index(keyed, *_rows(keyed))

    def _update_index(self, revision: Revision, gone: set[Row], come: set[Row]) -> None:
        for path, (_, version) in revision.files.items():
            content = revision.contents.get(version.hash) if version else None
            self.index.set_file(path, version, revision.new[path], content)
        if gone or come:
            self.index.set_elements(gone, come)


def _rows(revision: Revision) -> tuple[set[Row], set[Row]]:
    old = {row for document in revision.old.values() for row in rows(document)}
    new = {row for document in revision.new.values() for row in rows(document)}
    return old - new, new - old
