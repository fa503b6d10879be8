"""How a job that delivers the course gets it: at one moment, in the languages asked for."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from pydantic import Field

from syllaba.course import kinds
from syllaba.errors import Rejected
from syllaba.operations.call import Job, Reading
from syllaba.operations.declare import Arguments

if TYPE_CHECKING:
    from syllaba.course.document import Element
    from syllaba.course.view import CourseView
    from syllaba.delivery.snapshots import JournaledFiles
    from syllaba.render.snapshot import Snapshot

Found = TypeVar("Found")


class InLanguages(Arguments):
    language: str | None = Field(None, min_length=1, description="A tag, or several such as en,fr.")
    fallback: bool = Field(False, description="Use the source for texts that are missing or stale.")


class Taken(NamedTuple):
    snapshots: "list[Snapshot]"
    """One for each language, in the order asked for. They differ only in wording and media."""
    files: "JournaledFiles"
    warnings: int
    notes: Sequence[str] = ()
    """Which texts are shown in the source language."""


def take_course(job: Job, request: InLanguages) -> Taken:
    """Rejects a course with errors and, without the fallback, a language with missing or stale texts."""
    return take_and_look(job, request, lambda *_: None)[0]


def take_and_look(
    job: Job, request: InLanguages, look: "Callable[[CourseView, Taken], Found]"
) -> tuple[Taken, Found]:
    """`take_course`, with what `look` makes of the course at the same moment."""
    from syllaba.delivery import snapshots

    def take(reading: Reading) -> tuple[Taken, Found]:
        files = snapshots.JournaledFiles(job.journal)
        view = reading.course
        snapshot, warnings = snapshots.take(view, files)
        taken = Taken([snapshot], files, len(warnings))
        if request.language:
            taken = _translated(view, taken, request.language, fallback=request.fallback)
        job.claim_stored_files()
        return taken, look(view, taken)

    job.progress(0, None, "Checking the course")
    taken, found = job.read(take)
    return taken._replace(notes=[*taken.notes, *filter(None, map(_unspoken, taken.snapshots))]), found


def _unspoken(snapshot: "Snapshot") -> str | None:
    if not any("narration" in each.data for each in snapshot.screens.values()):
        return None
    from syllaba.render.media import Media
    from syllaba.render.narration import Narrator

    ids, tag = Narrator(snapshot, Media(snapshot.files)).silent(), kinds.language_of(snapshot.course.data)
    titles = [f"“{snapshot.screens[id].data.get('title') or id}”" for id in ids[:5]]
    named = ", ".join([*titles, "…"] if len(ids) > 5 else titles)
    step = f"syllaba_narrate or `syllaba narration generate --language {tag}` makes it."
    return f"These screens have a transcript and no audio: {named} ({tag}). {step}" if ids else None


def _translated(view: "CourseView", taken: Taken, languages: str, *, fallback: bool) -> Taken:
    from syllaba.translation.delivering import in_languages

    (source,) = taken.snapshots
    delivered = in_languages(view, [source.course, *source.screens.values()], languages, fallback=fallback)
    taken.files.add(delivered.made)
    snapshots = [
        source._replace(course=course, screens=dict(zip(source.screens, screens, strict=True)))
        for course, *screens in delivered.roots
    ]
    return taken._replace(snapshots=snapshots, notes=delivered.notes)


def in_language(
    view: "CourseView", roots: "Sequence[Element]", files: "JournaledFiles", language: str | None
) -> "tuple[list[Element], list[str]]":
    """Some documents' roots in one language, to look at, with notes on what is untranslated.

    Call this under the lock.
    """
    if not language:
        return list(roots), []
    if "," in language:
        raise Rejected("bad-language", "A screen is shown in one language at a time.", "Name one.")
    from syllaba.translation.delivering import in_languages

    delivered = in_languages(view, roots, language, fallback=True)
    files.add(delivered.made)
    return delivered.roots[0], delivered.notes
