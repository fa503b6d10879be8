"""The course's one lock. The operating system holds it, so it ends with its holder and is never stale.

filelock would do, but it imports asyncio, which costs a command a fifth of its time.
"""

import os
import sys
import time
from pathlib import Path

from syllaba.errors import Rejected

PATIENCE = 10.0
_LABEL = 256

if sys.platform == "win32":
    import msvcrt

    def _set(descriptor: int, held: bool) -> None:
        # Windows hides a locked range from readers, so the lock lies behind the label.
        os.lseek(descriptor, _LABEL, os.SEEK_SET)
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK if held else msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    def _set(descriptor: int, held: bool) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if held else fcntl.LOCK_UN)


class Lock:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._descriptor: int | None = None

    def acquire(self, purpose: str, patience: float = PATIENCE) -> None:
        descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o666)
        try:
            self._wait(descriptor, patience)
            os.lseek(descriptor, 0, os.SEEK_SET)
            os.write(descriptor, f"process {os.getpid()} ({purpose})".encode().ljust(_LABEL)[:_LABEL])
        except BaseException:
            os.close(descriptor)
            raise
        self._descriptor = descriptor

    def _wait(self, descriptor: int, patience: float) -> None:
        start = time.monotonic()
        while True:
            try:
                return _set(descriptor, True)
            except (BlockingIOError, PermissionError):
                waited = time.monotonic() - start
            if waited >= patience:
                holder = self._path.read_bytes()[:_LABEL].decode(errors="replace").strip()
                message = f"The course has been locked for {patience:.0f} s by {holder or 'another process'}."
                raise Rejected("locked", message, "Try again when it is done, or end that process.")
            # Those who have waited longest ask most often, so that none starves.
            time.sleep(0.002 if waited < 0.2 else 0.0003 if waited < 2 else 0.001)

    def release(self) -> None:
        if self._descriptor is not None:
            descriptor, self._descriptor = self._descriptor, None
            try:
                _set(descriptor, False)
            finally:
                os.close(descriptor)
