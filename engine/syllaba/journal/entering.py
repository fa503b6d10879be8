"""Turns files that were changed directly into changes and batches of the history."""

import time
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from syllaba.caller import EXTERNAL
from syllaba.course import keyed_files, paths
from syllaba.course.document import Document, read_document
from syllaba.course.identity import Arrival, assign_keys, displaced
from syllaba.course.jsontext import Unreadable, conflict_line
from syllaba.journal import grouping, versions
from syllaba.journal.announcements import Announcements
from syllaba.journal.batches import Origin
from syllaba.journal.blobs import TOO_LARGE
from syllaba.journal.git import Git
from syllaba.journal.ledger import Ledger
from syllaba.journal.rekeying import rekey
from syllaba.journal.revision import Revision
from syllaba.journal.scan import Sighting
from syllaba.journal.versions import Version


@dataclass
class _Reading:
    """What the changed files hold."""

    after: dict[str, Version | None] = field(default_factory=dict)
    old: dict[str, Document | None] = field(default_factory=dict)
    new: dict[str, Document | None] = field(default_factory=dict)


class Entering:
    """Call its methods inside a transaction."""

    def __init__(self, root: Path, ledger: Ledger, annotate: Callable[[Revision], object]) -> None:
        self._annotate = annotate
        self._root = root
        self._ledger = ledger
        self._store = ledger.store
        self._index = ledger.index

    def take_in(self, sightings: list[Sighting]) -> None:
        reading = self._read(sightings)
        self._ledger.take_in(Revision(self._index, reading.after, reading.new))

    def enter(self, sightings: list[Sighting], git: Git) -> None:
        commands = {path: command for command, written in git.writes(sightings) for path in written}
        reading = self._read(sightings, self._arrival(sightings, commands))
        times = {each.path: self._time_of(each) for each in sightings}
        clues: dict[str, grouping.Clues] = {path: set() for path in reading.after}
        clues |= grouping.clues(reading.old, reading.new)
        for path in commands:
            clues[path].add(commands[path])
        # A file that went and an equal one that came were one file, renamed.
        gone = {self._index.file_hash(path): path for path, version in reading.after.items() if not version}
        for path, version in reading.after.items():
            if version and version.hash in gone and not self._index.file_hash(path):
                clues[path].add(version.hash)
                clues[gone[version.hash]].add(version.hash)
        groups = grouping.groups(clues)
        announcements, sighted = Announcements(self._store, self._index), {s.path: s for s in sightings}
        for at, group in sorted((max(times.get(path, 0) for path in group), group) for group in groups):
            revision = Revision(self._index, {path: reading.after[path] for path in group}, reading.new)
            if revision.files:
                # Settling only finishes another command, whose work a batch of both mostly is.
                names = (commands[path] for path in group if path in commands)
                command = min(names, key="git settle".__eq__, default=None)
                agent = (
                    None if command else announcements.claim([sighted[p] for p in group if p in sighted], at)
                )
                notes = None if command or agent else self._annotate(revision)
                receipt = self._ledger.enter(
                    revision, agent or Origin(EXTERNAL, "direct edit", request=command, at=at)
                )
                if notes:
                    self._ledger.batches.annotate(receipt.batch, notes)

    def _time_of(self, sighting: Sighting) -> float:
        """When the edit was made, which may be long before it is noticed."""
        sql = (
            "SELECT at FROM versions JOIN changes ON id = change WHERE path = ? ORDER BY change DESC LIMIT 1"
        )
        previous = self._store.value(sql, sighting.path)
        # A file that was moved or copied into place may be older than the one that it replaces.
        is_edit = self._index.version(sighting.path) is not None and sighting.modified >= (previous or 0)
        at = sighting.modified if is_edit else sighting.changed
        return min(max(at, previous or 0), time.time())

    def _arrival(self, sightings: list[Sighting], by_git: Container[str]) -> Arrival:
        files, attached = set(), set[str]()
        for each in sightings:
            if each.path in by_git or self._had_conflict(each.path):
                files.add(each.path)
                if keyed_files.is_keyed(each.path):
                    with suppress(Unreadable):
                        names = keyed_files.entries_in(each.content)
                        attached.update(keyed_files.split(name)[0].partition("/")[0] for name in names)
        return Arrival(files, attached)

    def _had_conflict(self, path: str) -> bool:
        """What git brought into such a file is seen only once its markers are gone."""
        version, blobs = self._index.version(path), self._index.blobs
        if version is None or version.is_readable or not blobs.has(version.hash):
            return False
        return blobs.can_be_text(version.hash) and bool(conflict_line(blobs.get(version.hash)))

    def _read(self, sightings: list[Sighting], arrival: Arrival | None = None) -> _Reading:
        reading = _Reading()
        for each in sightings:
            digest = self._keep(each)
            reading.after[each.path] = Version(digest) if digest else None
            if paths.is_document(each.path):
                try:
                    reading.new[each.path] = self._parse(each, digest) if digest else None
                    reading.old[each.path] = self._index.document(each.path)
                except Unreadable:
                    reading.after[each.path] = Version.unreadable(
                        digest or "", self._index.version(each.path)
                    )
        self._add_twins(reading)
        old, new = (list(filter(None, each.values())) for each in (reading.old, reading.new))
        if arrival and (keys := displaced(old, new, self._index)):
            rekey(self._store, self._index, keys)
            reading.old = {path: self._index.document(path) for path in reading.old}
            old = list(filter(None, reading.old.values()))
            arrival = arrival._replace(attached=arrival.attached | keys.keys())
        assign_keys(old, new, self._index, set(reading.new), arrival)
        for path, document in reading.new.items():
            if document and (version := reading.after[path]):
                reading.after[path] = Version.of(version.hash, document)
        return reading

    def _parse(self, sighting: Sighting, digest: str) -> Document:
        if sighting.content is None:
            return versions.parse(self._index.blobs, sighting.path, digest)
        return read_document(sighting.path, sighting.content)

    def _keep(self, sighting: Sighting) -> str | None:
        blobs, digest = self._index.blobs, sighting.hash
        if digest is None or digest.startswith(TOO_LARGE) or blobs.has(digest):
            return digest
        if sighting.content is not None:
            return blobs.put(sighting.content)
        try:
            return blobs.put_file(self._root / sighting.path)
        except FileNotFoundError:
            return None

    def _add_twins(self, reading: _Reading) -> None:
        """Read again the files that hold a copy of an element which went: the copy takes its key."""
        (ids, keys), (ids_now, keys_now) = _names(reading.old.values()), _names(reading.new.values())
        for id in (ids - ids_now) | (keys - keys_now):
            for _, _, path in self._index.holders(id):
                if (
                    path not in reading.after
                    and (version := self._index.version(path))
                    and version.is_readable
                ):
                    reading.after[path] = version
                    reading.old[path] = self._index.document(path)
                    reading.new[path] = versions.parse(self._index.blobs, path, version.hash)


def _names(documents: Iterable[Document | None]) -> tuple[set[str], set[str]]:
    """Their ids, and the keys that they write out: a merge can bring one in as another element's id."""
    wide = [each for found in documents if found for each in found.root.walk() if not each.kind.local]
    return {each.id for each in wide}, {each.written_key for each in wide if each.written_key}
