"""Captions, or a script, from a recording."""

import time
from typing import TYPE_CHECKING, NamedTuple

from pydantic import Field

from syllaba.course import kinds, paths
from syllaba.course.document import Element
from syllaba.course.view import CourseView
from syllaba.errors import Rejected
from syllaba.operations.call import Job, Reading
from syllaba.operations.captions import attach
from syllaba.operations.declare import Answer, Arguments, job
from syllaba.operations.writing import Writing

if TYPE_CHECKING:
    from syllaba.media.speech.alignment import Heard


class Transcribe(Arguments):
    id: str | None = Field(None, description="An audio or video block, or a screen with a recording.")
    path: str | None = Field(None, description="Or a file in media/.")
    language: str | None = Field(None, min_length=1, description="As spoken; by default the course's.")
    model: str | None = Field(None, pattern=r"^openai/whisper-[a-z0-9.-]{1,30}$")
    service: bool = False
    replace: bool = False


class _Subject(NamedTuple):
    key: str | None
    path: str
    version: str


@job("syllaba_transcribe", open_world=True)
def transcribe(job: Job, request: Transcribe) -> Answer:
    """Make WebVTT captions from a recording, or a screen's script from its recording, with local Whisper or
    the author's service. Check names and numbers afterwards."""
    from syllaba.course.takes import fingerprint

    if (request.id is None) == (request.path is None):
        raise Rejected("invalid-arguments", "Give id or path, and not both.", "Name one recording.")
    if request.service and request.model:
        raise Rejected("invalid-arguments", "A service has its own model.", "Give model or service.")
    subject = job.read(lambda reading: _asked_for(reading.course, request))
    with job.alone(f"transcription-{fingerprint(subject.version)}", f"Transcribing {subject.path}"):
        return _transcribe(job, request)


def _asked_for(view: CourseView, request: Transcribe) -> _Subject:
    return _subject(view, view.get(request.id) if request.id else None, request)


def _transcribe(job: Job, request: Transcribe) -> Answer:
    """It looks at the recording afresh, since another job may just have given it its words."""
    from syllaba import extras
    from syllaba.media.speech import hub
    from syllaba.media.speech.hearing import Hearing
    from syllaba.media.speech.shelf import Shelf
    from syllaba.media.speech.whisper import Whisper
    from syllaba.operations.narrating import stored_file
    from syllaba.operations.scenes import AGENT_SECONDS
    from syllaba.translation import tags

    def look(reading: Reading) -> tuple[_Subject, str]:
        view = reading.course
        language = tags.canonical(request.language) if request.language else tags.source_language(view)
        job.claim_stored_files()
        return _asked_for(view, request), language

    def reached(seconds: float, total: float | None) -> None:
        job.progress(int(seconds), int(max(total, seconds)) if total else None, "Listening")

    subject, language = job.read(look)
    if not request.service:
        extras.require("whisper", "Transcribing")
    with stored_file(job, subject.path, subject.version) as file:
        hearing = Hearing(file, subject.path, subject.version, language, Shelf(job.journal.home))
        if request.service:
            windows = hearing.by_service(job.root, job.caller, reached)
        else:
            (whisper := Whisper(request.model)).obtain(hub.Downloads(job.root, job.caller, job.progress))
            windows = hearing.by_whisper(whisper, reached)
        deadline = time.monotonic() + AGENT_SECONDS
        for _ in windows:
            if job.caller.is_agent and time.monotonic() > deadline:
                more = "That much is kept. Call again with the same arguments to go on."
                return {"change": None, "batch": None, "seconds": round(hearing.seconds), "more": more}
    if not hearing.words:
        hint = "If it has some, name its language, or a larger model."
        raise Rejected("no-speech", f"No speech was heard in {subject.path}.", hint)
    answer = job.commit(lambda draft: _put(draft, subject, hearing.words, request), "Transcribe")
    hearing.forget()
    return answer | {"language": language, "seconds": round(hearing.seconds, 1)}


def _captions_path(view: CourseView, path: str, element: Element | None, *, replace: bool) -> str:
    own = element and element.data.get("captions")
    stem = path.rpartition(".")[0] or path
    stem = stem if stem.startswith("media/") else f"media/{stem.rpartition('/')[2]}"
    if isinstance(own, str) and own.lower().endswith(".vtt") and view.referrers(f"file:{own}") == [element]:
        return own
    found, number = f"{stem}.vtt", 1
    while view.file_hash(found) and not (replace and element is None):
        found = f"{stem}-{(number := number + 1)}.vtt"
    return found


def _subject(view: CourseView, element: Element | None, request: Transcribe) -> _Subject:
    """Checked again before the commit, so that captions that were made meanwhile are not lost."""
    if element is None:
        path = paths.inside(request.path or "")
        path = path if view.file_hash(path) or path.startswith("media/") else f"media/{path}"
        has_words = view.file_hash(f"{path.rpartition('.')[0]}.vtt") is not None
    else:
        source, words = ("recording", "narration") if element.kind is kinds.SCREEN else ("src", "captions")
        path = element.data.get(source, "")
        if not (path and isinstance(path, str) and element.kind.is_one_of(("screen", "recording"))):
            hint = "Name an audio or video block, or set the screen's recording."
            raise Rejected("invalid-arguments", f"{element.address!r} has no recording.", hint)
        given = element.data.get(words)
        has_words = bool(given and (words == "narration" or view.file_hash(str(given))))
    if not (view.shows_file(path) and (version := view.file_hash(path))):
        raise Rejected(
            "missing-file",
            f"{path} is not in the course.",
            "Import it with syllaba_import_media or `syllaba media import`.",
        )
    if has_words and not request.replace:
        message = (
            f"{element.address if element else path} has its words already, which someone may have corrected."
        )
        raise Rejected(
            "already-transcribed", message, "To transcribe it anyway, set replace (--replace in a command)."
        )
    return _Subject(element.key if element else None, path, version)


def _put(draft: Writing, subject: _Subject, words: "list[Heard]", request: Transcribe) -> Answer:
    from syllaba.media.captions import Cue, webvtt
    from syllaba.media.speech import subtitles

    element = draft.by_key(subject.key) if subject.key else None
    if (subject.key and not element) or _subject(draft, element, request) != subject:
        message = f"{subject.path} was replaced or removed while it was being transcribed."
        raise Rejected("changed-meanwhile", message, "Ask again, for the recording as it is now.")
    text = " ".join("".join(each.text for each in words).split())
    if element and element.kind is kinds.SCREEN:
        return _put_script(draft, element, text, words, subject.version)
    path = _captions_path(draft, subject.path, element, replace=request.replace)
    cues = [Cue.saying(*each) for each in subtitles.captions(words)]
    draft.put_file(path, webvtt(cues))
    if element:
        draft.update(element, {"captions": path})
    attach(draft, path, subject.path)
    return {"captions": path, "cues": len(cues), "opening": text[:500]}


def _put_script(draft: Writing, screen: Element, text: str, words: "list[Heard]", version: str) -> Answer:
    from syllaba.course import takes
    from syllaba.media.speech.alignment import aligned, letters, spelt_out
    from syllaba.translation import tags

    draft.update(screen, {"narration": text})
    narration = takes.Narration(draft.course, screen, tags.source_language(draft))
    times, _ = aligned(list(map(letters, narration.script.pieces)), spelt_out(words))
    draft.put_file(narration.folder + narration.times_name(version), takes.dump_times(times))
    return {"screen": screen.id, "opening": text[:500]}
