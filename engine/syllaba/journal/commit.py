"""Writes a change to the files, whole or not at all.

1. The new files are staged and synced, and the plan is stored with their bytes.
2. Each file is swapped with its staged version, and the displaced one is inspected.
3. The change is entered in the history, and the plan dropped, in one transaction.

Whoever next takes the lock and finds a plan carries on from step 2. If that cannot be done, or a person's
save is met, every file is rolled back.
"""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import orjson

from syllaba.course import paths
from syllaba.course.difference import Part
from syllaba.errors import Rejected
from syllaba.journal import disk
from syllaba.journal.batches import Origin
from syllaba.journal.ledger import Ledger, Receipt
from syllaba.journal.readiness import Readiness
from syllaba.journal.replacement import Replacement
from syllaba.journal.retries import Interrupted
from syllaba.journal.revision import Files, Revision
from syllaba.journal.settlements import Settlement
from syllaba.journal.store import damaged
from syllaba.journal.versions import Version

STAGING = "staging"
RESCUED = "rescued"


@dataclass
class _Plan:
    name: str
    """Names the staged files, and the flag whose presence allows the plan to go forward."""
    files: Files
    origin: Origin
    moved: list[str]
    settles: Sequence[Settlement]

    def dump(self) -> bytes:
        parts = (self.name, self.files, self.origin._asdict(), self.moved, self.settles)
        return orjson.dumps(parts, default=tuple)

    @classmethod
    def load(cls, content: bytes) -> "_Plan":
        name, files, origin, moved, settles = orjson.loads(content)
        # A store may have come with someone else's course, and must not direct a write out of it.
        if not (name.isalnum() and all(paths.is_journaled(path.replace("\\", "/")) for path in files)):
            raise ValueError(name)
        return cls(
            name,
            {path: (old and Version(*old), new and Version(*new)) for path, (old, new) in files.items()},
            Origin(**origin),
            moved,
            [
                Settlement(batch, [Part(*p) for p in done], [Part(*p) for p in left])
                for batch, done, left in settles
            ],
        )


