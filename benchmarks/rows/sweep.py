"""The short form of `python -m benchmarks.sweep`: Syllaba's own work through the API, on the odd shapes."""

from collections.abc import AsyncIterator
from pathlib import Path

from benchmarks.results import Result
from benchmarks.sweep.jobs import JOBS
from benchmarks.sweep.running import check_coverage, measure
from benchmarks.sweep.shapes import shapes
from benchmarks.sweep.table import findings

_SHAPES = ("screens-50", "screens-500", "blocks-200", "blocks-2000", "text-100kb", "text-1mb", "library-200")


async def sweep(scratch: Path) -> AsyncIterator[Result]:
    check_coverage()
    known = shapes(scratch)
    jobs = [name for name, job in JOBS.items() if job.needs is None]
    laps = await measure(scratch, "api", {name: known[name] for name in _SHAPES}, jobs)
    for result in findings(laps, known, slowest=8):
        yield result
