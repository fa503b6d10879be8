"""Replaces one file, in steps whose outcome can be read off the disk after a crash.

The new bytes wait in a slot, and are swapped with the file. So the slot shows how far things got: it holds
the new bytes before the swap and the old ones after it. Anything else there is a displaced save.
"""

import os
import stat
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from syllaba.errors import Rejected
from syllaba.journal import disk, names, writers
from syllaba.journal.blobs import Blobs
from syllaba.journal.retries import Interrupted
from syllaba.journal.scan import Mark, mark_of


def _status(path: str) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None


def _rights(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_uid, status.st_gid, status.st_mode


@dataclass(slots=True)
class Replacement:
    root: str
    path: str
    slot: str
    old: str | None
    new: str | None
    copy: str | None = None
    """A file with the new bytes that was made beforehand."""
    known: dict[Mark, str] = field(default_factory=dict)
    """The hashes of large files that were read beforehand."""

    @property
    def target(self) -> str:
        return f"{self.root}/{self.path}"

    @property
    def folders(self) -> list[str]:
        """The folders between the course and the file, outermost first."""
        parts = self.path.split("/")[:-1]
        return [f"{self.root}/{'/'.join(parts[:depth])}" for depth in range(1, len(parts) + 1)]

    @property
    def is_behind_link(self) -> bool:
        return any(map(names.is_link, self.folders))

    def stage(self, content: bytes | Blobs, like: str | None = None) -> None:
        """Fill the slot. The file keeps its permissions; a new one takes those of `like`."""
        names.check_length(self.target)
        *folders, status = map(_status, (*self.folders, self.target))
        if any(each and names.is_link_status(each) for each in (*folders, status)):
            message = f"{self.path} is reached through a link, which may leave the course."
            raise Rejected("path-outside-course", message, "Replace the link with a real file or folder.")
        if (status and stat.S_ISDIR(status.st_mode)) or any(f and stat.S_ISREG(f.st_mode) for f in folders):
            raise Rejected(
                "bad-path", f"A folder or file is in the way of {self.path}.", "Choose another path."
            )
        if like:
            status = _status(f"{self.root}/{like}")
        if status and not status.st_mode & 0o222:
            raise Rejected(
                "read-only-file", f"{like or self.path} is read-only.", "Make it writable and try again."
            )
        if self.new is None:
            return
        if self.copy:
            disk.replace(self.copy, self.slot)
        elif isinstance(content, Blobs):
            content.copy_to(self.new, self.slot)
        else:
            with open(self.slot, "wb") as file:
                file.write(content)
        if status and _rights(status) != _rights(os.stat(self.slot)):
            if sys.platform != "win32":
                with suppress(OSError):
                    os.chown(self.slot, status.st_uid if os.geteuid() == 0 else -1, status.st_gid)
            os.chmod(self.slot, stat.S_IMODE(status.st_mode))

    def drop_twin(self) -> None:
        """After a crash between linking the new file in and unlinking it from the slot.

        It goes by the bytes, as a copy of the course has two files where there was one.
        """
        with suppress(OSError):
            is_alike = os.lstat(self.slot).st_size == os.lstat(self.target).st_size
            if is_alike and disk.digest(self.slot) == self.new == disk.digest(self.target):
                os.unlink(self.slot)

    def is_due(self) -> bool:
        """After a crash: whether the swap is still to be made."""
        if self.is_behind_link:
            raise Interrupted(self.path)
        disk.finish_exchange(self.slot, self.target)
        if os.path.lexists(self.slot + disk.DISPLACED):
            raise Interrupted(self.path)
        in_slot = disk.digest(self.slot)
        if in_slot is None and self.new is not None and disk.digest(self.target) == self.old:
            raise Interrupted(self.path)
        return in_slot == self.new

    def check_target(self) -> None:
        if self.old is not None and not self._holds(self.target, self.old):
            raise Interrupted(self.path)

    def _holds(self, file: str, digest: str | None) -> bool:
        """A program that has a file open would go on to save into nowhere, once the file is displaced."""
        if writers.is_being_written(file, f"{self.slot}.probe"):
            return False
        known = self.known.get(mark_of(status)) if self.known and (status := _status(file)) else None
        return (known or disk.digest(file)) == digest

    def swap(self) -> None:
        try:
            if self.old is None:
                os.makedirs(os.path.dirname(self.target), exist_ok=True)
                disk.move_to_new(self.slot, self.target)
            elif self.new is None:
                disk.move_aside(self.target, self.slot)
            else:
                disk.exchange(self.slot, self.target)
        except (FileExistsError, FileNotFoundError):
            raise Interrupted(self.path) from None

    def check_displaced(self) -> None:
        try:
            is_writable = os.lstat(self.slot).st_mode & 0o222
        except FileNotFoundError:
            return
        if not (is_writable and self._holds(self.slot, self.old)):
            raise Interrupted(self.path)

    def roll_back(self, blobs: Blobs, rescued: Path) -> None:
        """Put back what was displaced, unless the file has been saved since."""
        if not self.is_behind_link:
            disk.finish_exchange(self.slot, self.target)
        self._rescue(self.slot + disk.DISPLACED, rescued)
        if disk.digest(self.slot) == self.new:
            return
        if disk.digest(self.target) == self.new and not self.is_behind_link:
            if self.old is not None and not os.path.lexists(self.slot):
                whole = f"{self.slot}.stored"
                blobs.copy_to(self.old, whole)
                disk.sync(whole)
                disk.replace(whole, self.slot)
            with suppress(FileExistsError, FileNotFoundError):
                self._swap_back()
        for file in (self.slot + disk.DISPLACED, self.slot):
            self._rescue(file, rescued)

    def _rescue(self, file: str, rescued: Path) -> None:
        """Where two saves met the change, the course has the later one. The earlier must not be dropped."""
        if disk.digest(file) not in (None, self.old, self.new):
            kept = rescued / os.urandom(6).hex() / self.path
            kept.parent.mkdir(parents=True, exist_ok=True)
            disk.replace(file, str(kept))
            for folder in kept.relative_to(rescued.parent).parents:
                disk.sync(str(rescued.parent / folder))

    def _swap_back(self) -> None:
        if self.new is None:
            os.makedirs(os.path.dirname(self.target), exist_ok=True)
            disk.move_to_new(self.slot, self.target)
            return
        try:
            if self.old is None:
                disk.move_aside(self.target, self.slot)
            else:
                disk.exchange(self.slot, self.target)
        except OSError as error:
            if error.errno not in disk.FULL:
                raise
            # Keeping the displaced file can take space. Dropping it takes none.
            if self.old is None:
                os.unlink(self.target)
            else:
                disk.replace(self.slot, self.target)
        else:
            if not self._holds(self.slot, self.new):
                (disk.move_to_new if self.old is None else disk.exchange)(self.slot, self.target)

    def remove_empty_folders(self) -> None:
        with suppress(OSError):
            for folder in reversed(self.folders[1:]):
                os.rmdir(folder)
