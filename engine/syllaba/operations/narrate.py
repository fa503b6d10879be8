"""Narration: its audio, its voices and its cues."""

from collections import Counter
from typing import Literal

from pydantic import Field

from syllaba.course import kinds
from syllaba.course.document import Element
from syllaba.course.models.narration import VoiceName
from syllaba.errors import Rejected
from syllaba.operations.call import Job, Reading
from syllaba.operations.declare import Answer, Arguments, Paged, Words, job, reads, writes
from syllaba.operations.writing import Writing

_SAMPLE_CHARACTERS = 300
_SAMPLE = "Welcome to the course. This is how your narration will sound."


class Narrate(Arguments):
    action: Literal["generate", "align", "voices"] = "generate"
    ids: list[str] = Field([], description="Screens or sections; by default all.")
    language: str | None = Field(None, min_length=1)
    again: bool = Field(False, description="Redo even what is current.")


@job("syllaba_narrate", open_world=True)
def narrate(job: Job, request: Narrate) -> Answer:
    """Make audio for screens whose narration script, voice or pronunciation changed; align times the words
    of a person's recording; voices lists voices. Set scripts, voices and cues with syllaba_update."""
    if request.action == "voices":
        return _voices(job, request.language)
    from syllaba.operations.narrating import Narrating

    aligns = request.action == "align"
    # The plan is made within, so that it leaves out whatever another job has just paid for.
    with job.alone("narration", "Narration"):
        return Narrating(job, request.ids, request.language, again=request.again, aligns=aligns).run()


def _voices(job: Job, language: str | None) -> Answer:
    from syllaba import extras
    from syllaba.course import takes
    from syllaba.media import services
    from syllaba.media.speech import voices
    from syllaba.translation import tags

    course = job.read(lambda reading: reading.course.course)
    tag = tags.canonical(language or kinds.language_of(course.data))
    if is_served := (service := services.named("speech", job.caller)) is not None:
        served = [f"The speech service is {service}: write its voices as service:NAME."]
    found: list[Answer]
    if is_served and not extras.is_installed("piper"):
        found, notes = [], [f"Piper's voices need an extra. {extras.install_hint('piper')}"]
    else:
        extras.require("piper", "Narrating with a voice on this machine")
        found, notes = voices.listed(tag)
    chosen = takes.speaker_of(course, tag)
    answer = {"language": tag, "chosen": chosen and chosen.voice, "engine": voices.ENGINE, "voices": found}
    return answer | {"notes": notes + (served if is_served else [])}


class Status(Paged):
    ids: list[str] = Field([], description="Screens or sections; by default all.")
    language: str | None = Field(None, min_length=1, description="A tag, several such as en,fr, or all.")
    silent: bool = Field(False, description="List the screens that have no script too.")


@reads("syllaba_narration_status", listed=False)
def status(reading: Reading, request: Status) -> Answer:
    """List each screen's script, and whether its audio is current, stale, missing or untimed."""
    from syllaba.course import takes
    from syllaba.media.speech import selection
    from syllaba.media.speech.speaker_notes import speaker_notes

    view = reading.course
    screens, languages = selection.screens_in(view, request.ids), selection.languages(view, request.language)
    found = [each for tag in languages for each in selection.standings(view, screens, tag)]
    found = [each for each in found if request.silent or each.state != "silent"]
    speakers = ((tag, takes.speaker_of(view.course, tag)) for tag in languages)

    def row(narration: takes.Narration, state: str) -> Answer:
        screen = narration.screen
        cued = (each for each in screen.walk() if "cue" in each.data)
        return {
            "screen": screen.id,
            "title": screen.data.get("title", ""),
            "language": narration.language,
            "state": state,
            "script": screen.data.get("narration", ""),
            "speaker_notes": speaker_notes(screen) if state == "silent" else "",
            "audio": narration.audio if state in ("current", "untimed") else None,
            "version": (view.file_hash(narration.audio) or "")[:12] or None,
            "is_recorded": narration.recording is not None,
            "cues": [
                {"id": each.id, "word": narration.script.word_at(str(each.data["cue"]))} for each in cued
            ],
        }

    return {
        "voices": {tag: speaker and speaker._asdict() for tag, speaker in speakers},
        "counts": dict(Counter(each.state for each in found)),
        "screens": (row(*each) for each in request.page(found)),
    }


class FromNotes(Arguments):
    ids: list[str] = Field([], description="Screens or sections; by default all.")
    expect: dict[str, str] = Field({}, description="By screen, the script that a dry run gave.")
    dry_run: bool = False


