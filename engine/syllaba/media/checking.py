"""The diagnostics that need a look into a media file, which the course's own rules cannot take."""

from collections.abc import Iterator
from pathlib import Path

from syllaba.course import kinds, paths
from syllaba.course.diagnostics import Diagnostic
from syllaba.course.jsontext import Unreadable
from syllaba.course.view import CourseView
from syllaba.errors import Rejected
from syllaba.journal.readiness import Readiness
from syllaba.media import credits

_RECORDED = (".mp4", ".m4v", ".m4a", ".mov", ".webm", ".mkv", ".ogv", ".avi", ".wmv", ".flv", ".mpg", ".mpeg")
_DOUBTFUL = (*_RECORDED, ".wma", ".aif", ".aiff", ".heic", ".heif", ".tif", ".tiff")
"""What may hold something that browsers lack. Other files are not opened."""
_OFFICE = (".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".doc", ".xls", ".ppt", ".rtf")
_DOCUMENTS = (*_OFFICE, ".pdf", ".epub", ".zip", ".tar", ".tgz", ".gz", ".7z", ".rar")


def check(view: CourseView, root: Path) -> Iterator[Diagnostic]:
    for path, digest in view.source.hashes_under("media/").items():
        if path.lower().endswith(_DOUBTFUL):
            yield from _check_playable(view, root, path, digest)
        elif path.lower().endswith(".vtt"):
            yield from _check_length(view, root, path)
        elif credits.is_credit(path) and view.scope is None:
            try:
                credits.read(view.content(path))
            except Unreadable as problem:
                yield Diagnostic.of_file(path, problem)


def check_documents(view: CourseView, root: Path, ready: Readiness) -> Iterator[Diagnostic]:
    """Those that a build would refuse. To find out takes long, so this may raise `Unready`."""
    files = view.source.hashes_under("media/")
    used = [
        (path, element)
        for path in files
        if path.lower().endswith(_DOCUMENTS)
        for element in filter(view.shows, view.referrers(f"file:{path}"))
        if element.root.kind is kinds.SCREEN and view.sections_listing(element.root.id)
    ]
    if not used:
        return
    from syllaba.media.publishing import Published

    present = [each for folder in paths.PUBLISHED for each in view.source.hashes_under(folder).values()]
    published, documents = Published(ready.home, present), {path: files[path] for path, _ in used}
    due = [each for each in documents.items() if published.is_worth_trying(*each, root / each[0])]

    def tried() -> dict[str, Rejected | None]:
        return {path: published.refusal(path, digest, root / path) for path, digest in due}

    refusals = ready.outcome(frozenset(documents.items()), tried) if due else {}
    for path, element in used:
        if refusal := refusals.get(path):
            yield Diagnostic.error(element, refusal.code, refusal.message, refusal.hint, path)


def _check_playable(view: CourseView, root: Path, path: str, digest: str) -> Iterator[Diagnostic]:
    for element in filter(view.shows, view.referrers(f"file:{path}")):
        if element.kind.name != "download":
            from syllaba.media.listing import examined

            facts, problem = examined(root / path, digest)
            if problem and (facts.unplayable or "cut short" in problem):
                fix = f"Run `syllaba media {'convert' if facts.unplayable else 'replace'} {path}`."
                yield Diagnostic.warning(element, "unplayable-media", f"{path}: {problem}", fix, path)


def _check_length(view: CourseView, root: Path, path: str) -> Iterator[Diagnostic]:
    for element in filter(view.shows, view.referrers(f"file:{path}")):
        recording = str(element.data.get("src"))
        if element.data.get("captions") == path and (digest := view.file_hash(recording)):
            from syllaba.course.rules import captions
            from syllaba.media.listing import examined

            if seconds := examined(root / recording, digest)[0].seconds:
                found = captions.check(view, element, path, seconds)
                yield from (each for each in found if each.code == "caption-past-end")
