"""A command from start to exit."""

import json
from collections.abc import AsyncIterator
from pathlib import Path

from benchmarks.courses import rewrite, write_course
from benchmarks.programs import SYLLABA, python_file, run
from benchmarks.results import Result, compared
from benchmarks.timing import Stopwatch


async def whole_command(scratch: Path) -> AsyncIterator[Result]:
    watch = Stopwatch()
    course = write_course(scratch / "course", 500)
    for round in range(16):
        arguments = json.dumps(rewrite(round, round))
        with watch.lap("peer"):
            run(*python_file("peers/typer_program.py"), arguments)
        with watch.lap("tools call"):
            run(SYLLABA, "tools", "call", "syllaba_update", "--args", arguments, folder=course)
        for command in ("undo", "history"):
            with watch.lap(command):
                run(SYLLABA, command, folder=course)
    for command in ("tools call", "undo", "history"):
        work = f"syllaba {command}, 500 screens"
        yield compared(work, watch.median(command), "typer and pydantic", watch.median("peer"), within=1.5)
