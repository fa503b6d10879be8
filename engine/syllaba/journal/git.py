"""Recognises files that git wrote. Syllaba only reads git's log of what it did, and never runs git."""

import os
import re
import time
from collections.abc import Iterator
from pathlib import Path

from syllaba.journal.scan import Sighting

_ENTRY = re.compile(r"^(\w+) (\w+) .*> (\d+) [+-]\d+\t([\w-]+)", re.MULTILINE)
_GAP = 1.0


class Git:
    def __init__(self, course: Path) -> None:
        self._folder = next(filter(None, map(_git_folder, (course, *course.parents))), None)

    def is_writing(self) -> bool:
        return time.time() - self._modified("index.lock") < 30

    def writes(self, sightings: list[Sighting]) -> Iterator[tuple[str, list[str]]]:
        """Each recent command with its files: those written without a pause up to the moment it ended."""
        waiting = sorted(sightings, key=lambda each: each.changed, reverse=True)
        for command, earliest, latest in sorted(self._commands(), key=lambda each: each[2], reverse=True):
            written = set()
            for each in waiting:
                if earliest - _GAP <= each.changed <= latest:
                    written.add(each.path)
                    earliest = min(earliest, each.changed)
            if written:
                waiting = [each for each in waiting if each.path not in written]
                yield f"git {command}", sorted(written)

    def _commands(self) -> Iterator[tuple[str, float, float]]:
        """Commands that write to the work tree, each with the earliest and latest time of its end."""
        for flag, command in (("MERGE_HEAD", "merge"), ("REBASE_HEAD", "rebase")):
            if at := self._modified(flag):
                yield command, at, at
        if not (self._folder and (logged := self._modified("logs/HEAD"))):
            return
        with open(self._folder / "logs/HEAD", "rb") as log:
            log.seek(max(0, log.seek(0, os.SEEK_END) - 8192))
            entries = _ENTRY.findall(log.read().decode(errors="replace"))
        for old, new, second, command in entries:
            if command != "commit" and (old != new or command == "reset"):
                yield command, int(second), min(int(second) + 1, logged)

    def _modified(self, name: str) -> float:
        try:
            return (self._folder / name).stat().st_mtime if self._folder else 0
        except OSError:
            return 0


def _git_folder(folder: Path) -> Path | None:
    entry = folder / ".git"
    if os.path.isfile(entry):  # a worktree or a submodule
        return folder / os.fsdecode(entry.read_bytes().removeprefix(b"gitdir:").strip())
    return entry if os.path.isdir(entry) else None
