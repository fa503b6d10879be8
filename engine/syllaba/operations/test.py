"""A package, played in a strict platform."""

import math
import time
from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import Field

from syllaba.errors import Rejected
from syllaba.operations.call import Job
from syllaba.operations.declare import Answer, job
from syllaba.operations.taking import InLanguages, take_course

Format = Literal["scorm12", "scorm2004", "cmi5"]
FORMATS = get_args(Format)
Width = Annotated[int, Field(ge=320, le=3840)]
WIDTH = 1280


class Trial(InLanguages):
    format: Format = "scorm12"
    width: Width = WIDTH
    # Many clients give up on a tool after a minute, and would then learn nothing.
    seconds: int = Field(45, ge=1, le=86_400)


class Trials(InLanguages):
    formats: list[Format] = []
    widths: list[Width] = Field([], max_length=12)
    package: str | None = Field(None, min_length=1, description="A zip that was built from this course.")


@job("syllaba_test", read_only=True, whole_course=True)
def test(job: Job, request: Trial) -> Answer:
    """Package the course and play it in a strict local platform: learners who pass, fail, and leave and
    return, and free objects' own tests. Gives what the platform recorded, and each problem."""
    from syllaba.trial.report import brief

    return brief(_play(job, request, [request.format], [request.width], request.seconds))


@job("syllaba_test_matrix", read_only=True, whole_course=True, listed=False)
def test_matrix(job: Job, request: Trials) -> Answer:
    """As syllaba_test, for several formats and widths or for an existing zip, and with every interaction.
    By default it plays all three formats at 1280 pixels."""
    formats = list(dict.fromkeys(request.formats or FORMATS))
    return _play(
        job, request, _given(job, request) or formats, list(dict.fromkeys(request.widths or [WIDTH]))
    )


def _play(
    job: Job, request: InLanguages, packages: Path | list[str], widths: list[int], seconds: float = math.inf
) -> Answer:
    deadline = time.monotonic() + seconds
    from syllaba import browser

    # Without the extra, the next import would fail with no word on how to install it.
    browser.check("Testing a course")
    from syllaba.trial.matrix import play_matrix

    taken = take_course(job, request)
    answer = play_matrix(taken.snapshots, taken.files, packages, widths, job.progress, deadline)
    return answer | {"notes": [*taken.notes, *answer["notes"]]}


def _given(job: Job, request: Trials) -> Path | None:
    if request.package is None:
        return None
    if request.formats:
        raise Rejected(
            "invalid-arguments", "A package has its own format.", "Give a package or formats, not both."
        )
    from syllaba.importers.reach import Reach
    from syllaba.journal.names import from_home

    path = job.root / from_home(request.package)
    if job.caller.is_agent and not (
        request.package.isprintable() and Reach(job.root, job.caller).allows(path)
    ):
        message = f"{request.package!r} is outside the course."
        raise Rejected("path-outside-course", message, "Give a zip within it, such as one in dist/.")
    if not path.is_file():
        hint = "Give a zip that `syllaba build` wrote, or leave it out to test the course as it is now."
        raise Rejected("missing-file", f"{request.package} is not a file.", hint)
    return path
