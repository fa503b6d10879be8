"""Takes large files that were copied in by hand into the history, without the lock.

A scan leaves them unread. `Intake.settle` then raises `Unready`, and the scan after that finds them stored.
"""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from syllaba.caller import Progress
from syllaba.errors import Rejected
from syllaba.journal.blobs import Blobs
from syllaba.journal.claims import Claim
from syllaba.journal.lock import Lock
from syllaba.journal.readiness import HEAVY, MOST_ROUNDS, counting
from syllaba.journal.retries import Unready
from syllaba.journal.scan import Reads, stamp_of

_TURN = "intake"
_PULSE = 0.25


class Intake:
    """One call's. Only one call at a time does the work, so no file is stored twice."""

    def __init__(self, root: Path, home: Path, claim: Claim, needs: Callable[[str], bool]) -> None:
        """The call goes on without a file that another is storing, unless it `needs` that one."""
        self._root, self._home, self._claim, self._needs = root, home, claim, needs
        self._turn: Lock | None = None
        self._rounds = 0
        self.reads = Reads(HEAVY)

    def settle(self, unread: dict[str, os.stat_result], blobs: Blobs, *, needs_all: bool) -> None:
        """Call this under the lock. Files that keep changing are left for a later call."""
        if not unread or self._rounds >= MOST_ROUNDS:
            return
        if self._turn is None:
            self._turn = self._take_turn(0)
        if self._turn:
            if not self._claim.is_held:
                self._claim.take(self._home)
            raise Unready(partial(self._store, unread, blobs))
        if needed := next((path for path in unread if needs_all or self._needs(path)), None):
            raise Unready(partial(self._wait, needed))

    def end(self) -> None:
        if self._turn:
            self._turn.release()
        self._turn = None

    def _take_turn(self, patience: float) -> Lock | None:
        turn = Lock(self._home / _TURN)
        with suppress(Rejected):
            turn.acquire("storing large files", patience)
            return turn
        return None

    def _wait(self, path: str, progress: Progress) -> None:
        while not (turn := self._take_turn(_PULSE)):
            progress(0, None, f"Waiting for {path} to be taken into the history")
        self._turn = turn

    def _store(self, unread: dict[str, os.stat_result], blobs: Blobs, progress: Progress) -> None:
        self._rounds += 1
        advance = counting(progress, sum(each.st_size for each in unread.values()))
        for path in unread:
            file, began = self._root / path, time.time_ns()
            with suppress(FileNotFoundError):
                stamp = stamp_of(os.lstat(file))
                digest = blobs.keep_file(file, partial(advance, f"Taking {path} into the history"))
                self.reads.made[path, stamp] = digest, began
