"""Checking a whole course, from start to exit."""

import shutil
from collections.abc import AsyncIterator
from pathlib import Path

from benchmarks.courses import write_course
from benchmarks.programs import SYLLABA, python_file, run
from benchmarks.results import Result, compared
from benchmarks.timing import Stopwatch


async def validate(scratch: Path) -> AsyncIterator[Result]:
    watch = Stopwatch()
    course = write_course(scratch / "course", 5000)
    for _ in range(8):
        shutil.rmtree(course / ".syllaba", ignore_errors=True)
        with watch.lap("peer"):
            run(*python_file("peers/validate_program.py"), course)
        for case in ("first use", "journaled"):
            with watch.lap(case):
                run(SYLLABA, "validate", "--strict", course)
    peer = "orjson and pydantic", watch.median("peer")
    yield compared("syllaba validate, 5,000 screens", watch.median("journaled"), *peer, within=2)
    yield compared("The same, also starting the journal", watch.median("first use"), *peer)
