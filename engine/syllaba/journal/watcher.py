"""Tells a running server where to look for direct edits, so that it need not scan the whole course."""

import os
from pathlib import Path

from syllaba.course import paths
from syllaba.journal.events import Events, listen
from syllaba.journal.scan import EVERYTHING

_FAILURES_ALLOWED = 3
_FLOOD = 1000
"""Past this many events a scan is quicker, and surer: not every system says when it has dropped some."""


class Watcher:
    """The folders are watched and not the files, so a save that replaces a file is seen.

    The course's own folder is not watched, because the store lies in it: its few entries are looked at
    each time instead.
    """

    def __init__(self, root: Path, home: Path) -> None:
        self._root = str(root)
        self._cookies = home / "cookies"
        self._events: Events | None = None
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
            # A new or replaced folder is not watched yet, and may hold others by now.
            if len(seen) > _FLOOD or any(os.path.isdir(f"{self._root}/{each}") for each in seen):
                self._start(folders)
                return EVERYTHING
        except (OSError, RuntimeError):
            self._failures += 1
            self.close()
            return EVERYTHING
        self._failures = 0
        return frozenset((*seen, *paths.ROOT_FILES))

    def _start(self, folders: dict[str, int]) -> None:
        self.close()
        self._folders = folders
        self._events = listen([os.path.join(self._root, name) for name in folders], self._cookies)

    def _drain(self, events: Events) -> set[str]:
        relative = (path[len(self._root) + 1 :].replace(os.sep, "/") for path in events.drain())
        return {path for path in relative if path in paths.FOLDERS or paths.is_journaled(path)}
