"""Recognises files that git wrote, by the traces that it leaves in its folder. Syllaba never runs git."""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from syllaba.journal.scan import Sighting

_ENTRY = re.compile(r"^(\w+) (\w+) .*> (\d+) [+-]\d+\t([\w-]+)(.*)", re.MULTILINE)
_STOPPED = {
    "MERGE_HEAD": "merge",
    "REBASE_HEAD": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
SETTLE_BEGAN, SETTLE_ENDED = "syllaba/began", "syllaba/ended"
"""`syllaba git settle` touches these in git's folder, before and after it writes."""
_GAP = 1.0
"""The longest pause between two files of one command."""
_REST = 0.2
"""The longest pause between two steps of one command, in which git holds no lock."""
_ABANDONED = 30
"""The age at which git's lock is taken for one that a crash left."""
_RESOLVING = 3600
"""How long after its start a merge may be committed, and take the edits in between as its own."""


class _Command(NamedTuple):
    name: str
    ended_by: float
    ended_after: float
    began: float = 0
    """Where git left word of it."""

    def may_have_merged(self, at: float) -> bool:
        # These may end by applying a stash that they made themselves.
        stashes = self.name in ("pull", "merge", "rebase")
        within = (self.began or self.ended_after - _GAP) <= at <= self.ended_by + _GAP * stashes
        return within and (stashes or self.name in _STOPPED.values())


class Git:
    def __init__(self, course: Path) -> None:
        self._folder = next(filter(None, map(_git_folder, (course, *course.parents))), None)

    def has_worked(self, since: float) -> bool:
        """Whether a command may have been under way at some moment since then."""
        if self._folder is None:
            return False
        now = time.time()
        rebasing = self._modified("rebase-merge") and not self._modified("REBASE_HEAD")
        earliest = since - (_GAP if rebasing else _REST)
        steps = map(self._modified, ("index", "logs/HEAD", "rebase-merge"))
        locked = abs(now - self._modified("index.lock")) < _ABANDONED
        return locked or any(earliest < at < now + _GAP for at in steps)

    def writes(self, sightings: list[Sighting]) -> Iterator[tuple[str, list[str]]]:
        """Each recent command with its files: those written without a pause up to the moment it ended."""
        if self._folder is None:
            return
        waiting = sorted(sightings, key=lambda each: each.changed, reverse=True)
        for command in sorted(self._commands(), key=lambda each: each.ended_by, reverse=True):
            written, earliest = set(), command.ended_after
            for each in waiting:
                if max(earliest - _GAP, command.began) <= each.changed <= command.ended_by:
                    written.add(each.path)
                    earliest = min(earliest, each.changed)
            if written:
                waiting = [each for each in waiting if each.path not in written]
                yield f"git {command.name}", sorted(written)
        # `git restore` and its like leave no other trace.
        began, ended = self._index_locked()
        if len(rest := sorted(each.path for each in waiting if began <= each.changed <= ended)) > 1:
            yield "git", rest

    def _commands(self) -> list[_Command]:
        """Those that write to the work tree. Of two that seem to have ended together, the later is first."""
        found = list(self._logged())[::-1]
        for flag, name in _STOPPED.items():
            if at := self._modified(flag):
                found.insert(0, _Command(name, at, at, self._merge_began(at) if name == "merge" else 0))
        if began := self._modified(SETTLE_BEGAN):
            ended = max(began, self._modified(SETTLE_ENDED))
            found.insert(0, _Command("settle", ended, ended, began))
        # A stash is applied by a merge that leaves nothing else, on its own or at the end of another command.
        if at := self._modified("AUTO_MERGE"):
            near = (each for each in found if each.may_have_merged(at))
            found.append(next(near, _Command("stash", at, at))._replace(ended_by=at, ended_after=at))
        return found

    def _logged(self) -> Iterator[_Command]:
        try:
            with open(f"{self._folder}/logs/HEAD", "rb") as log:
                log.seek(max(0, log.seek(0, os.SEEK_END) - 8192))
                entries = _ENTRY.findall(log.read().decode(errors="replace"))
        except OSError:
            return
        logged = self._modified("logs/HEAD")
        for number, (old, new, second, name, rest) in enumerate(entries, 1):
            # An entry has whole seconds, but the newest also has the time of the log itself.
            after, by = (logged, logged) if number == len(entries) else (int(second), int(second) + 1)
            by, began = min(by, logged), 0.0
            if name == "commit" and rest.startswith(" (merge)") and by - self._merge_began(by) < _RESOLVING:
                name, after = "merge", (began := self._merge_began(by))
            elif name == "commit" or (old == new and name != "reset"):
                continue
            elif name in ("pull", "merge") and "): " not in rest:
                began = self._merge_began(by)
            elif name == "reset" and abs(self._modified("logs/refs/stash") - by) < _GAP:
                name = "stash"
            elif name == "checkout" and number == len(entries) and (locked := self._index_locked())[1] <= by:
                began = locked[0]
            yield _Command(name, by, after, began)

    def _merge_began(self, ended: float) -> float:
        return at if (at := self._modified("ORIG_HEAD")) <= ended else 0

    def _index_locked(self) -> tuple[float, float]:
        """From when to when git last held its lock: the index is the lock's file, renamed."""
        with suppress(OSError):
            if born := _birth(f"{self._folder}/index"):
                return born, self._modified("index")
        return 0, 0

    def _modified(self, name: str) -> float:
        try:
            return os.stat(f"{self._folder}/{name}").st_mtime
        except OSError:
            return 0


def _git_folder(folder: Path) -> Path | None:
    entry = folder / ".git"
    if os.path.isfile(entry):  # a worktree or a submodule
        with suppress(OSError):
            return folder / os.fsdecode(entry.read_bytes().removeprefix(b"gitdir:").strip())
    return entry if os.path.isdir(entry) else None


def _birth(path: str) -> float:
    """When a file was made, or 0. On Linux only statx tells, which Python does not offer."""
    if sys.platform == "linux":
        import ctypes
        import struct

        found, statx = ctypes.create_string_buffer(256), getattr(ctypes.CDLL(None), "statx", None)
        # AT_FDCWD is -100 and STATX_BTIME 0x800; stx_btime lies at byte 80.
        if statx and statx(-100, os.fsencode(path), 0, 0x800, found) == 0:
            seconds, nanoseconds = struct.unpack_from("qI", found, 80)
            return float(seconds + nanoseconds * 1e-9)
    # Windows gives a file the date of the one that has just had its name.
    return 0 if sys.platform == "win32" else float(getattr(os.stat(path), "st_birthtime", 0))
