"""The course at one moment, for work that goes on after the lock is let go."""

import hashlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from syllaba import limits
from syllaba.course import kinds, paths, validation
from syllaba.course.diagnostics import Diagnostic
from syllaba.course.view import CourseView
from syllaba.errors import Rejected
from syllaba.journal.blobs import LARGE, TOO_LARGE, changed
from syllaba.journal.journal import Journal
from syllaba.media import publishing, stripping
from syllaba.render.snapshot import Snapshot

_MOST_ERRORS = 50


class JournaledFiles:
    """Reads the course's folder, and turns to the journal for a file that has changed since.

    It gives each file in its published form: photos upright and at web size, and nothing with a location.
    """

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        published = (
            each for folder in paths.PUBLISHED for each in journal.index.hashes_under(folder).items()
        )
        self._hashes = dict(sorted(published))
        self._made: dict[str, bytes] = {}
        self._used: set[str] = set()
        self._published = publishing.Published(journal.home, self._hashes.values())

    def add(self, made: dict[str, bytes]) -> None:
        """Files that the folder does not have, such as translated captions."""
        self._made |= made
        self._hashes |= {path: hashlib.sha256(content).hexdigest() for path, content in made.items()}

    @property
    def paths(self) -> Collection[str]:
        return self._hashes

    def read(self, path: str) -> bytes:
        if path in self._made:
            return self._made[path]
        digest = self._hash(path)
        return self._published.ready(path, digest) or self._published.of(path, digest, self._original(path))

    def _original(self, path: str) -> bytes:
        digest = self._hash(path)
        with suppress(OSError):
            content = (self._journal.root / path).read_bytes()
            if hashlib.sha256(content).hexdigest() == digest:
                return content
        with self._journal.holding_lock("reading a file for a build"):
            return self._journal.blobs.get(digest)

    def size(self, path: str) -> int:
        return file.stat().st_size if (file := self._streamed(path)) else len(self.read(path))

    def _streamed(self, path: str) -> Path | None:
        """For a large file that need never be in memory: one that is as long as its published form."""
        digest = self._hash(path)
        if (size := self._journal.blobs.file_size(digest)) < LARGE:
            return None
        with (stored := Path(self._journal.blobs.file(digest))).open("rb") as file:
            if not publishing.is_streamed(path, file.read(stripping.HEAD), size):
                return None
            return self._published.document(path, digest, file) or stored

    def version(self, path: str) -> str:
        self._used.add(path)
        return self._hashes[path]

    def notes(self) -> Iterator[str]:
        """On what the documents that were asked for have lost."""
        return self._published.notes(sorted(self._used), self._hashes.__getitem__)

    def pieces(self, path: str) -> Iterator[bytes]:
        """What `read` gives, `size` bytes in all, without a large file being in memory."""
        if not (streamed := self._streamed(path)):
            yield self.read(path)
            return
        digest, hashed = self._hash(path), hashlib.sha256()
        with streamed.open("rb") as file:
            yield from publishing.pieces(path, file, hashed.update)
        if streamed == Path(self._journal.blobs.file(digest)) and hashed.hexdigest() != digest:
            raise changed()

    def copy(self, path: str, target: Path) -> None:
        with open(target, "wb") as file:
            file.writelines(self.pieces(path))

    def _hash(self, path: str) -> str:
        if self._hashes[path].startswith(TOO_LARGE):
            message = f"{path} is larger than the limit of {limits.MEDIA_BYTES >> 30} GB."
            raise Rejected("limit", message, "Make it smaller, or host it elsewhere and use an embed.")
        return self.version(path)


def take(view: CourseView, files: JournaledFiles) -> tuple[Snapshot, list[Diagnostic]]:
    """The snapshot and the course's warnings. Call this under the lock."""
    found = list(validation.validate(view))
    if errors := [each for each in found if each.severity == "error"]:
        raise Rejected(
            "course-has-errors",
            f"The course has {len(errors):,} error{'s' * (len(errors) > 1)}, so it was not built.",
            "Fix each as its diagnostic says, and build again. Validating lists them all.",
            diagnostics=[each.to_json() for each in errors[:_MOST_ERRORS]],
        )
    roots = [document.root for path in view.document_paths() if (document := view.document(path))]
    screens = {root.id: root for root in roots if root.kind is kinds.SCREEN}
    return Snapshot(view.course, screens, view.keys_by_id(), files), found
