"""Notices the edits that were made in the files themselves, and has them journaled once they are at rest."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from syllaba.course import jsontext, paths
from syllaba.course.jsontext import Unreadable
from syllaba.journal.index import Index
from syllaba.journal.intake import Intake
from syllaba.journal.scan import EVERYTHING, SAVING, Scan, Sighting, scan
from syllaba.journal.store import Store

if TYPE_CHECKING:
    from syllaba.journal.entering import Entering
    from syllaba.journal.git import Git

_GIT_PATIENCE = 3.0


class DirectEdits:
    def __init__(self, root: Path, store: Store, index: Index, entering: "Callable[[], Entering]") -> None:
        self._root, self._store, self._index, self._entering = root, store, index, entering

    def _scan(self, places: frozenset[str], intake: Intake | None) -> Scan:
        return scan(self._root, self._store, places, intake.reads if intake else None)

    def take_in(self, places: frozenset[str] = EVERYTHING, intake: Intake | None = None) -> None:
        """Begin the history of files that the journal does not know. Call this inside a transaction."""
        found = self._scan(places, intake)
        if intake:
            # A file that was left for later would count as a direct edit, and undoing that would delete it.
            intake.settle(found.unread, self._index.blobs, needs_all=True)
        self._entering().take_in(found.changed)
        self._note(found)

    def journal(
        self, places: frozenset[str], as_of: float, *, quiet_for: float = 0, intake: Intake | None = None
    ) -> frozenset[str]:
        """Journal what changed in these places, and give those that must be looked at again.

        `as_of` is when the places were chosen. With `quiet_for`, newer edits put it all off.
        """
        found = self._scan(places, intake)
        if found.changed or found.unread:
            from syllaba.journal.git import Git

            git = Git(self._root)
            if quiet_for and (found.is_newer_than(quiet_for) or git.has_worked(time.time())):
                return places
            places, found = self._at_rest(places, found, git, as_of, intake)
            if intake and found.unread:
                intake.settle(found.unread, self._index.blobs, needs_all=_may_join_others(found.changed, git))
        if found.changed:
            with self._store.transaction():
                self._entering().enter(found.changed, git)
                self._note(found)
        elif found.stamps:
            # Stamps only save time, and a full disk is no reason to refuse a read.
            with suppress(sqlite3.OperationalError), self._store.transaction():
                self._note(found)
        self._index.note_denied(places, found.denied)
        return frozenset((*found.growing, *found.unread))

    def _at_rest(
        self, places: frozenset[str], found: Scan, git: "Git", as_of: float, intake: Intake | None
    ) -> tuple[frozenset[str], Scan]:
        """Look again, until the look falls in the middle of neither a git command nor a save."""
        start = time.monotonic()
        while time.monotonic() - start < _GIT_PATIENCE:
            if git.has_worked(as_of):
                places = EVERYTHING
                while git.has_worked(time.time()) and time.monotonic() - start < _GIT_PATIENCE:
                    time.sleep(0.01)
            elif time.monotonic() - start < SAVING and any(map(_looks_half_saved, found.changed)):
                time.sleep(0.005)
            else:
                break
            as_of, found = time.time(), self._scan(places, intake)
        return places, found

    def _note(self, found: Scan) -> None:
        self._store.run_many("UPDATE files SET stamp = ? WHERE path = ?", found.stamps)


def _may_join_others(sightings: list[Sighting], git: "Git") -> bool:
    """Whether their batch may lack a file: the rest of what git wrote, or the new name of one that went."""
    return any(each.hash is None for each in sightings) or any(git.writes(sightings))


def _looks_half_saved(sighting: Sighting) -> bool:
    if sighting.age > SAVING:
        return False
    if sighting.content and paths.is_document(sighting.path):
        try:
            jsontext.parse(sighting.content)
        except Unreadable:
            return True
    return sighting.hash is None or sighting.content == b""
