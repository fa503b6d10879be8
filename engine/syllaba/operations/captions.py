"""The cues of a captions file."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from syllaba.course.view import CourseView
from syllaba.errors import Rejected
from syllaba.operations.declare import Answer, Arguments, writes
from syllaba.operations.writing import Writing

Seconds = Annotated[float, Field(ge=0, le=360_000)]
_MOST_PROBLEMS = 20


class CueChange(Arguments):
    cue: int | None = Field(None, ge=1)
    start: Seconds | None = None
    end: Seconds | None = None
    text: str | None = None


class Shift(Arguments):
    path: str = Field(description="A .vtt file in media/.")
    seconds: float = Field(ge=-86400, le=86400, description="Later, or earlier if negative.")
    first: int = Field(1, ge=1, description="The first cue to move.")
    last: int | None = Field(None, ge=1, description="The last cue to move.")


def cues_of(view: CourseView, root: Path, path: str) -> Answer:
    """With their faults, judged against the first recording that they are for."""
    from syllaba.media import captions, listing
    from syllaba.media.captions.checks import rows

    cues = captions.read(view.content(path), path).cues
    blocks = (each.data for each in view.referrers(f"file:{path}") if view.shows(each))
    recording = next((str(each.get("src")) for each in blocks if each.get("captions") == path), "")
    digest = view.file_hash(recording)
    seconds = listing.examined(root / recording, digest)[0].seconds if digest else None
    listed = rows(cues, seconds)
    problems = sum(len(each.get("problems", ())) for each in listed)
    return {"recording": recording or None, "count": len(cues), "problems": problems, "cues": listed}


def attach(draft: Writing, captions: str, recording: str) -> list[str]:
    """Give them to each block that plays the recording without any, and say which those were."""
    from syllaba.media import listing

    ids: list[str] = listing.captions_of(draft, recording).get("uncaptioned", [])
    for id in ids:
        draft.update(draft.get(id), {"captions": captions})
    return ids


def change_cues(
    draft: Writing,
    path: str,
    edits: list[CueChange],
    seconds: float | None,
    first: int = 1,
    last: int | None = None,
) -> Answer:
    from syllaba.media import captions, moving
    from syllaba.media.captions import checks, editing

    if not path.lower().endswith(".vtt"):
        hint = "Only WebVTT captions have cues to edit. `syllaba media convert` makes them of SRT."
        raise Rejected("not-captions", f"{path} is not a .vtt file.", hint)
    is_new = draft.file_hash(path) is None
    if is_new and (any(each.cue for each in edits) or moving.is_taken(draft, path)):
        moving.existing(draft, path)
    earlier = b"WEBVTT" if is_new else draft.content(path)
    found, was = (captions.read(earlier, path) for _ in range(2))
    editing.edit(found, edits)
    if seconds:
        editing.shift(found, seconds, first, last)
    if is_new:
        draft.put_file(path, captions.webvtt(found))
    elif found != was:
        draft.edits.files[path] = draft.edits.keep(captions.webvtt(found, earlier))
    known = {(each.code, was.cues[each.cue - 1].text) for each in checks.problems(was.cues)}
    caused = [
        e.message for e in checks.problems(found.cues) if (e.code, found.cues[e.cue - 1].text) not in known
    ]
    return {"count": len(found.cues), "problems": caused[:_MOST_PROBLEMS]}


@writes("syllaba_shift_captions", destructive=True, whole_course=True, listed=False)
def shift_captions(draft: Writing, request: Shift) -> Answer:
    """Move some cues earlier or later."""
    from syllaba.media import moving

    path = moving.existing(draft, request.path)
    return {"path": path} | change_cues(draft, path, [], request.seconds, request.first, request.last)