class Committer:
    def __init__(self, root: Path, ledger: Ledger) -> None:
        self._root = str(root)
        self._ledger = ledger
        self._store = ledger.store
        self._blobs = ledger.index.blobs
        self._staging = str(ledger.store.home / STAGING)

    def commit(
        self, revision: Revision, origin: Origin, settles: Sequence[Settlement], ready: Readiness | None
    ) -> Receipt:
        """Raises Interrupted, with nothing changed, if one of the files is not as the journal saw it."""
        plan = _Plan(os.urandom(6).hex(), _in_safe_order(revision), origin, sorted(revision.moved), settles)
        replacements = self._replacements(plan)
        if ready:
            ready.hand_over(replacements, self._blobs, revision.contents)
        try:
            self._prepare(plan, replacements, revision)
            return self._go_forward(plan, replacements, replacements, revision, ready)
        except BaseException as failure:
            self._roll_back(plan, replacements)
            if isinstance(failure, Interrupted):
                # Some writes leave a file's size and times as they were.
                self._store.run("UPDATE files SET stamp = NULL WHERE path = ?", failure.path)
            raise

    def unfinished(self) -> _Plan | None:
        content = self._store.value("SELECT plan FROM pending")
        try:
            return None if content is None else _Plan.load(content)
        except (ValueError, TypeError, AttributeError):
            raise damaged("an unfinished change in it cannot be read") from None

    def recover(self) -> None:
        if (plan := self.unfinished()) is None:
            return
        replacements = self._replacements(plan)
        for each in replacements:
            each.drop_twin()
        if os.path.exists(f"{self._staging}/{plan.name}"):
            after = {path: new for path, (_, new) in plan.files.items()}
            with suppress(Interrupted, OSError):
                due = [each for each in replacements if each.is_due()]
                self._go_forward(
                    plan, replacements, due, Revision(self._ledger.index, after, moved=plan.moved)
                )
                return
        self._roll_back(plan, replacements)

    def _replacements(self, plan: _Plan) -> list[Replacement]:
        hashes = ((path, old and old.hash, new and new.hash) for path, (old, new) in plan.files.items())
        return [
            Replacement(self._root, path, f"{self._staging}/{plan.name}-{at}", old, new)
            for at, (path, old, new) in enumerate(hashes)
            if old != new
        ]

    def _prepare(self, plan: _Plan, replacements: list[Replacement], revision: Revision) -> None:
        if not os.path.isdir(self._staging):
            os.mkdir(self._staging)
        for each in replacements:
            content = revision.contents.get(each.new or "", self._blobs)
            each.stage(content, revision.renamed_files.get(each.path))
        os.close(os.open(f"{self._staging}/{plan.name}", os.O_WRONLY | os.O_CREAT))
        disk.sync_all([each.slot for each in replacements if each.new and not each.copy])
        with self._store.transaction():
            for each in replacements:
                if each.new in revision.contents:
                    self._blobs.put(revision.contents[each.new])
            self._store.run("INSERT INTO pending VALUES (?)", plan.dump())

    def _go_forward(
        self,
        plan: _Plan,
        replacements: list[Replacement],
        due: list[Replacement],
        revision: Revision,
        ready: Readiness | None = None,
    ) -> Receipt:
        for each in due:
            each.check_target()
        for each in due:
            each.swap()
            each.check_displaced()
        self._sync_folders(replacements)
        # Again, for a program that was just opening the file, and for swaps made before a crash.
        for each in replacements:
            each.check_displaced()
        with self._store.transaction():
            receipt = self._ledger.enter(revision, plan.origin, plan.settles)
            if ready and (stamps := ready.stamps(replacements)):
                self._store.run_many("UPDATE files SET stamp = ? WHERE path = ?", stamps)
            self._store.run("DELETE FROM pending")
        if ready:
            ready.put_aside(replacements)
        self._clear([each for each in replacements if each.new is None])
        return receipt

    def _roll_back(self, plan: _Plan, replacements: list[Replacement]) -> None:
        if self._store.value("SELECT 1 FROM pending"):
            # Removing the flag needs no free space, so a change that failed can never finish later.
            with suppress(FileNotFoundError):
                os.unlink(f"{self._staging}/{plan.name}")
            with suppress(OSError):
                os.makedirs(self._staging, exist_ok=True)
                disk.sync(self._staging, alone=True)
            for each in reversed(replacements):
                try:
                    each.roll_back(self._blobs, self._store.home / RESCUED)
                except OSError as error:
                    raise _unfinished(each.path, error) from error
            self._sync_folders(replacements)
            self._ledger.index.forget()
            try:
                self._store.run("DELETE FROM pending")
            except sqlite3.OperationalError:
                # The staged files may be what fills the disk.
                self._clear([])
                self._store.run("DELETE FROM pending")
        self._clear([each for each in replacements if each.old is None])

    def _sync_folders(self, replacements: list[Replacement]) -> None:
        folders = {os.path.dirname(each.target) for each in replacements}
        folders.update(
            folder for each in replacements if each.old is None for folder in (self._root, *each.folders)
        )
        for folder in folders:
            with suppress(FileNotFoundError, NotADirectoryError):
                disk.sync(folder)

    def _clear(self, absent: list[Replacement]) -> None:
        with suppress(OSError):
            for name in os.listdir(self._staging):
                with suppress(OSError):
                    os.unlink(f"{self._staging}/{name}")
        for each in absent:
            each.remove_empty_folders()


def _unfinished(path: str, error: OSError) -> Rejected:
    message = f"A change failed, and {path} cannot be put back yet: {error.strerror}."
    hint = "Make its folder writable and close any program that holds it. The next call then puts it back."
    return Rejected("unfinished-change", message, hint)


def _in_safe_order(revision: Revision) -> Files:
    """Files that gain elements go first, so that an element which moves is never in none of them."""
    if len(revision.files) == 1:
        return revision.files
    created = {path.casefold() for path, (old, _) in revision.files.items() if old is None}

    def rank(path: str) -> tuple[bool, int]:
        old, new = (len(each.root.walk()) if each else 0 for each in (revision.old[path], revision.new[path]))
        # Where letter case is ignored, the old spelling of a name must go before the new one can come.
        return not (revision.files[path][1] is None and path.casefold() in created), old - new

    return {path: revision.files[path] for path in sorted(revision.files, key=rank)}
