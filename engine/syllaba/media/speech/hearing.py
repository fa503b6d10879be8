"""The words of a recording of any length, from Whisper or from a service, a window at a time."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import orjson

from syllaba import extras
from syllaba.caller import Caller
from syllaba.course.takes import fingerprint
from syllaba.errors import Rejected
from syllaba.media import services
from syllaba.media.speech.alignment import Heard, aligned, letters, spelt_out
from syllaba.media.speech.shelf import Shelf
from syllaba.media.speech.whisper import Whisper, code_of

if TYPE_CHECKING:
    from syllaba.media.speech.sound import Samples

Reached = Callable[[float, float | None], None]
"""Told how many seconds have been heard, and of how many."""
_Ear = Callable[[float, "Samples", Callable[[float], None]], list[Heard]]


class Hearing:
    """Each window's words are shelved, so a job that is run again goes on where it stopped."""

    def __init__(self, file: Path, name: str, version: str, language: str, shelf: Shelf) -> None:
        # Either extra can read a recording, which is all that a service needs.
        if not extras.is_installed("piper"):
            extras.require("whisper", "Listening to a recording")
        from syllaba.media.speech.sound import Recording

        self._recording = Recording(file, name)
        self._name, self._version, self._language, self._shelf = name, version, language, shelf
        self._shelved: list[str] = []
        self.words: list[Heard] = []
        self.seconds = 0.0

    def _shelf_name(self, listener: str, start: float) -> str:
        return f"{fingerprint(self._version, self._language, listener, start)}.heard"

    def _listen(self, listener: str, ear: _Ear, reached: Reached) -> Iterator[None]:
        from syllaba.media.speech.sound import RATE

        for start, samples in self._recording.windows():

            def onward(seconds: float, start: float = start) -> None:
                reached(start + seconds, self._recording.seconds)

            onward(0)
            self._shelved.append(name := self._shelf_name(listener, start))
            if is_new := (kept := self._shelf.get(name)) is None:
                self._shelf.put(name, kept := orjson.dumps(list(map(tuple, ear(start, samples, onward)))))
            self.words += (Heard(text, start + a, start + b) for text, a, b in orjson.loads(kept or b""))
            self.seconds = start + len(samples) / RATE
            if is_new and self.seconds + 1 < (self._recording.seconds or 0):
                yield

    def by_whisper(self, whisper: Whisper, reached: Reached) -> Iterator[None]:
        """It pauses between windows, where the caller may stop."""
        return self._listen(
            whisper.name, lambda _, samples, onward: whisper.hear(samples, self._language, onward), reached
        )

    def by_service(self, root: Path, caller: Caller, reached: Reached) -> Iterator[None]:
        from syllaba.media.speech import sound

        service = services.service("transcription", caller)
        fields = {"response_format": "verbose_json", "timestamp_granularities[]": "word"}
        fields["language"] = code_of(self._language)
        orders = {}
        for start, samples in self._recording.windows():
            reached(0, self._recording.seconds)
            if not self._shelf.path(self._shelf_name(str(service), start)).exists():
                seconds, upload = math.ceil(len(samples) / sound.RATE), f"{self._version} {start}"
                orders[start] = services.Order("/audio/transcriptions", fields, seconds, self._name, upload)
        client = services.Client(root, caller, service, "Transcribing", "seconds", list(orders.values()))

        def ear(start: float, samples: "Samples", onward: Callable[[float], None]) -> list[Heard]:
            answer = client.send(orders[start], lambda: onward(0), ("speech.wav", sound.wav(samples)))
            return sound.tightened(_punctuated(answer, service), samples)

        return self._listen(str(service), ear, reached)

    def forget(self) -> None:
        self._shelf.clear(*self._shelved)


def _punctuated(answer: bytes, service: services.Service) -> list[Heard]:
    """OpenAI gives the words bare, and the punctuation only in the whole text."""
    from syllaba.course.scripts import Script

    try:
        given = orjson.loads(answer)
        script = Script(given["text"])
        bare = [Heard(str(each["word"]), float(each["start"]), float(each["end"])) for each in given["words"]]
    except (ValueError, KeyError, TypeError):
        hint = "Name a model that answers in verbose_json with word timestamps."
        raise Rejected("service-error", f"{service} gave no times for the words.", hint) from None
    texts = script.pieces
    times, _ = aligned(list(map(letters, texts)), spelt_out(bare))
    return [
        Heard(text if at else f" {text}", *time)
        for at, (text, time) in enumerate(zip(texts, times, strict=True))
    ]
