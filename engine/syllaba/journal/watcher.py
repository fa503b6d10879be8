"""Tells a running server where to look for direct edits, so that it need not scan the whole course."""

import os
import time
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from typing import Any

from syllaba.course import paths
from syllaba.journal.scan import EVERYTHING

_PATIENCE = 0.5
_FAILURES_ALLOWED = 3
_FLOOD = 1000
"""The system drops events when it has too many, and the library does not say so."""


class Watcher:
    """Events gather in the background, and are collected only when asked for.

    The folders are watched and not the files, so a save that replaces a file is seen. The course's own
    folder is not watched, because the store lies in it: its few entries are looked at each time instead.
    """

    def __init__(self, root: Path, home: Path) -> None:
        self._root = str(root)
        self._cookies = home / "cookies"
        self._events: Generator[set[Any], None, None] | None = None
        self._folders: dict[str, int] = {}
        self._failures = 0

    def close(self) -> None:
        if self._events:
            self._events.close()
        self._events = None

    def places(self) -> frozenset[str]:
        """The files and folders that may have changed since the last call."""
        if self._failures >= _FAILURES_ALLOWED:
            return EVERYTHING
        with os.scandir(self._root) as entries:
            folders = {
                e.name: e.inode()
                for e in entries
                if e.name in paths.FOLDERS and e.is_dir(follow_symlinks=False)
            }
        try:
            if self._events is None or folders != self._folders:
                self._start(folders)
                return EVERYTHING
            seen = self._drain(self._events)
            # A new folder is watched only some time after it is made, by when it may hold others.
            if len(seen) > _FLOOD or any(os.path.isdir(f"{self._root}/{each}") for each in seen):
                self._start(folders)
                return EVERYTHING
        except (OSError, RuntimeError, StopIteration):
            self._failures += 1
            self.close()
            return EVERYTHING
        self._failures = 0
        return frozenset((*seen, *paths.ROOT_FILES))

    def _start(self, folders: dict[str, int]) -> None:
        import watchfiles

        self.close()
        self._cookies.mkdir(exist_ok=True)
        self._folders = folders
        self._events = watchfiles.watch(
            self._cookies,
            *(os.path.join(self._root, name) for name in folders),
            watch_filter=None,
            step=0,
            debounce=1,
            rust_timeout=1,
            yield_on_timeout=True,
            force_polling=False,
        )
        next(self._events)

    def _drain(self, events: Generator[set[Any], None, None]) -> set[str]:
        """Events arrive in order, so once the cookie's has come, so has every earlier one."""
        cookie = os.path.join(self._cookies, os.urandom(8).hex())
        os.close(os.open(cookie, os.O_WRONLY | os.O_CREAT))
        try:
            seen: set[str] = set()
            deadline = time.monotonic() + _PATIENCE
            while cookie not in seen:
                if time.monotonic() > deadline:
                    raise TimeoutError
                seen.update(path for _, path in next(events))
        finally:
            with suppress(OSError):
                os.unlink(cookie)
        relative = (path[len(self._root) + 1 :].replace(os.sep, "/") for path in seen)
        return {path for path in relative if path in paths.FOLDERS or paths.is_journaled(path)}
