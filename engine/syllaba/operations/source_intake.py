"""Adds documents to sources/. Citations of pages that a new version leaves as they were move on to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from syllaba import limits
from syllaba.course.document import Element
from syllaba.course.rules import citations
from syllaba.course.rules.facts import Json, objects
from syllaba.course.view import CourseView
from syllaba.course.working_copy import WorkingCopy
from syllaba.errors import Rejected
from syllaba.importers.files import source_file
from syllaba.importers.reach import Reach, real_path
from syllaba.operations.call import Job, Reading
from syllaba.operations.declare import Answer
from syllaba.operations.source_reader import SourceReader, too_large
from syllaba.operations.sources import is_about_the_file, source_named, summary
from syllaba.operations.writing import Writing
from syllaba.sources.comparing import Comparison, is_version_of
from syllaba.sources.extract import Extract
from syllaba.sources.folder import FOLDER, SourceFolder, source_paths
from syllaba.textfile import empty


@dataclass(slots=True)
class _Arrival:
    given: str
    file: Path
    extract: Extract
    digest: str = ""
    replaces: tuple[str, str] | None = None
    """A source's path, and the hash that it was found with."""
    comparisons: dict[str, Comparison] = field(default_factory=dict)
    """With each version of that source which screens cite."""


class SourceIntake:
    def __init__(self, job: Job, replace: str | None, *, keep_both: bool) -> None:
        self._job, self._reader = job, SourceReader(job)
        self._replace, self._keep_both = replace, keep_both
        self._reach = Reach(job.root, job.caller)

    def add(self, given: list[str]) -> Answer:
        # Every file is read before any is copied, so that a mistake does not cost a long wait.
        arrivals = [self._read(each) for each in dict.fromkeys(given)]
        for done, arrival in enumerate(arrivals):
            self._job.progress(done, len(arrivals), f"Copying {arrival.file.name}")
            arrival.digest = self._job.store_file(arrival.file)
            self._find_predecessor(arrival)
        # Two files of one call are never versions of each other.
        replaced = [each.replaces for each in arrivals if each.replaces]
        if twice := next((each for each in replaced if replaced.count(each) > 1), None):
            raise Rejected("name-taken", f"Two of the files would replace {twice[0]}.", "Add one of them.")
        request = f"add the source {', '.join(each.file.name for each in arrivals[:5])}"
        answer = self._job.commit(lambda draft: self._place(draft, arrivals), request)
        held = self._job.read(lambda each: set(map(each.course.file_hash, source_paths(each.course))))
        self._reader.cache.keep_only(held)
        for arrival in arrivals:
            self._reader.cache.put(arrival.file.name, arrival.digest, arrival.extract)
        return answer

    def _read(self, given: str) -> _Arrival:
        with source_file(given, self._reach) as file:
            if not (size := file.stat().st_size):
                raise empty(given)
            if size > limits.MEDIA_BYTES:
                raise too_large(given)
            return _Arrival(given, file, self._reader.read(file, file.name))

    def _find_predecessor(self, arrival: _Arrival) -> None:
        if not (found := self._job.read(lambda reading: self._candidate(reading.course, arrival))):
            return
        path, digest = found
        if self._replace is None and digest != arrival.digest and not self._is_version(arrival, path, digest):
            message = (
                f"{arrival.given!r} has the name of {path}, but too few of its words to be a new version."
            )
            hint = f"If it is one, give --replace {path}. If it is another document, give --keep-both."
            raise Rejected("name-taken", message, hint)
        arrival.replaces = found
        for version, old in self._job.read(lambda reading: _cited_versions(reading, path)).items():
            if old != arrival.digest and (extract := self._readable(path, old)):
                arrival.comparisons[version] = Comparison(extract, arrival.extract)

    def _candidate(self, course: CourseView, arrival: _Arrival) -> tuple[str, str] | None:
        folder = SourceFolder(WorkingCopy(course.source))
        name, real = arrival.file.name, real_path(arrival.file)
        if self._replace is not None:
            path: str | None = source_named(course, self._replace)
            if (suffix := PurePath(path or "").suffix).lower() != arrival.file.suffix.lower():
                message = f"{path} can be replaced only by another {suffix} file."
                raise Rejected("invalid-arguments", message, "Add this one as a source of its own.")
        elif real.is_relative_to(self._reach.root / FOLDER):
            path = real.relative_to(self._reach.root).as_posix()
        else:
            path = folder.holding(name, arrival.digest) or (
                None if self._keep_both else folder.namesake(name)
            )
        return (path, digest) if path and (digest := course.file_hash(path)) else None

    def _is_version(self, arrival: _Arrival, path: str, digest: str) -> bool:
        old = self._readable(path, digest)
        return old is not None and is_version_of(arrival.extract, old)

    def _readable(self, path: str, digest: str) -> Extract | None:
        try:
            return self._reader.extract(path, digest)
        except Rejected as rejection:
            if is_about_the_file(rejection):
                return None
            raise

    def _place(self, draft: Writing, arrivals: list[_Arrival]) -> Answer:
        folder, placed = SourceFolder(draft), []
        for arrival in arrivals:
            if arrival.replaces:
                path, digest = arrival.replaces
                if draft.file_hash(path) != digest:
                    raise Rejected("stale", f"{path} changed while it was being compared.", "Try again.")
                outcome = "unchanged" if digest == arrival.digest else "replaced"
                if outcome == "replaced":
                    folder.put(path, arrival.digest)
            else:
                outcome = "unchanged" if folder.holding(arrival.file.name, arrival.digest) else "added"
                path = folder.keep(arrival.file.name, arrival.digest)
            if not citations.binary_version(path, arrival.digest):
                # A text's version is taken from its bytes, which a draft has only if it is given them.
                draft.edits.keep(self._job.journal.blobs.get(arrival.digest))
            about = {"file": arrival.given, "outcome": outcome, "to_check": _move_on(draft, path, arrival)}
            placed.append(summary(path, arrival.extract) | about)
        return {"sources": placed}


