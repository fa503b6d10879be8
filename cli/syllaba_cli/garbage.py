"""In a server, each call frees its own garbage.

An element and its parent refer to each other, so only Python's collector frees a course's trees. Left to
itself, it lets those of several calls pile up, and then holds up whichever call comes next to free them all.
"""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager

_WORTH_A_LOOK = 5_000
"""So many objects are freed in a millisecond or two."""
_LONG_SECONDS = 0.05
"""Less work makes only small trees. Calls that merely overlap a collection must not each start another."""
_LOOKS_BETWEEN_FULL = 100
"""What was in use at one look is old at the next, and only a full collection frees it."""


@contextmanager
def freeing_garbage() -> Iterator[None]:
    """The work must hold no tree once it has ended."""
    before, start = _collections(), time.thread_time()
    try:
        yield
    finally:
        # Any collection meanwhile, in whichever thread, has moved the work's trees to an older generation.
        after = _collections() if time.thread_time() - start >= _LONG_SECONDS else before
        young, _, looks = gc.get_count()
        # A program that embeds the server, and has not raised the threshold, collects often enough as it is.
        if gc.get_threshold()[0] > _WORTH_A_LOOK and (after != before or young > _WORTH_A_LOOK):
            gc.collect(2 if after[1:] != before[1:] or looks >= _LOOKS_BETWEEN_FULL else 1)


def _collections() -> list[int]:
    return [each["collections"] for each in gc.get_stats()]
