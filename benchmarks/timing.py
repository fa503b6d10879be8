"""Times contenders side by side."""

import statistics
import time
from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager


class Stopwatch:
    def __init__(self) -> None:
        self._laps: defaultdict[Hashable, list[float]] = defaultdict(list)

    @contextmanager
    def lap(self, *name: Hashable) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self._laps[name].append(time.perf_counter() - start)

    def median(self, *name: Hashable) -> float:
        """The first lap only warms the caches."""
        return statistics.median(self._laps[name][1:])

    def median_if_run(self, *name: Hashable) -> float | None:
        return self.median(*name) if name in self._laps else None
