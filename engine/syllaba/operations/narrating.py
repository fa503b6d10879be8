"""The job that brings narration up to date: it plans under the lock, works outside it, and commits once."""

import hashlib
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from syllaba import extras, limits
from syllaba.course import takes
from syllaba.course.takes import Narration, Speaker, Times
from syllaba.errors import Rejected
from syllaba.journal.blobs import TOO_LARGE
from syllaba.media import services
from syllaba.media.speech import hub, remote, selection, voices
from syllaba.media.speech.alignment import aligned, letters, spelt_out
from syllaba.media.speech.hearing import Hearing
from syllaba.media.speech.shelf import Shelf
from syllaba.media.speech.whisper import Whisper
from syllaba.operations.call import Call, Job, Reading
from syllaba.operations.declare import Answer
from syllaba.operations.scenes import AGENT_SECONDS
from syllaba.operations.writing import Writing

Speak = Callable[[Sequence[str], Callable[[], None]], tuple[bytes, Times | None]]

_ALIKE_ENOUGH = 0.5
"""Two unrelated English texts of one length share about a third of their letters."""
_OF_ONE_SCREEN = ("unreadable-file", "no-sound", "not-the-script", "limit")
_EARLIER = "SELECT path, coalesce(after, before) FROM versions WHERE path >= ? AND path < ? ORDER BY change"


@contextmanager
def stored_file(job: Job, name: str, digest: str) -> Iterator[Path]:
    """That very version of a file, whatever happens to the course meanwhile. The job holds a claim."""
    if digest.startswith(TOO_LARGE):
        message = f"{name} is larger than the limit of {limits.MEDIA_BYTES >> 30} GB."
        raise Rejected("limit", message, "Make it smaller, or split it.")
    if job.journal.blobs.file_size(digest):
        yield Path(job.journal.blobs.file(digest))
        return
    with tempfile.TemporaryDirectory() as scratch:
        with job.journal.holding_lock("reading a recording"):
            (file := Path(scratch, "recording")).write_bytes(job.journal.blobs.get(digest))
        yield file


def no_voice(language: str) -> Rejected:
    hint = (
        f"Choose one from `syllaba narration voices --language {language}` (syllaba_narrate with the action"
        f' voices), and add it to the course\'s voices: {{"{language}": {{"voice": "NAME"}}}}.'
    )
    return Rejected("no-voice", f"No voice is chosen for {language}.", hint)


def _takes_for(reading: Reading, narrations: Sequence[Narration]) -> Iterator[tuple[str, str | None]]:
    """The files, earlier and then present, of any screen that has ever had these words or this recording."""
    view = reading.course
    names = {
        each.times_name(view.file_hash(each.recording) or "") if each.recording else each.audio_name
        for each in narrations
    }
    earlier = reading.rows(_EARLIER, takes.FOLDER, takes.FOLDER[:-1] + "0")
    files = [*earlier, *view.source.hashes_under(takes.FOLDER).items()]
    places = [path.rpartition("/") for path, _ in files]
    folders = {folder for folder, _, name in places if name in names}
    return (file for file, (folder, _, _) in zip(files, places, strict=True) if folder in folders)


def _title(narration: Narration) -> str:
    return f"“{narration.screen.data.get('title') or narration.screen.id}”"


def _not_the_script(narration: Narration, heard: str) -> Rejected:
    found = f"It was heard as: {heard[:200]!r}." if heard else "No words were heard in it."
    message = f"{narration.recording or 'The audio'} does not seem to say the script of {_title(narration)}."
    hint = "Correct the script or the recording" if narration.recording else "Listen to it. Try another voice"
    return Rejected("not-the-script", f"{message} {found}", f"{hint}, or use a larger model.")


class Voices:
    """Whatever must be installed, downloaded or approved is settled before any work."""

    def __init__(self, job: Job, shelf: Shelf, wanted: Sequence[tuple[Speaker, Sequence[str], str]]) -> None:
        self._shelf, self._files = shelf, dict[str, Path]()
        self._loaded: tuple[Speaker, Speak] | None = None
        for name in dict.fromkeys(each.voice for each, _, _ in wanted if not each.is_service):
            extras.require("piper", "Narrating with a voice on this machine")
            self._files[name] = voices.obtained(name, hub.Downloads(job.root, job.caller, job.progress))
        served = (remote.orders_for(said, each, label) for each, said, label in wanted if each.is_service)
        if orders := [order for each in served for order in each]:
            service, unpaid = services.service("speech", job.caller), remote.unpaid(orders, shelf)
            self._client = services.Client(job.root, job.caller, service, "Narrating", "characters", unpaid)
        self.parts = list(map(remote.shelf_name, orders))

    def speak(
        self, speaker: Speaker, said: Sequence[str], working: Callable[[], None]
    ) -> tuple[bytes, Times | None]:
        if speaker.is_service:
            return remote.speak(
                remote.orders_for(said, speaker, ""), self._client, self._shelf, working
            ), None
        if self._loaded is None or self._loaded[0] != speaker:
            from syllaba.media.speech.piper import Piper

            self._loaded = speaker, Piper(self._files[speaker.voice], speaker).speak
        return self._loaded[1](said, working)


