"""The sweep's findings: the slowest calls, and those that grow faster than their job."""

from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.results import Result, compared
from benchmarks.sweep.shapes import Shape

_LEEWAY = 1.6
_NOISE, _COARSE_NOISE = 0.01, 0.03
"""A call is timed once, so a difference of fewer seconds says nothing."""
_READ_ALL_HISTORY = ("backup", "check_journal", "doctor", "gc", "chat_summary")
_READ_OLD_TEXTS = ("diff", "restore")
"""The links of the last few megabytes of text are remembered. So these parse nothing on the smaller text
and each version on the larger, and are allowed what an edit takes to parse one."""


class Place(NamedTuple):
    interface: str
    shape: str
    call: str


class Lap(NamedTuple):
    seconds: float
    is_local: bool
    is_coarse: bool
    """It includes other programs' time, which is counted in ticks."""


def findings(laps: dict[Place, Lap], shapes: dict[str, Shape], slowest: int) -> Iterator[Result]:
    for interface in dict.fromkeys(place.interface for place in laps):
        own = sorted(
            (each for each in laps if each.interface == interface), key=laps.__getitem__, reverse=True
        )
        for rank, place in enumerate(own):
            shape, lap = shapes[place.shape], laps[place]
            work = f"{place.call}, {place.shape}, {interface}"
            if (smaller := laps.get(place._replace(shape=shape.smaller or ""))) is None:
                if rank < slowest:
                    yield Result(work, f"{lap.seconds * 1000:.0f} ms")
                continue
            allowed = _LEEWAY * (shape.local_times if lap.is_local else shape.times)
            is_excused = place.shape == "history" and place.call in _READ_ALL_HISTORY
            usual = smaller.seconds
            if place.shape == "text-1mb" and place.call in _READ_OLD_TEXTS:
                usual += laps[Place(interface, str(shape.smaller), "update in a turn")].seconds
            if (
                lap.seconds > usual * allowed + (_COARSE_NOISE if lap.is_coarse else _NOISE)
                and not is_excused
            ):
                yield compared(work, lap.seconds, str(shape.smaller), smaller.seconds, within=allowed)
            elif rank < slowest:
                yield compared(work, lap.seconds, str(shape.smaller), smaller.seconds)
