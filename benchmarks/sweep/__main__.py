import argparse
import asyncio
import tempfile
from pathlib import Path

from benchmarks.results import HEADER
from benchmarks.sweep.interfaces import INTERFACES
from benchmarks.sweep.jobs import JOBS
from benchmarks.sweep.running import check_coverage, measure
from benchmarks.sweep.shapes import shapes
from benchmarks.sweep.table import Lap, Place, findings


async def _measure(options: argparse.Namespace, scratch: Path) -> None:
    check_coverage()
    known, laps = shapes(options.keep or scratch), dict[Place, Lap]()
    wanted = set(options.only or JOBS)
    jobs = [name for name, job in JOBS.items() if name in wanted or wanted & {*job.operations} - {*JOBS}]
    for interface in options.interface or INTERFACES:
        usual = list(known) if interface == "api" or options.everything else ["screens-500"]
        chosen = {name: known[name] for name in options.shape or usual}
        laps |= await measure(scratch, interface, chosen, jobs, options.profile)
    if options.save:
        options.save.write_text("".join(f"{', '.join(at)}, {lap.seconds:.4f}\n" for at, lap in laps.items()))
    print(HEADER, *findings(laps, known, options.slowest), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.sweep",
        description="Time every operation, and print the slowest calls and those that outgrow their job. "
        "Times are CPU time on Linux; elsewhere the two servers are timed by the clock. "
        "A job whose browser, ffmpeg or speech models (SYLLABA_TEST_MODELS) are missing is left out.",
    )
    parser.add_argument("only", nargs="*", help=f"operations, or any of the jobs {', '.join(JOBS)}")
    parser.add_argument("--interface", nargs="+", choices=INTERFACES)
    parser.add_argument("--shape", nargs="+", choices=shapes(Path()))
    parser.add_argument("--everything", action="store_true", help="every shape through every interface")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the long history between runs")
    parser.add_argument("--slowest", type=int, default=12, help="how many to list for each interface")
    parser.add_argument("--profile", nargs="+", default=[], metavar="CALL", help="as the table names it")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write every call's seconds as CSV")
    options = parser.parse_args()
    names = {*JOBS, *(name for job in JOBS.values() for name in job.operations)}
    if unknown := set(options.only) - names:
        parser.error(f"no job has {', '.join(unknown)}")
    with tempfile.TemporaryDirectory(prefix="syllaba-sweep-") as scratch:
        asyncio.run(_measure(options, Path(scratch)))


if __name__ == "__main__":
    main()
