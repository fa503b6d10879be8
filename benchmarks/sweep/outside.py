"""The jobs that need a browser, a speech model, ffmpeg or a paid service.

Each works on a small screen or file of its own, so that only the course around it varies.
"""

import json
import shutil
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

from benchmarks.courses import screen
from benchmarks.programs import run
from benchmarks.rows.speech import WHISPER, installed_models
from benchmarks.sweep.jobs import Calls, job
from benchmarks.sweep.services import RECORDING, scripted_service
from benchmarks.sweep.shapes import Subject
from syllaba import Rejected, browser, extras, settings
from syllaba.media import ffmpeg

_OWN = "screen-99998"
_SCRIPT = "When the alarm sounds, leave by the nearest exit."
_MODELS = installed_models()
"""Found before the sweep puts the user's settings aside."""


def _has_browser() -> bool:
    try:
        return bool(browser.check("Sweeping"))
    except Rejected:
        return False


def _expect(holds: object, answer: Any) -> None:
    """A job's answer can be ok and still tell of work left undone, which must not be timed."""
    if not holds:
        raise RuntimeError(f"The work was not done: {answer}")


@asynccontextmanager
async def _own_screen(calls: Calls, **fields: Any) -> AsyncIterator[None]:
    """The first of the course."""
    own: dict[str, Any] = screen(99_998) | {"type": "screen"} | fields
    # Another job may have renamed the course's picture.
    own["blocks"] = [each for each in own["blocks"] if each["type"] != "image"]
    await calls.untimed("add", parent="section-0", element=own, before="screen-0")
    yield
    await calls.untimed("remove", id=_OWN)


@contextmanager
def _settings(table: str, **values: object) -> Iterator[None]:
    """Every interface reads them afresh for each call."""
    earlier = settings.file().read_text()
    lines = (f"{name} = {json.dumps(str(value))}\n" for name, value in values.items())
    settings.file().write_text(f"{earlier}[{table}]\n{''.join(lines)}")
    yield
    settings.file().write_text(earlier)


async def _paid(calls: Calls, label: str, **arguments: Any) -> Any:
    try:
        _expect(False, await calls.untimed(label.split()[0], **arguments))
    except Rejected as rejection:
        _expect(rejection.code == "needs-approval", rejection)
        await calls.local("approve", id=rejection.details["approval"]["id"])
    return await calls.local(label, **arguments)


@job("look fit screenshot", needs=("a browser", _has_browser))
async def looking(calls: Calls, subject: Subject) -> None:
    async with _own_screen(calls):
        # The first starts the browser, and the quicker of the two counts.
        for _ in range(2):
            await calls.local("look", id=_OWN)
            for name in ("fit", "screenshot"):
                _expect((answer := await calls.local(name, ids=[_OWN]))["screens"] == 1, answer)
    await calls.local("look at a block of the shape's screen", id="image-0")


@job("test test_matrix", needs=("a browser", _has_browser))
async def testing(calls: Calls, subject: Subject) -> None:
    """The whole course is packaged and loaded, but a learner's way through it is two screens long."""
    ending = {"id": "ending", "when": "enter", "do": [{"complete": True}]}
    last = {"type": "screen", "id": "last", "title": "Last", "events": [ending]}
    await calls.untimed("add", parent="course", element={"type": "section", "id": "end", "title": "End"})
    await calls.untimed("add", parent="end", element=last)
    async with _own_screen(calls, next="last"):
        answer = await calls.whole("test", language="en", format="scorm2004", seconds=3600)
        _expect(answer["passed"], answer)
        answer = await calls.whole("test_matrix", language="en", formats=["cmi5"], widths=[360])
        _expect(answer["passed"], answer)
    await calls.untimed("remove", id="end")


@job("narrate narration_sample transcribe", needs=("the speech models", lambda: _MODELS is not None))
async def speaking(calls: Calls, subject: Subject) -> None:
    with _settings("speech", models=_MODELS, whisper=f"openai/{WHISPER}"):
        async with _own_screen(calls, narration=_SCRIPT):
            for _ in range(2):
                await calls.local("narration_sample")
                _expect((answer := await calls.local("narrate", ids=[_OWN], again=True))["made"], answer)
            _expect((answer := await calls.whole("narrate all", again=True))["made"], answer)
            (spoken,) = (await calls.untimed("narration_status", ids=[_OWN]))["screens"]
            shutil.copy(subject.folder / spoken["audio"], file := subject.folder.with_name("reading.mp3"))
            await calls.untimed("import_media", paths=[str(file)])
            await calls.untimed("update", id=_OWN, set={"recording": "media/reading.mp3"})
            answer = await calls.local("narrate align", action="align", ids=[_OWN], again=True)
            _expect(answer["made"], answer)
            _expect((answer := await calls.local("transcribe", path="media/reading.mp3"))["cues"], answer)


@job(
    "approve narrate narration_sample transcribe illustrate",
    needs=("PyAV", lambda: extras.is_installed("piper")),
)
async def paying(calls: Calls, subject: Subject) -> None:
    await calls.untimed("update", id="course", set={"voices": {"en": {"voice": "service:any"}}})
    await calls.untimed("import_media", paths=[str(shutil.copy(RECORDING, subject.folder.parent))])
    with (
        scripted_service() as service,
        _settings("services", speech=service, transcription=service, images=service),
        # With no Whisper at hand, nothing listens to the service's audio.
        _settings("speech", models=subject.folder.with_name("no-models")),
    ):
        async with _own_screen(calls, narration=_SCRIPT):
            for _ in range(2):
                await _paid(calls, "narration_sample by a service")
                answer = await _paid(calls, "narrate by a service", ids=[_OWN], again=True)
                _expect(not answer["stopped"] and not answer["problems"], answer)
                await _paid(calls, "transcribe by a service", path=RECORDING.name, service=True, replace=True)
                await _paid(calls, "illustrate", prompt="A fire door")
    await calls.untimed("update", id="course", set={"voices": None})


@job("translate_auto", needs=("the llm extra", lambda: extras.is_installed("llm")))
async def asking_a_model(calls: Calls, subject: Subject) -> None:
    with scripted_service() as model:
        async with _own_screen(calls):
            for language in ("de", "es"):
                answer = await calls.local("translate_auto", language=language, models=[model], within=_OWN)
                _expect(answer["imported"] and not answer["untranslated"], answer)


@job("convert_media", needs=("ffmpeg", ffmpeg.is_installed))
async def converting(calls: Calls, subject: Subject) -> None:
    clip = subject.folder / "media/clip.avi"
    run("ffmpeg", "-f", "lavfi", "-i", "testsrc=duration=1:size=160x120", clip)
    async with _own_screen(calls):
        await calls.untimed("add", parent=_OWN, element={"type": "video", "src": "media/clip.avi"})
        # Like any renaming of a file, it searches every translation for the old name.
        await calls.whole("convert_media", path="media/clip.avi")
