"""Images, recordings, captions, fonts and documents from outside media/."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from syllaba.errors import Rejected, first_few
from syllaba.operations.call import Job
from syllaba.operations.declare import Answer, Arguments, Words, job
from syllaba.operations.writing import Writing

if TYPE_CHECKING:
    from syllaba.media.arrivals import Arrival

Line = Annotated[str, Field(max_length=500)]


class Credited(Arguments):
    credit: Line | None = Field(None, description="Who made it. Learners see this.")
    licence: Line | None = Field(None, description="Such as CC BY 4.0.")
    source: Line | None = Field(None, description="Its web address.")

    @property
    def credited(self) -> dict[str, str]:
        given = {name: getattr(self, name) for name in Credited.model_fields}
        return {name: " ".join(words.split()) for name, words in given.items() if words is not None}


class ImportMedia(Credited):
    paths: list[str] = Field(
        [], description="Files in the course's folder, or in one that the author allowed."
    )
    prompt: Words | None = Field(None, description="Or generate a picture. The author must approve the cost.")
    replace: str | None = Field(None, description="The file in media/ whose place it takes everywhere.")
    convert: bool = Field(True, description="Convert what browsers cannot play.")
    as_sources: bool = Field(False, description="Keep documents in sources/, unpublished, to write from.")


@job("syllaba_import_media", whole_course=True)
def import_media(job: Job, request: ImportMedia) -> Answer:
    """Copy images, audio, video, captions, fonts or documents into media/ under safe names, as one change.
    The answer has each one's path, to use as a block's src. Equal files share one copy."""
    if bool(request.paths) == bool(request.prompt):
        raise Rejected("invalid-arguments", "It needs either paths or a prompt.", "Give one of them.")
    if request.as_sources:
        from syllaba.operations.sources import AddSources, add_sources

        if request.prompt or request.credited:
            raise Rejected("invalid-arguments", "A source has no prompt or credit.", "Give only its path.")
        return add_sources(
            job, AddSources(paths=request.paths, replace=request.replace, keep_both=not request.replace)
        )
    if request.replace and len(request.paths) > 1:
        raise Rejected("invalid-arguments", "One file replaces one file.", "Give one path.")
    if request.prompt:
        from syllaba.operations.illustrate import Illustrate, illustrate

        asked = {"prompt": request.prompt, "replace": request.replace} | request.credited
        return illustrate(job, Illustrate.model_validate(asked))

    from syllaba.media.arrivals import Arrivals

    if request.replace:
        check_replaceable(job, request.replace, request.paths[0])
    arrivals = Arrivals(job, converts=request.convert)
    return take_in(job, arrivals.take(request.paths), arrivals.held, request.credited, request.replace)


def check_replaceable(job: Job, given: str, by: str) -> str:
    """Before the long work."""
    from syllaba.media.placing import replaceable

    return job.read(lambda reading: replaceable(reading.course, given, by))


def take_in(
    job: Job, arrivals: "list[Arrival]", held: dict[str, bytes], credit: Answer, replaced: str | None
) -> Answer:
    from syllaba.media import placing

    def place(draft: Writing) -> Answer:
        draft.edits.contents.update(held)
        if replaced:
            return placing.replace(draft, replaced, arrivals[0], credit, may_approve=not job.caller.is_agent)
        return placing.add(draft, arrivals, credit)

    names = first_few([each.name for each in arrivals], 3)
    return job.commit(place, f"replace {replaced}" if replaced else f"import {names}")


class ConvertMedia(Arguments):
    path: str = Field(description="A file in media/.")


@job("syllaba_convert_media", whole_course=True, listed=False)
def convert_media(job: Job, request: ConvertMedia) -> Answer:
    """Put a form that browsers show in the place of a file that they do not."""
    from syllaba.media import ffmpeg
    from syllaba.media.arrivals import Arrivals

    path = check_replaceable(job, request.path, request.path)
    arrivals = Arrivals(job)
    (arrival,) = arrivals.take([path])
    if what := arrival.facts.unplayable:
        raise Rejected(
            "unplayable-media", f"{path} has {what}, and only ffmpeg converts that.", ffmpeg.INSTALL
        )
    return take_in(job, [arrival], arrivals.held, {}, path)
