"""A job that relies on files in `blobs/` while it does not hold the lock says so, and `gc` leaves them."""

import os
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from syllaba.errors import Rejected
from syllaba.journal.lock import Lock

_FOLDER = "claims"


class Claim:
    """It is a lock of its own, so it ends with its job, however that ends."""

    def __init__(self) -> None:
        self.is_held = False
        self._held = ExitStack()

    def take(self, home: Path) -> None:
        """Call this under the course's lock."""
        (home / _FOLDER).mkdir(exist_ok=True)
        path = home / _FOLDER / os.urandom(8).hex()
        lock = Lock(path)
        lock.acquire("a running job")
        self._held.callback(_remove, path)
        self._held.callback(lock.release)
        self.is_held = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.is_held = False
        self._held.close()


def any_held(home: Path) -> bool:
    """Call this under the course's lock. It clears away the claims of jobs that were killed."""
    for path in (home / _FOLDER).glob("*"):
        lock = Lock(path)
        try:
            lock.acquire("looking for running jobs", patience=0)
        except Rejected:
            return True
        lock.release()
        _remove(path)
    return False


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
