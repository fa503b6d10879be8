"""Stops an agent that is caught in a loop."""

import math
import threading
from collections import deque
from time import monotonic

from syllaba.errors import Rejected

_MINUTE = 60.0


class RateLimit:
    """So many calls in any minute, for each author and tool. Zero lifts the limit."""

    def __init__(self, calls: int) -> None:
        if calls < 0:
            raise Rejected("bad-usage", "The rate limit is negative.", "Give calls a minute, or 0 for none.")
        self._calls = calls
        # In the order of their latest call, so that those that have gone quiet can be dropped.
        self._recent: dict[tuple[str, str], deque[float]] = {}
        self._lock = threading.Lock()

    def count(self, author: str, tool: str) -> None:
        """A call that is turned away is not counted, so that retrying does not put off the end."""
        if not self._calls:
            return
        with self._lock:
            now = monotonic()
            times = self._recent.get((author, tool)) or deque(maxlen=self._calls)
            if len(times) == self._calls and (left := times[0] + _MINUTE - now) > 0:
                wait = math.ceil(left)
                message = (
                    f"{tool} is limited to {self._calls} calls a minute. "
                    "One syllaba_apply makes any number of edits, and counts as one call."
                )
                hint = f"Send edits together with syllaba_apply, or call again in {wait} s."
                raise Rejected("rate-limit", message, hint, retry_after=wait)
            times.append(now)
            self._recent.pop((author, tool), None)
            self._recent[author, tool] = times
            while self._recent[oldest := next(iter(self._recent))][-1] + _MINUTE < now:
                del self._recent[oldest]
