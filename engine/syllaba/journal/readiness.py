"""Does the slow part of a commit beforehand, without the lock: copying and hashing large files.

A commit that finds such work undone raises `Unready`. Its caller lets the lock go, has that `prepare`, and
starts again. Under the lock there is then only a rename, and a look at each file's size and times.
A read may put its own slow work through `outcome` in the same way.
"""

import os
import time
from collections.abc import Callable, Container, Hashable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from syllaba.caller import Progress
from syllaba.journal import disk
from syllaba.journal.blobs import Blobs
from syllaba.journal.claims import Claim
from syllaba.journal.retries import Unready
from syllaba.journal.scan import FRESH_NS, Mark, mark_of, stamp_of

if TYPE_CHECKING:
    from syllaba.journal.replacement import Replacement

HEAVY = 16 << 20
"""Fewer bytes than these take less time under the lock than a second try would."""
MOST_ROUNDS = 3
Outcome = TypeVar("Outcome")


def counting(progress: Progress, total: int) -> Callable[[str, int], None]:
    """Takes what is being done and a further run of bytes, and tells their sum."""
    done = 0

    def advance(doing: str, size: int) -> None:
        nonlocal done
        done += size
        progress(min(done, total), total, doing)

    return advance


class Readiness:
    def __init__(self, home: Path, claim: Claim) -> None:
        self.home, self.claim = home, claim
        self._rounds = 0
        self._due: list[tuple[Replacement, Blobs | None, int]] = []
        """Each with where to copy it from, or `None` to hash its target, and the bytes that it takes."""
        self._copies: dict[tuple[str, str | None], str] = {}
        """By path and hash."""
        self._stamps: dict[str, str] = {}
        """Of the targets that were hashed."""
        self._known: dict[Mark, str] = {}
        self._outcomes: dict[Hashable, Any] = {}

    def outcome(self, key: Hashable, work: Callable[[], Outcome]) -> Outcome:
        """Raises `Unready` until `work` has been done without the lock. `key` names what it depends on."""
        if key not in self._outcomes:
            raise Unready(lambda _: self._outcomes.update({key: work()}))
        found: Outcome = self._outcomes[key]
        return found

    def hand_over(self, replacements: "list[Replacement]", blobs: Blobs, in_memory: Container[str]) -> None:
        """Give each what is ready for it, or raise `Unready`. Call this under the lock."""
        self._due = []
        for each in replacements:
            is_stored = each.new and each.new not in in_memory and (each.path, each.new) not in self._copies
            if is_stored and (size := blobs.file_size(each.new or "")):
                self._due.append((each, blobs, size))
            with suppress(OSError):
                if each.old and blobs.file_size(each.old):
                    status = os.lstat(each.target)
                    if self._stamps.get(each.path) != stamp_of(status):
                        self._known.pop(mark_of(status), None)
                        self._due.append((each, None, status.st_size))
        if self._rounds < MOST_ROUNDS and sum(size for _, _, size in self._due) > HEAVY:
            if not self.claim.is_held:
                self.claim.take(self.home)
            raise Unready(self._prepare)
        for each in replacements:
            each.copy, each.known = self._copies.pop((each.path, each.new), None), self._known

    def _prepare(self, progress: Progress) -> None:
        self._rounds += 1
        advance = counting(progress, sum(size for _, _, size in self._due))
        for each, stored, _ in self._due:
            if stored:
                self._copy(each, stored, partial(advance, f"Writing {each.path}"))
        for each, stored, _ in self._due:
            if not stored:
                self._hash(each, partial(advance, f"Checking {each.path}"))

    def _copy(self, each: "Replacement", blobs: Blobs, advance: disk.Advance) -> None:
        copy = str(self.claim.scratch / os.urandom(8).hex())
        blobs.copy_file(each.new or "", copy, advance)
        # Dated back, any later write shows in its time, however coarse the file system's clock is.
        earlier = time.time_ns() - 2 * FRESH_NS
        os.utime(copy, ns=(earlier, earlier))
        self._copies[each.path, each.new] = copy
        self._known[mark_of(os.lstat(copy))] = each.new or ""

    def _hash(self, each: "Replacement", advance: disk.Advance) -> None:
        with suppress(OSError):
            status = os.lstat(each.target)
            if 0 <= (age := time.time_ns() - status.st_mtime_ns) < FRESH_NS:
                time.sleep((FRESH_NS - age) / 1e9)
            digest = disk.digest(each.target, advance)
            if digest and stamp_of(os.lstat(each.target)) == stamp_of(status):
                self._stamps[each.path], self._known[mark_of(status)] = stamp_of(status), digest

    def stamps(self, replacements: "list[Replacement]") -> list[tuple[str, str]]:
        """Of the copies that are now in place, so that the next scan need not read them."""
        found = []
        for each in replacements:
            with suppress(OSError):
                if each.copy and self._known.get(mark_of(status := os.lstat(each.target))) == each.new:
                    found.append((stamp_of(status), each.path))
        return found

    def put_aside(self, replacements: "list[Replacement]") -> None:
        """Deleting a large file takes a while too, so the displaced ones go with the claim."""
        for each in replacements:
            if each.path in self._stamps:
                with suppress(OSError):
                    os.rename(each.slot, self.claim.scratch / os.urandom(8).hex())