class Narrating:
    def __init__(
        self, job: Job, ids: Sequence[str], language: str | None, *, again: bool, aligns: bool
    ) -> None:
        self._job, self._ids, self._again, self._aligns = job, ids, again, aligns
        self._todo: list[Narration] = []
        self._stored: dict[str, str] = {}
        """The hash of each take's file that is at hand, by its name, and of each recording, by its path."""
        self._fresh: set[str] = set()
        self._problems: list[Answer] = []
        job.progress(0, None, "Reading the scripts")
        job.under_lock(lambda call: self._plan(call, language))
        self._shelf, self._whisper = Shelf(job.journal.home), Whisper()

    def _plan(self, call: Call, language: str | None) -> None:
        reading, journal = Reading(call), call.journal
        view = reading.course
        selection.check_sound(view.course)
        screens = selection.screens_in(view, self._ids)
        self._keys, self._languages = [each.key for each in screens], selection.languages(view, language)
        found = [each for tag in self._languages for each in selection.standings(view, screens, tag)]
        wanted = (
            {"untimed"}
            | (set() if self._aligns else {"missing", "stale"})
            | ({"current"} if self._again else set())
        )
        self._todo = [each for each, state in found if state in wanted and not each.script.is_empty]
        for path, digest in _takes_for(reading, [each for each, state in found if state != "silent"]):
            if digest and takes.is_take(path) and journal.blobs.has(digest):
                self._stored[path.rpartition("/")[2]] = digest
        for each in self._todo:
            selection.check_sound(each.screen)
            if each.recording and (digest := view.file_hash(each.recording)):
                self._stored[each.recording] = digest
            name = each.times_name(view.file_hash(each.audio) or "")
            # The times are there, and damaged.
            if view.file_hash(each.folder + name) and each.state(view) == "untimed":
                self._stored.pop(name, None)
        self._job.claim_stored_files()

    def _audio_hash(self, narration: Narration) -> str | None:
        return self._stored.get(narration.recording or narration.audio_name)

    def _is_timed(self, narration: Narration) -> bool:
        name = narration.times_name(self._audio_hash(narration) or "")
        return name in self._stored or self._shelf.path(name).exists()

    def _needs_voice(self, narration: Narration) -> bool:
        if self._aligns or narration.recording or narration.audio_name in self._fresh:
            return False
        is_damaged = narration.comes_timed and not self._is_timed(narration)
        return self._again or is_damaged or not self._audio_hash(narration)

    def _needs_ear(self, narration: Narration) -> bool:
        is_wanted = (self._again and self._aligns) or not self._is_timed(narration)
        return bool(self._audio_hash(narration)) and is_wanted

    def run(self) -> Answer:
        job = self._job
        for name in {each.audio_name for each in self._todo if self._shelf.path(each.audio_name).exists()}:
            self._stored[name] = job.store_file(self._shelf.path(name))
        unspoken = list(filter(self._needs_voice, self._todo))
        for each in (each for each in unspoken if each.speaker is None):
            raise no_voice(each.language)
        speakers = Voices(job, self._shelf, [(e.speaker, e.said, _title(e)) for e in unspoken if e.speaker])
        if self._aligns and any(map(self._needs_ear, self._todo)):
            self._whisper.obtain(hub.Downloads(job.root, job.caller, job.progress))
        stopped, done, deadline = None, 0, time.monotonic() + AGENT_SECONDS
        try:
            for narration in self._todo:
                if self._fresh and job.caller.is_agent and time.monotonic() > deadline:
                    break
                try:
                    self._work_on(narration, speakers, done)
                except Rejected as rejection:
                    if rejection.code not in _OF_ONE_SCREEN:
                        raise
                    self._problems.append({"screen": narration.screen.id} | rejection.answer()["error"])
                done += 1
        except KeyboardInterrupt:
            stopped = Rejected("cancelled", "It was interrupted.", "Run it again for the rest.")
        except Rejected as rejection:
            stopped = rejection
        if stopped and not self._fresh:
            raise stopped
        answer = job.commit(self._put, "Time the narration" if self._aligns else "Narrate")
        self._shelf.clear(*answer.pop("placed"), *([] if stopped or self._todo[done:] else speakers.parts))
        if left := [each.screen.id for each in self._todo[done:]]:
            answer |= {"left": left, "more": "Ask again for the screens that are left."}
        return answer | {"problems": self._problems, "stopped": stopped and stopped.answer()["error"]}

    def _work_on(self, narration: Narration, speakers: Voices, done: int) -> None:
        def working(*_: object) -> None:
            self._job.progress(done, len(self._todo), f"Narrating {_title(narration)}")

        working()
        if self._needs_voice(narration) and narration.speaker:
            audio, times = speakers.speak(narration.speaker, narration.said, working)
            if times is not None:
                self._shelf.put(
                    narration.times_name(hashlib.sha256(audio).hexdigest()), takes.dump_times(times)
                )
            self._shelf.put(name := narration.audio_name, audio)
            self._stored[name] = self._job.store_file(self._shelf.path(name))
            self._fresh.add(name)
        if self._needs_ear(narration) and self._whisper.needs_no_download:
            self._time(narration, working)

    def _time(self, narration: Narration, working: Callable[..., None]) -> None:
        job, digest = self._job, self._audio_hash(narration) or ""
        self._whisper.obtain(hub.Downloads(job.root, job.caller, job.progress))
        with stored_file(job, narration.audio, digest) as file:
            hearing = Hearing(file, narration.audio, digest, narration.language, self._shelf)
            for _ in hearing.by_whisper(self._whisper, working):
                pass
        hearing.forget()
        sounds = spelt_out(hearing.words)
        # Whisper may write a respelt word as it is spelt, or as it is said.
        spellings = (narration.script.pieces, narration.said)
        times, likeness = max(
            (aligned(list(map(letters, each)), sounds) for each in spellings), key=lambda each: each[1]
        )
        if likeness < _ALIKE_ENOUGH:
            raise _not_the_script(narration, "".join(each.text for each in hearing.words).strip())
        self._shelf.put(name := narration.times_name(digest), takes.dump_times(times))
        self._fresh.add(name)

    def _put(self, draft: Writing) -> Answer:
        """By the scripts as they are now. Audio for one that was edited meanwhile stays on the shelf."""
        screens = [each for each in map(draft.by_key, self._keys) if each and draft.shows(each)]
        told: dict[str, list[Answer]] = {"made": [], "reused": [], "unfinished": []}
        placed, kept = [], set[str]()
        # A file that cannot be read may hold a script, and a screen may have been added meanwhile.
        sees_all = not (self._ids or draft.unreadable) and len(screens) == len(
            selection.screens_in(draft, ())
        )
        for language in self._languages:
            for narration, state in selection.standings(draft, screens, language):
                files = [] if state in ("silent", "untranslated") else self._place(draft, narration)
                placed += (names := [path.rpartition("/")[2] for path in files if path in draft.edits.files])
                is_whole = len(files) == (1 if narration.recording else 2) or narration.script.is_empty
                kept.update(files if files or is_whole else draft.source.hashes_under(narration.folder))
                self._drop(draft, narration.folder, kept)
                row = {"screen": narration.screen.id, "language": language}
                if names:
                    told["made" if self._fresh.intersection(names) else "reused"].append(row)
                if not is_whole:
                    told["unfinished"].append(row | {"state": "untimed" if files else state})
            if sees_all:
                self._drop(draft, takes.folder_of(language), kept)
        # If the course's own tag has changed, its audio has only now been placed under the new one.
        known = selection.languages(draft, "all")
        if sees_all and known[0] in self._languages and not self._aligns:
            spoken = tuple(map(takes.folder_of, known))
            present = draft.source.hashes_under(takes.FOLDER)
            self._drop(draft, takes.FOLDER, {path for path in present if path.startswith(spoken)})
        return told | {"placed": placed}

    def _place(self, draft: Writing, narration: Narration) -> list[str]:
        """Gives the files that its folder is to hold."""
        audio = narration.audio
        if not narration.recording:
            is_needed = narration.audio_name in self._fresh or not draft.file_hash(audio)
            if is_needed and (digest := self._stored.get(narration.audio_name)):
                draft.put_stored(audio, digest)
        if (digest := draft.file_hash(audio)) is None:
            return []
        times = narration.folder + (name := narration.times_name(digest))
        if content := self._shelf.get(name):
            draft.put_file(times, content)
        elif name in self._stored and not draft.file_hash(times):
            draft.put_stored(times, self._stored[name])
        return [path for path in (audio, times) if path != narration.recording and draft.file_hash(path)]

    def _drop(self, draft: Writing, folder: str, kept: set[str]) -> None:
        """A caller who is limited to a section may remove no file."""
        for path in draft.source.hashes_under(folder) if draft.scope is None else ():
            if takes.is_take(path) and path not in kept and not draft.referrers(f"file:{path}"):
                draft.put_stored(path, None)
