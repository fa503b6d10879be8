"""Looks at the files in media/, renames and credits them, and drops those that nothing uses."""

from typing import Annotated, Literal

from pydantic import Field

from syllaba.course.difference import FILE
from syllaba.errors import Rejected
from syllaba.operations.call import Job, Reading
from syllaba.operations.captions import CueChange, attach, change_cues, cues_of
from syllaba.operations.declare import Answer, Arguments, Paged, job, writes
from syllaba.operations.import_media import Credited
from syllaba.operations.seen import stale
from syllaba.operations.writing import Writing

_MOST_PLACES = 20
_Found = tuple[str, str, Answer, list[Answer]]
"""A file's path, hash and credit, and where it is used."""


class Media(Paged):
    path: str | None = Field(None, description="One file. For captions this gives their cues and faults.")


class EditMedia(Credited):
    path: str = Field(description="A file in media/. Cues can begin a new .vtt file.")
    to: str | None = Field(None, description="A new name; every reference follows.")
    cues: list[CueChange] = Field([], description="Without cue, one is added. Empty text removes one.")
    shift: Annotated[float, Field(ge=-86400, le=86400)] | None = Field(
        None, description="Seconds to add to every cue."
    )
    version: str | None = Field(None, description="As last read; rejects the call if the file has changed.")
    expect: dict[Literal["credit", "licence", "source"], str] = Field({}, description="As last read.")
    captions_for: str | None = Field(None, description="A recording, whose uncaptioned blocks get this file.")


class Prune(Arguments):
    only: list[str] | None = Field(None, description="Drop no others, such as those of a dry run.")
    dry_run: bool = Field(False, description="Say what would go, and write nothing.")


@job("syllaba_media", read_only=True)
def media(job: Job, request: Media) -> Answer:
    """List media/ with each file's kind, size, length, credit and where it is used."""
    from syllaba.media import listing, moving, usage

    def look(reading: Reading) -> tuple[list[_Found], Answer]:
        view = reading.course
        asked = request.path and moving.existing(view, request.path)
        uses = {path: used for path, used in usage.uses(view).items() if view.shows_file(path)}
        found = [
            (
                path,
                view.file_hash(path) or "",
                listing.credit_of(view, path),
                listing.places(view, uses[path]),
            )
            for path in ([asked] if asked else uses)
        ]
        return found, _detail(reading, asked) if asked else {}

    def row(path: str, digest: str, credit: Answer, places: list[Answer]) -> Answer:
        listed = {"uses": len(places), "used_by": places if request.path else places[:_MOST_PLACES]}
        return listing.described(job.root, path, digest) | credit | listed

    found, detail = job.read(look)
    if not request.path:
        return {"media": (row(*each) for each in request.page(found))}
    return row(*found[0]) | detail | ({"cues": request.page(detail["cues"])} if "cues" in detail else {})


def _detail(reading: Reading, path: str) -> Answer:
    from syllaba.media import listing

    if not path.lower().endswith((".vtt", ".srt")):
        return listing.captions_of(reading.course, path)
    # Cues are named by number, so an edit must not go to a file that has changed since.
    reading.showed(path, {FILE: reading.course.file_hash(path)})
    return cues_of(reading.course, reading.root, path)


@writes("syllaba_edit_media", destructive=True, whole_course=True)
def edit_media(draft: Writing, request: EditMedia) -> Answer:
    """Rename or credit a file in media/, or edit its caption cues. Times are in seconds."""
    from syllaba.media import formats, listing, moving

    is_timed = bool(request.cues) or request.shift is not None
    if not (is_timed or request.credited or request.to is not None or request.captions_for):
        hint = "Give to, credit, licence, source, cues, shift or captions_for."
        raise Rejected("invalid-arguments", "There is nothing to change.", hint)
    path = moving.in_folder(request.path) if request.cues else moving.existing(draft, request.path)
    if request.version is not None and request.version != (draft.file_hash(path) or "")[:12]:
        raise Rejected("stale", f"{path} has changed since it was read.", "Read it again, and redo the edit.")
    for name, seen in request.expect.items():
        if (now := listing.credit_of(draft, path).get(name, "")) != seen:
            raise stale(f"The {name} of {path}", {name: now}, "has changed since it was read")
    answer: Answer = {"path": path}
    if is_timed:
        answer |= change_cues(draft, path, request.cues, request.shift)
    if request.captions_for:
        recording = moving.existing(draft, request.captions_for)
        if not path.lower().endswith(".vtt") or formats.kind_of(recording) not in ("audio", "video"):
            hint = "Give a .vtt file as path, and a sound or a video as captions_for."
            raise Rejected("not-captions", f"{path} cannot be the captions of {recording}.", hint)
        answer["attached"] = attach(draft, path, recording)
    if request.credited:
        moving.set_credit(draft, path, request.credited)
    if request.to is not None and (to := moving.new_name(path, request.to)) != path:
        move = moving.Move(draft, path, to, may_approve=not draft.caller.is_agent)
        move.carry_out()
        answer |= {"path": to, "followed": move.followed, "notes": move.notes}
    return answer | {"version": (draft.file_hash(answer["path"]) or "")[:12]}


@job("syllaba_prune_media", destructive=True, whole_course=True, listed=False)
def prune_media(job: Job, request: Prune) -> Answer:
    """Remove the files in media/ that nothing uses, with their credits. Undo brings them back."""
    from syllaba.journal.blobs import TOO_LARGE
    from syllaba.media import credits, usage

    def drop(draft: Writing) -> Answer:
        # Whatever is in a file that cannot be read may be the only use of a picture.
        for path in draft.unreadable:
            draft.check_readable(path)
        present = draft.source.hashes_under(usage.FOLDER)
        unused = [path for path, used in usage.uses(draft).items() if not used]
        going = [path for path in unused if not present[path].startswith(TOO_LARGE)]
        going = going if request.only is None else sorted({*going} & {*request.only})
        draft.edits.files.update(dict.fromkeys(going))
        for beside in filter(credits.is_credit, present):
            owner = beside.removesuffix(credits.SUFFIX)
            if owner in draft.edits.files or (owner not in present and request.only is None):
                draft.edits.files[beside] = None
        sizes = {
            path: job.journal.blobs.file_size(present[path]) or len(draft.source.content(path))
            for path in going
        }
        return {
            "dropped": [{"path": path, "bytes": size} for path, size in sizes.items()],
            "bytes": sum(sizes.values()),
            "dry_run": request.dry_run,
        }

    return job.commit(drop, "remove unused media", dry_run=request.dry_run)
