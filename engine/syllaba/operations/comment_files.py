"""A review by a client: a copy of the course goes out, and a file of comments comes back."""

from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field

from syllaba.course import ids, kinds
from syllaba.course.view import CourseView
from syllaba.errors import Rejected
from syllaba.operations.call import Job
from syllaba.operations.declare import Answer, Arguments, job
from syllaba.operations.taking import InLanguages, Taken, take_and_look
from syllaba.operations.writing import Writing

if TYPE_CHECKING:
    from syllaba.comments.returned import Returned


class Export(InLanguages):
    out: str | None = Field(None, min_length=1, description="An .html or .zip file. By default in dist/.")
    with_comments: bool = Field(False, description="Show everyone's comments so far, with their replies.")
    light: bool = Field(False, description="Leave out the largest media, so that the copy fits an email.")
    overwrite: bool = Field(False, description="Replace a file that something else made.")


@job("syllaba_review_export", listed=False, person_only=True, whole_course=True)
def export(job: Job, request: Export) -> Answer:
    """Write a copy of the course that a client opens in a browser, and comments in."""
    from syllaba.comments.briefing import briefing
    from syllaba.delivery import places
    from syllaba.delivery.review_copy import Copying

    if "," in (request.language or ""):
        raise Rejected("bad-language", "A review copy holds one language.", "Export one for each.")
    named = places.destination(job.root, request.out, job.caller) if request.out else None
    if named and (named.is_dir() or named.suffix.lower() not in (".html", ".zip")):
        raise Rejected("bad-path", f"{named.name!r} is not an .html or .zip file.", "Name one.")

    def brief(view: CourseView, taken: Taken) -> Answer:
        return briefing(view, taken.snapshots[0], _identifier(job, view), with_comments=request.with_comments)

    taken, told = take_and_look(job, request, brief)
    (snapshot,) = taken.snapshots
    copying = Copying(snapshot, taken.files, told, job.progress, light=request.light)
    name = "-".join(filter(None, (told["name"], "review", told["language"]))) + copying.suffix
    out = named or places.destination(job.root, f"{places.DIST}/{name}", job.caller)
    notes = copying.write(out, job.journal.home, overwrite=request.overwrite)
    return {
        "out": places.shown(job.root, out),
        "bytes": out.stat().st_size,
        "screens": copying.screens,
        "language": kinds.language_of(snapshot.course.data),
        "comments": len(told["earlier"]),
        "left_out": copying.left_out,
        "notes": [*taken.notes, *notes],
    }


def _identifier(job: Job, view: CourseView) -> str:
    from syllaba.delivery.identity import identify
    from syllaba.translation.tags import source_language

    return identify(view, job.journal.home, [source_language(view)])[0]


class Import(Arguments):
    path: str = Field(min_length=1)
    any_course: bool = Field(False, description="Take it although it names another course.")
    dry_run: bool = False


@job("syllaba_review_import", listed=False, person_only=True, whole_course=True)
def import_file(job: Job, request: Import) -> Answer:
    """Take in a reviewer's file, as one change. What has been answered is neither replaced nor reopened."""
    from syllaba.comments.intake import take_in
    from syllaba.comments.returned import read_returned
    from syllaba.importers.files import source_file
    from syllaba.importers.reach import Reach
    from syllaba.textfile import empty

    with source_file(request.path, Reach(job.root, job.caller)) as path:
        if not path.stat().st_size:
            raise empty(path.name)
        returned = read_returned(path)

    def take(draft: Writing) -> Answer:
        if not request.any_course:
            _check_course(draft, returned, _identifier(job, draft))
        outcomes = take_in(draft, returned)
        counts = {name: len(found) for name, found in outcomes.items()}
        named = {f"{name}_ids": outcomes[name] for name in ("revised", "kept", "unreadable")}
        return {"reviewer": returned.reviewer, **counts, **named, "dry_run": request.dry_run}

    return job.commit(take, f"review import {Path(request.path).name}", dry_run=request.dry_run)


def _check_course(view: CourseView, returned: "Returned", identifier: str) -> None:
    if returned.course != identifier:
        own = str(view.course.data.get("title"))
        other = f"another course, {returned.title[:100]!r}"
        if ids.slug(returned.title) == ids.slug(own) != "":
            other = "a course with this title and another identifier"
        raise Rejected(
            "other-course",
            f"These comments are on {other}.",
            "Import them there. If this is that course, or a copy of it, use --any-course.",
        )
