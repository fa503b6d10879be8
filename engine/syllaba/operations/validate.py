"""Checks the whole course."""

from collections.abc import Iterator

from pydantic import Field

from syllaba.course import paths, validation
from syllaba.course.diagnostics import Diagnostic
from syllaba.course.view import CourseView
from syllaba.media.checking import check as check_media
from syllaba.media.checking import check_documents
from syllaba.operations.call import Reading
from syllaba.operations.declare import Answer, Paged, reads


class Validate(Paged):
    strict: bool = Field(False, description="A warning too makes valid false.")
    language: str | None = Field(
        None, min_length=1, description="Also check these translations: fr or fr,ar."
    )


@reads("syllaba_validate")
def validate(reading: Reading, request: Validate) -> Answer:
    """Check the whole course: broken references, unreachable screens, dead ends, unanswerable questions,
    accessibility and unfinished work. Each diagnostic has a place and a fix. Errors stop a build."""
    # First, since it may let go of the lock and have this call start again.
    refused = list(check_documents(reading.course, reading.root, reading.ready))
    found = [*validation.validate(reading.course), *_in_translations(reading.course, request.language)]
    found += _in_comments(reading.course)
    found += refused
    found += check_media(reading.course, reading.root)
    found += _beside_files(reading)
    found = list(validation.shown(reading.course, found))
    found.sort(key=lambda each: each.severity != "error")
    errors = sum(each.severity == "error" for each in found)
    return {
        "valid": not (found if request.strict else errors),
        "errors": errors,
        "warnings": len(found) - errors,
        "diagnostics": (each.to_json() for each in request.page(found)),
    }


def _beside_files(reading: Reading) -> Iterator[Diagnostic]:
    from syllaba.journal.conflict_copies import conflict_copies

    for path in conflict_copies(reading.root) if reading.caller.section is None else ():
        message = (
            "A sync tool has left this copy, which is no part of the course and may hold someone's edits."
        )
        fix = "Carry those over to the real file, and delete the copy."
        yield Diagnostic("conflict-copy", "warning", message, fix, path)


def _in_comments(course: CourseView) -> Iterator[Diagnostic]:
    if course.scope is None and course.source.hashes_under(paths.COMMENTS):
        from syllaba.comments.store import Comments

        comments = Comments(course)
        comments.threads()
        yield from comments.problems()


def _in_translations(course: CourseView, listed: str | None) -> Iterator[Diagnostic]:
    if not (listed or any(path.startswith("translations/") for path in course.source.paths())):
        return
    from syllaba.translation import checking, tags

    languages = []
    if listed and course.document(paths.COURSE_FILE) and paths.COURSE_FILE not in course.unreadable:
        languages = [each for each in tags.asked_for(course, listed) if each != tags.source_language(course)]
    if course.scope is None:
        yield from checking.check_files(course, languages)
    for language in languages:
        yield from checking.check(course, language)