def _citing(course: CourseView, path: str) -> list[tuple[Element, list[Json]]]:
    screens = (each for each in course.referrers(f"file:{path}") if each.path not in course.unreadable)
    return [(each, cites) for each in screens if (cites := objects(each.data.get("cites")))]


def _cited_versions(reading: Reading, path: str) -> dict[str, str]:
    """The hash of each version that is cited, as far as this copy's history has it."""
    cites = (each for _, cites in _citing(reading.course, path) for each in cites)
    wanted = {str(each.get("version")) for each in cites if each.get("source") == path}
    earlier = reading.rows("SELECT before FROM versions WHERE path = ? ORDER BY change DESC", path)
    found, blobs = {}, reading.past.blobs
    for digest in dict.fromkeys((reading.course.file_hash(path), *(row[0] for row in earlier))):
        if wanted and digest and blobs.has(digest):
            version = citations.binary_version(path, digest) or citations.text_version(blobs.get(digest))
            if version in wanted:
                wanted.remove(version)
                found[version] = digest
    return found


def _move_on(draft: Writing, path: str, arrival: _Arrival) -> list[str]:
    """Gives the screens that are left citing another version."""
    current, flagged = citations.version_of(draft, path), []
    for screen, cites in _citing(draft, path):
        moved: list[Json] = []
        for citation in cites:
            version = citation.get("version") if citation.get("source") == path else None
            comparison = arrival.comparisons.get(str(version)) if version != current else None
            pages = _pages_now(comparison, citation.get("page")) if comparison else None
            if pages is None and version not in (None, current):
                flagged.append(screen.id)
            now = [citation] if pages is None else [citations.cite(draft, path, each) for each in pages]
            moved += (each for each in now if each not in moved)
        if moved != cites:
            draft.set_field(screen, "cites", moved)
    return list(dict.fromkeys(flagged))


def _pages_now(comparison: Comparison, page: object) -> Sequence[int | None] | None:
    if isinstance(page, int):
        return comparison.pages_now(page)
    return [None] if comparison.is_same else None
