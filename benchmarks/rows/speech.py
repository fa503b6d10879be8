"""Narration and transcription as whole commands, beside a whole process of each engine alone."""

import json
import os
import shutil
from collections.abc import AsyncIterator
from pathlib import Path

from benchmarks.courses import write_course
from benchmarks.programs import SYLLABA, megabytes_in, python_file, run, weighed
from benchmarks.results import Result, compared, peak_memory
from benchmarks.timing import Stopwatch
from syllaba import extras
from syllaba.media.speech import hub, mp3

_VOICE, WHISPER = "en_US-ljspeech-medium.onnx", "whisper-tiny"
_BARE = python_file("bare_speech.py")
_NO_MODELS = "the models are not installed: see .ci/install-speech"
_SCRIPT = (
    "This is part {}. When the alarm sounds, stop what you are doing and leave by the nearest exit. Do not"
    " go back for your bag, and never take the lift. Close each door behind you, since that holds back the"
    " smoke. Outside, walk to the assembly point, and wait there until the warden has called your name."
)


def installed_models() -> Path | None:
    if not (extras.is_installed("piper") and extras.is_installed("whisper")):
        return None
    folder = Path(os.environ.get("SYLLABA_TEST_MODELS") or hub.folder())
    return folder if (folder / _VOICE).exists() and (folder / WHISPER).exists() else None


def _scripted(folder: Path, screens: int) -> Path:
    course = write_course(folder, screens)
    for at, file in enumerate(sorted(course.glob("screens/*.json")), 1):
        file.write_text(json.dumps(json.loads(file.read_bytes()) | {"narration": _SCRIPT.format(at)}))
    run(SYLLABA, "validate", folder=course)
    return course


def _narrate(course: Path, models: Path, screens: int) -> None:
    variables = {"SYLLABA_MODELS": str(models), "SYLLABA_AUTHOR": "human:author"}
    answer = run(SYLLABA, "narration", "generate", "--json", folder=course, **variables)
    if len(json.loads(answer)["made"]) != screens:
        raise RuntimeError("Some screens were not narrated.")


async def narration(scratch: Path, screens: int = 16) -> AsyncIterator[Result]:
    """Piper alone writes WAV, and gives no word times."""
    if (models := installed_models()) is None:
        yield Result("narration", "", _NO_MODELS)
        return
    watch = Stopwatch()
    for size in (1, screens, screens):
        course = _scripted(scratch / "course", size)
        (scripts := scratch / "scripts.txt").write_text("\n".join(map(_SCRIPT.format, range(1, size + 1))))
        with watch.lap("ours"):
            _narrate(course, models, size)
        with watch.lap("bare"):
            run(*_BARE, "piper", models / _VOICE, scripts, scratch)
        shutil.rmtree(course)
    yield compared(
        f"narrate {screens} screens", watch.median("ours"), "Piper", watch.median("bare"), within=1.1
    )


async def transcription(scratch: Path, repeats: int = 6) -> AsyncIterator[Result]:
    """With the smallest Whisper, beside which Syllaba's share is largest."""
    if (models := installed_models()) is None:
        yield Result("transcription", "", _NO_MODELS)
        return
    course, watch, report = _scripted(scratch / "course", 3), Stopwatch(), scratch / "memory"
    _narrate(course, models, 3)
    takes = [each.read_bytes() for each in sorted(course.glob("media/narration/**/*.mp3"))]
    asked = json.dumps({"path": "media/talk.mp3", "model": f"openai/{WHISPER}", "replace": True})
    command = weighed(report, SYLLABA, "tools", "call", "syllaba_transcribe", "--args", asked)
    for pieces in (takes[:1], takes * repeats):
        (recording := course / "media/talk.mp3").write_bytes(mp3.joined(pieces))
        run(SYLLABA, "validate", folder=course)
        with watch.lap("bare"):
            run(*weighed(report, *_BARE, "whisper", models / WHISPER, recording))
        with watch.lap("ours"):
            answer = run(*command, folder=course, SYLLABA_MODELS=str(models), SYLLABA_AUTHOR="human:author")
    work = f"transcribe {json.loads(answer)['seconds']:.0f} s"
    yield compared(work, watch.median("ours"), "faster-whisper", watch.median("bare"), within=1.1)
    yield peak_memory(work, megabytes_in(report), under=1000)
