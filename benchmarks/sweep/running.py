"""Runs jobs on one course through one interface, and times their calls."""

import asyncio
import cProfile
import gc
import os
import pstats
import sys
import tempfile
import time
from collections.abc import Collection
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.programs import AUTHOR
from benchmarks.sweep import outside  # noqa: F401 - It adds its jobs.
from benchmarks.sweep.interfaces import INTERFACES, PERSON, Interface, Send, settings_beside
from benchmarks.sweep.jobs import JOBS
from benchmarks.sweep.shapes import Shape, shapes
from benchmarks.sweep.table import Lap, Place
from syllaba import Caller, Library
from syllaba.journal.scan import FRESH_NS
from syllaba.operations.catalogue import operations

_MANY_FILES = 1000
_OF_A_PERSON = ("undo_as_shown", "translation_approve_shown", "translation_reword", "backup")


def check_coverage() -> None:
    covered = {name for job in JOBS.values() for name in job.operations}
    if odd := covered ^ {name.removeprefix("syllaba_") for name in operations()}:
        raise SystemExit(f"The sweep's jobs and the catalogue differ in: {', '.join(sorted(odd))}.")


def _can_run(job: str) -> bool:
    if (needs := JOBS[job].needs) and not needs[1]():
        print(f"The job {job} is left out, for want of {needs[0]}.", file=sys.stderr)
        return False
    return True


@dataclass
class _Calls:
    """What the interface does not offer goes through the API, untimed."""

    interface: Interface
    send: Send
    aside: Library
    course: Path
    profiled: Collection[str]
    laps: dict[str, Lap] = field(default_factory=dict)
    made: set[str] = field(default_factory=set)
    counts_programs: bool = False
    written_at: float | None = field(default_factory=time.monotonic)
    """When many files may last have been written, if no call has looked at them since they came to rest."""

    async def local(self, name: str, /, **arguments: Any) -> Any:
        return await self._timed(name, arguments, is_local=True)

    async def whole(self, name: str, /, **arguments: Any) -> Any:
        return await self._timed(name, arguments, is_local=False)

    async def untimed(self, name: str, /, **arguments: Any) -> Any:
        return self._aside(name, arguments, PERSON)

    def start_chat(self) -> str:
        return self.aside.open(self.course).mark("Restyle", Caller(AUTHOR, chat="one"))

    def _aside(self, name: str, arguments: dict[str, Any], author: str) -> Any:
        named = {} if name == "create_course" else {"course": self.course.name}
        caller = Caller(author, allow_read=(self.course.parent,))
        return self.aside.run(f"syllaba_{name}", arguments | named, caller, whole=True)

    async def _settle(self) -> None:
        """A call looks again at all that the one before has written, which is not its own job."""
        if not self.interface.keeps_running:
            if self.written_at is None or len(os.listdir(self.course / "screens")) < _MANY_FILES:
                return
            # Each command reads them again, until their times can be trusted.
            await asyncio.sleep(self.written_at + FRESH_NS / 1e9 - time.monotonic())
            self.written_at = None
        await self.send("syllaba_history", {"limit": 1}, AUTHOR)

    async def _timed(self, label: str, arguments: dict[str, Any], *, is_local: bool) -> Any:
        self.made.add(name := label.split()[0])
        operation = operations()[f"syllaba_{name}"]
        author = PERSON if operation.person_only or name in _OF_A_PERSON else AUTHOR
        if not self.interface.offers(operation, author):
            return self._aside(name, arguments, author)
        if is_local:
            await self._settle()
        # The garbage of one call is not the next one's cost.
        gc.collect()
        clock = self.interface.clock_with_programs if self.counts_programs else self.interface.clock
        with cProfile.Profile() if label in self.profiled else nullcontext() as profile:
            start = clock()
            answer = await self.send(operation.name, arguments, author)
            lap = Lap(clock() - start, is_local, self.counts_programs)
        if not (is_local or operation.read_only):
            self.written_at = time.monotonic()
        if profile:
            print(label)
            pstats.Stats(profile).strip_dirs().sort_stats("cumulative").print_stats(45)
        # A browser that closes meanwhile takes all its earlier time off the clock.
        if lap.seconds >= 0:
            self.laps[label] = min(lap, self.laps.get(label, lap))
        return answer


async def sweep(
    scratch: Path, interface: str, shape: Shape, jobs: Collection[str], profiled: Collection[str] = ()
) -> dict[str, Lap]:
    with (
        tempfile.TemporaryDirectory(dir=scratch) as folder,
        settings_beside(course := Path(folder).resolve() / "course"),
        Library(folder) as aside,
    ):
        subject = shape.write(course)
        async with INTERFACES[interface].open(subject.folder) as send:
            calls = _Calls(INTERFACES[interface], send, aside, subject.folder, profiled)
            await calls.whole("history on first use")
            for name in jobs:
                calls.counts_programs = JOBS[name].needs is not None
                await JOBS[name].script(calls, subject)
                if missed := set(JOBS[name].operations) - calls.made:
                    raise RuntimeError(f"The job {name} did not call {missed}.")
        return calls.laps


async def measure(
    scratch: Path,
    interface: str,
    chosen: dict[str, Shape],
    jobs: Collection[str],
    profiled: Collection[str] = (),
) -> dict[Place, Lap]:
    laps, usual = dict[Place, Lap](), gc.get_threshold()
    jobs = list(filter(_can_run, jobs))
    # Garbage is looked for as seldom as in Syllaba's own command and servers.
    gc.set_threshold(100_000)
    try:
        if interface == "api":
            # This process has yet to import and build what the calls need.
            await sweep(scratch, interface, shapes(scratch)["screens-50"], jobs)
        gc.collect()
        gc.freeze()
        for name, shape in chosen.items():
            start = time.monotonic()
            timed = await sweep(scratch, interface, shape, jobs, profiled)
            laps |= {Place(interface, name, call): lap for call, lap in timed.items()}
            print(
                f"{interface}, {name}: {len(timed)} calls, {time.monotonic() - start:.0f} s", file=sys.stderr
            )
    finally:
        gc.unfreeze()
        gc.set_threshold(*usual)
    return laps
