"""Drops the oldest history. Only a beginning can go: whatever undoes a batch reads all that followed it."""

import sqlite3
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import orjson

from syllaba.journal import claims, holdings
from syllaba.journal.batches import MARK_IDLE, Batch, batch_number
from syllaba.journal.commit import STAGING
from syllaba.journal.journal import Journal
from syllaba.journal.store import DATABASE, LOG


@dataclass
class Pruning:
    journal: Journal
    first_kept: int
    """The number of the oldest batch that stays."""
    last_change: int
    """The newest change that goes."""
    held_by: Batch | None
    """The open turn, if any, that keeps batches which are old enough to go."""
    blobs: dict[str, int]
    """The versions in the database that nothing else needs, with their sizes."""
    files: dict[Path, int]
    files_wait: bool
    """Whether a running job keeps files that would otherwise go."""

    @classmethod
    def plan(cls, journal: Journal, before: float, through: int | None = None) -> "Pruning":
        """Call this under the lock, after catching up. No batch after `through` goes."""
        store = journal.store
        end = (store.value("SELECT max(number) FROM batches") or 0) + 1
        recent = store.value("SELECT min(number) FROM batches WHERE last_at >= ?", before)
        wanted = min(recent or end, end if through is None else through + 1)
        still_open = "open AND kind = 'turn' AND number < ? AND (chat IS NOT NULL OR last_at > ?)"
        held_by = next(reversed(journal.batches.where(still_open, wanted, time.time() - MARK_IDLE)), None)
        first_kept, last_change = _clean_cut(journal, held_by.number if held_by else wanted)
        needed = holdings.needed(store, last_change)
        stored = store.run("SELECT hash, length(content) FROM blobs")
        blobs = {digest: size for digest, size in stored if digest not in needed}
        loose = [file for file in journal.blobs.folder.glob("*") if file.name not in needed]
        files_wait = claims.any_held(journal.home) and bool(loose)
        unused = (*(() if files_wait else loose), *(journal.home / STAGING).glob("*"))
        files = {file: file.lstat().st_size for file in unused if not file.is_dir()}
        return cls(journal, first_kept, last_change, held_by, blobs, files, files_wait)

    def carry_out(self) -> int:
        """Give the number of bytes by which the store has shrunk."""
        store, size = self.journal.store, self._database_size()
        with store.transaction():
            # `names` and `retired` stay whole: they keep a key from being given out a second time.
            for table, column in (("changes", "id"), ("versions", "change"), ("edits", "change")):
                store.run(f"DELETE FROM {table} WHERE {column} <= ?", self.last_change)
            store.run("DELETE FROM batches WHERE number < ?", self.first_kept)
            store.run("DELETE FROM refusals WHERE turn < ?", self.first_kept)
            # An undo that stays keeps its whole list of what it undid, which redo goes by.
            store.run("DELETE FROM settlements WHERE coalesce(undo, batch) < ?", self.first_kept)
            self._drop_dangling_notes()
        for file in self.files:
            file.unlink(missing_ok=True)
        # Only now, so that on a disk which is nearly full the files have made room.
        with store.transaction():
            store.run_many("DELETE FROM blobs WHERE hash = ?", ([digest] for digest in self.blobs))
        # Without room for a second copy, the database keeps its size and reuses the space.
        with suppress(sqlite3.OperationalError):
            store.run("VACUUM")
        store.rows("PRAGMA wal_checkpoint(TRUNCATE)")
        return sum(self.files.values()) + max(0, size - self._database_size())

    def _drop_dangling_notes(self) -> None:
        """A note on a direct edit says how to redo the batches that it wiped."""
        batches = self.journal.batches
        for batch in batches.where("notes IS NOT NULL"):
            notes = orjson.loads(batch.notes or "")
            kept = [
                n for n in notes if all((batch_number(id) or 0) >= self.first_kept for id in n["batches"])
            ]
            if kept != notes:
                packed = orjson.dumps(kept).decode() if kept else None
                self.journal.store.run("UPDATE batches SET notes = ? WHERE number = ?", packed, batch.number)

    def _database_size(self) -> int:
        files = (self.journal.home / name for name in (DATABASE, LOG))
        return sum(file.stat().st_size for file in files if file.exists())


def _clean_cut(journal: Journal, first_kept: int) -> tuple[int, int]:
    """Go back to a batch before which every batch, and every turn, was over."""
    store = journal.store
    while True:
        began = store.value("SELECT min(after_change) FROM batches WHERE number >= ?", first_kept)
        last_change = journal.batches.head() if began is None else began
        straddling = (
            store.value("SELECT min(batch) FROM changes WHERE id > ?", last_change),
            store.value("SELECT min(turn) FROM batches WHERE number >= ?", first_kept),
        )
        if (earliest := min(filter(None, (first_kept, *straddling)))) == first_kept:
            return first_kept, last_change
        first_kept = earliest
