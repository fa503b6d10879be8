"""The course as learners get it."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from syllaba.course import kinds
from syllaba.errors import Rejected
from syllaba.operations.call import Job
from syllaba.operations.declare import Answer, job
from syllaba.operations.taking import InLanguages, Taken, take_course


class Build(InLanguages):
    format: Literal["web", "scorm12", "scorm2004", "cmi5", "pdf"] = "web"
    out: str | None = Field(None, min_length=1, description="Within dist/: a folder for web, else a file.")
    answers: bool = Field(False, description="For pdf: show the right answers.")


@job("syllaba_build", whole_course=True)
def build(job: Job, request: Build) -> Answer:
    """Build the course as a static site, a zip for a learning platform (SCORM, cmi5) or a PDF handout.
    A course with errors is not built, and the last build then stays."""
    from syllaba.delivery import places
    from syllaba.journal.lock import Lock
    from syllaba.render.language import label_notes

    _check_options(request)
    taken = take_course(job, request)
    one_at_a_time = Lock(job.journal.home / "building")
    one_at_a_time.acquire("another build", patience=120)
    try:
        out = places.destination(
            job.root, request.out or f"{places.DIST}/{_usual_name(request, taken)}", job.caller
        )
        built = _write(job, request, taken, out)
    except OSError as error:
        message = f"The build could not be written: {error.strerror or error}."
        hint = "Check that the folder can be written and the disk has room, and build again."
        raise Rejected("build-failed", message, hint) from None
    finally:
        one_at_a_time.release()
    if "page" in built:
        built["page"] = places.shown(job.root, out / built["page"])
    labels = (note for each in taken.snapshots for note in label_notes(each.course.data))
    return built | {
        "format": request.format,
        "out": places.shown(job.root, out),
        "languages": _languages(taken),
        "warnings": taken.warnings,
        "notes": list(dict.fromkeys([*taken.notes, *taken.files.notes(), *labels, *built.get("notes", ())])),
    }


def _check_options(request: Build) -> None:
    if request.format != "pdf":
        if request.answers:
            raise Rejected("invalid-arguments", "Only a PDF can show the answers.", "Build the format pdf.")
        return
    if "," in (request.language or "").strip(", "):
        raise Rejected("bad-language", "A PDF holds one language.", "Build one for each.")
    from syllaba import browser

    browser.check("Building a PDF")


def _languages(taken: Taken) -> list[str]:
    return [kinds.language_of(each.course.data) for each in taken.snapshots]


def _usual_name(request: Build, taken: Taken) -> str:
    if request.format == "web":
        return "web"
    stem: list[str] = ["handout" if request.format == "pdf" else request.format]
    stem += ["answers"] * request.answers + (_languages(taken) if request.language else [])
    return "-".join(stem)[:100] + (".pdf" if request.format == "pdf" else ".zip")


def _write(job: Job, request: Build, taken: Taken, out: Path) -> Answer:
    if request.format == "web":
        from syllaba.delivery.web import build_site

        return build_site(taken.snapshots, taken.files, out, job.progress)
    from syllaba.delivery.places import check_file, is_handout

    is_named = bool(request.out) and job.caller.may_write(out)
    if request.format == "pdf":
        from syllaba.delivery.handout import write_handout

        check_file(out, ".pdf", may_replace=lambda: is_named or is_handout(out))
        return write_handout(taken.snapshots[0], out, job.progress, answers=request.answers)
    from syllaba.delivery.archive import is_package
    from syllaba.delivery.packages import write_package

    check_file(out, ".zip", may_replace=lambda: is_named or is_package(out))
    identifier, notes = identifier_of(job, taken)
    built = write_package(taken.snapshots, taken.files, request.format, out, identifier, job.progress)
    return built | {"identifier": identifier, "notes": notes}


def identifier_of(job: Job, taken: Taken) -> tuple[str, list[str]]:
    """A package's identifier, and notes on it."""
    from syllaba.delivery.identity import identify

    return job.read(lambda reading: identify(reading.course, job.journal.home, _languages(taken)))
