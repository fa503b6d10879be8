"""Which turns and calls the statistics count."""

import math
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Selection:
    chat: str | None = None
    agent: str | None = None
    """An author in full, such as `agent:claude`."""
    since: float = -math.inf
    until: float = math.inf
    turn: str | None = None

    def takes(self, at: float, author: str) -> bool:
        return self.since <= at < self.until and self.agent in (None, author)