@job("syllaba_narration_from_notes", listed=False)
def from_notes(job: Job, request: FromNotes) -> Answer:
    """Make a slide's speaker notes its script, on the screens that have none. Learners get a script and
    never the notes, so read a dry run first."""
    from syllaba.media.speech import selection
    from syllaba.media.speech.speaker_notes import speaker_notes
    from syllaba.operations.seen import stale
    from syllaba.translation import tags

    def use(draft: Writing) -> Answer:
        screens = selection.screens_in(draft, request.ids)
        standings = selection.standings(draft, screens, tags.source_language(draft))
        silent = [each.screen for each, state in standings if state == "silent"]
        scripts = {each.id: script for each in silent if (script := speaker_notes(each))}
        for id, seen in request.expect.items():
            if scripts.get(id) != seen:
                raise stale(f"The screen {id!r}", {id: scripts.get(id)}, "has changed since it was shown")
        for id, script in scripts.items():
            draft.update(draft.get(id), {"narration": script})
        return {"scripts": [{"screen": id, "script": script} for id, script in scripts.items()]}

    return job.commit(use, "Use speaker notes as scripts", dry_run=request.dry_run)


class Sample(Arguments):
    voice: VoiceName | None = Field(None, description="By default the course's.")
    speaker: str | None = None
    speed: float | None = Field(None, ge=0.5, le=2)
    language: str | None = Field(None, min_length=1)
    text: Words | None = Field(None, max_length=1000, description="By default the start of the first script.")


@job("syllaba_narration_sample", listed=False, open_world=True)
def sample(job: Job, request: Sample) -> Answer:
    """Say a few words in a voice, with the course's pronunciations. The answer's audio is MP3 in base64."""
    import base64

    from syllaba.course import takes
    from syllaba.course.scripts import Script
    from syllaba.media.speech import selection
    from syllaba.media.speech.shelf import Shelf
    from syllaba.operations.narrating import Voices, no_voice
    from syllaba.translation import tags

    def look(reading: Reading) -> tuple[Element, str, str]:
        view = reading.course
        selection.check_sound(view.course)
        tag = tags.canonical(request.language) if request.language else tags.source_language(view)
        found = selection.standings(view, () if request.text else selection.listed_screens(view), tag)
        texts = (each.script.text for each, state in found if state != "untranslated" and each.script.text)
        first = next(texts, _SAMPLE if tags.primary(tag) == "en" else str(view.course.data.get("title")))
        opening = first[:_SAMPLE_CHARACTERS].rpartition(" ")[0] if len(first) > _SAMPLE_CHARACTERS else first
        return view.course, tag, request.text or opening or first[:_SAMPLE_CHARACTERS]

    course, tag, text = job.read(look)
    if (chosen := takes.Speaker(request.voice) if request.voice else takes.speaker_of(course, tag)) is None:
        raise no_voice(tag)
    if (script := Script(text)).is_empty:
        raise Rejected("invalid-arguments", "The text has no words.", "Give some to say.")
    speaker = chosen._replace(**request.model_dump(include={"speaker", "speed"}, exclude_none=True))
    said = script.said(takes.pronunciations_of(course, tag))
    voices = Voices(job, shelf := Shelf(job.journal.home), [(speaker, said, "a sample")])
    audio, _ = voices.speak(speaker, said, lambda: job.progress(0, None, "Speaking"))
    shelf.clear(*voices.parts)
    return {"voice": speaker.voice, "text": script.text, "audio": base64.b64encode(audio).decode()}


class Cue(Arguments):
    id: str = Field(description="A block, layer or event.")
    words: Words | None = Field(None, max_length=200, description="Of the script. It is cued to the first.")
    occurrence: int | None = Field(None, ge=1, description="Which, if they occur several times.")
    at: int | None = Field(None, ge=0, description="In place of words: a character's place in the script.")
    screen: str | None = Field(None, description="The screen that it is expected on.")


@writes("syllaba_narration_cue", listed=False)
def cue(draft: Writing, request: Cue) -> Answer:
    """Cue a block, layer or event to a word of its screen's narration, by marking that in the script."""
    from syllaba.course.scripts import with_cue

    element = draft.get(request.id)
    screen, name = element.root, element.id
    if (
        "cue" not in element.kind.fields
        or screen.kind is not kinds.SCREEN
        or request.screen not in (None, screen.id)
    ):
        message = f"The {element.kind.name} {element.address!r} cannot be cued to this narration."
        raise Rejected("invalid-arguments", message, "Name a block, layer or event of the screen.")
    written = str(screen.data.get("narration", ""))
    draft.update(screen, {"narration": (script := with_cue(written, name, _place(written, request)))})
    trigger = {"when": "cue", "on": None} if element.kind.name == "event" else {}
    draft.update(element, trigger | {"cue": name})
    return {"screen": screen.id, "cue": name, "narration": script}


def _place(written: str, request: Cue) -> int:
    from syllaba.course.scripts import places_of

    if (request.words is None) == (request.at is None):
        raise Rejected("invalid-arguments", "Give words or at, and not both.", "Name the word in one way.")
    places = places_of(written, request.words) if request.words else [request.at or 0]
    if len(places) < (request.occurrence or 1) or (request.occurrence is None and len(places) > 1):
        often = {0: "does not say", 1: "says only once"}.get(len(places), f"says {len(places)} times")
        hint = "Give more of the words, or say which occurrence." if places else "Give words of the script."
        raise Rejected("invalid-arguments", f"The narration {often} {request.words!r}.", hint)
    return places[(request.occurrence or 1) - 1]
