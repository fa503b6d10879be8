"""Finds the files that differ from what the journal last saw."""

import hashlib
import math
import os
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from syllaba import limits
from syllaba.course import keyed_files, paths
from syllaba.journal import disk, names
from syllaba.journal.blobs import LARGE, TOO_LARGE
from syllaba.journal.store import Store

EVERYTHING = frozenset((*paths.ROOT_FILES, *paths.FOLDERS))
# FAT's clock ticks every two seconds: within that time a file can change again and keep its stamp.
FRESH_NS = 2_100_000_000
SAVING = 0.1
"""How long a file may be absent, half written or at a standstill in the middle of a save."""
Mark = tuple[int, int, int]


class Sighting(NamedTuple):
    path: str
    hash: str | None
    """`None` if the file is gone."""
    content: bytes | None = None
    """Held for a small file."""
    modified: float = 0
    changed: float = 0
    """When it came to be as it is, which a copied file's `modified` does not tell."""

    @property
    def age(self) -> float:
        return abs(time.time() - max(self.changed, self.modified))


class Scan(NamedTuple):
    changed: list[Sighting]
    stamps: list[tuple[str, str]]
    """Files whose stamps can be trusted from now on."""
    denied: dict[str, str]
    """Files that could not be opened, and why."""
    growing: set[str]
    """Large files that are still being written. A copy of each stage would fill the disk."""
    unread: dict[str, os.stat_result]
    """Large files that were left to be read without the lock."""

    def is_newer_than(self, seconds: float) -> bool:
        """Whether a file has changed within that time."""
        ages = (*(each.age for each in self.changed), *(abs(_age(each)) for each in self.unread.values()))
        return any(age < seconds for age in ages)


class Reads:
    """Of large files."""

    def __init__(self, allowed: float = math.inf) -> None:
        self.allowed = allowed
        """The bytes that one scan may read."""
        self.made: dict[tuple[str, str], tuple[str, int]] = {}
        """By path and stamp: the hash that was taken beforehand, and when that began."""


def scan(root: Path, store: Store, places: Iterable[str], reads: Reads | None = None) -> Scan:
    """Look at these files and folders. Links are not followed."""
    found, reads = Scan([], [], {}, set(), {}), reads or Reads()
    now, allowed = time.time_ns(), reads.allowed
    places = {_surely_spelt(root, store, place) for place in places}
    for place in places:
        if any(place[:at] in places for at, letter in enumerate(place) if letter == "/"):
            continue
        sql = "SELECT path, stamp, hash FROM files WHERE path >= ?1 AND path < ?1 || '0'"
        known = {row[0]: row for row in store.rows(sql, place) if paths.is_under(row[0], place)}
        closed: dict[str, str] = {}
        for path, status in _files(str(root), place, closed):
            stamp = stamp_of(status)
            _, known_stamp, known_hash = known.pop(path, (path, None, None))
            if stamp == known_stamp or not paths.is_journaled(path):
                continue
            digest, began = reads.made.get((path, stamp), (None, now))
            try:
                if status.st_size >= LARGE and not digest:
                    if _is_growing(f"{root}/{path}", status):
                        found.growing.add(path)
                        continue
                    if status.st_size > allowed and _may_be_read_later(path, status.st_size):
                        # One that may not be read is denied here, like any other.
                        open(f"{root}/{path}", "rb").close()
                        found.unread[path] = status
                        continue
                    allowed -= status.st_size
                sighting = _look(root, path, status, digest)
            except OSError as error:
                found.denied[path] = str(error.strerror)
                continue
            if sighting.hash != known_hash:
                found.changed.append(sighting)
            # An archive from another time zone dates its files in the future, which no write would.
            if sighting.hash and min(abs(began - status.st_mtime_ns), began - status.st_ctime_ns) > FRESH_NS:
                found.stamps.append((stamp, path))
        for path in known:
            if reason := next((why for folder, why in closed.items() if paths.is_under(path, folder)), None):
                found.denied[path] = reason
            elif os.path.lexists((root / path).with_name(f".{(root / path).name}.icloud")):
                found.denied[path] = "It is in iCloud, and has not been downloaded"
            else:
                found.changed.append(_gone(root, path))
    return found


def _may_be_read_later(path: str, size: int) -> bool:
    """A call would take a stale screen or translation for the present one."""
    is_parsed = size <= limits.JSON_BYTES and (paths.is_document(path) or keyed_files.is_keyed(path))
    return size <= limits.MEDIA_BYTES and not is_parsed


def _surely_spelt(root: Path, store: Store, place: str) -> str:
    """Only a listing tells how a name is spelt, as after a rename that changed nothing but letter case."""
    top, _, rest = place.partition("/")
    if names.composed(rest) != rest:
        return top
    is_unsure = rest and names.is_found_in_any_case(root, place)
    return top if is_unsure and not store.value("SELECT 1 FROM files WHERE path = ?", place) else place


def stamp_of(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def mark_of(status: os.stat_result) -> Mark:
    """What a write changes and a rename does not."""
    return status.st_ino, status.st_size, status.st_mtime_ns


def _age(status: os.stat_result) -> float:
    return time.time() - max(status.st_mtime, status.st_ctime)


def _is_growing(file: str, status: os.stat_result) -> bool:
    if not 0 <= (age := _age(status)) < SAVING:
        return False
    time.sleep(SAVING - age)
    try:
        return stamp_of(os.lstat(file)) != stamp_of(status)
    except FileNotFoundError:
        return False


def _files(root: str, place: str, closed: dict[str, str]) -> Iterator[tuple[str, os.stat_result]]:
    """`closed` gathers the places that cannot be looked into, and why."""
    try:
        names.check_length(f"{root}/{place}")
        status = os.lstat(f"{root}/{place}")
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        closed[place] = str(error.strerror)
        return
    parents = (place[:at] for at, letter in enumerate(place) if letter == "/")
    if names.is_link_status(status) or any(names.is_link(f"{root}/{parent}") for parent in parents):
        return
    if stat.S_ISREG(status.st_mode):
        yield place, status
    folders = [place] if stat.S_ISDIR(status.st_mode) else []
    while folders:
        folder = folders.pop()
        try:
            names.check_length(f"{root}/{folder}/*")
            entries = {entry.name: entry for entry in os.scandir(f"{root}/{folder}")}
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            closed[folder] = str(error.strerror)
            continue
        for name, entry in entries.items():
            path = f"{folder}/{name if name.isascii() else names.as_typed(f'{root}/{folder}', name, entries)}"
            try:
                if entry.is_file(follow_symlinks=False):
                    yield path, entry.stat(follow_symlinks=False)
                elif entry.is_dir(follow_symlinks=False) and not (
                    paths.is_debris(name) or names.is_link(entry.path)
                ):
                    folders.append(path)
            except FileNotFoundError:
                continue
            except OSError as error:
                closed[path] = str(error.strerror)


def _look(root: Path, path: str, status: os.stat_result, digest: str | None) -> Sighting:
    content = None
    names.check_length(f"{root}/{path}")
    try:
        if status.st_size > limits.MEDIA_BYTES:
            digest = f"{TOO_LARGE}-{status.st_size}-{status.st_mtime_ns}"
        elif status.st_size >= LARGE:
            digest = digest or disk.digest(f"{root}/{path}")
        else:
            with open(f"{root}/{path}", "rb", buffering=0, opener=disk.open_to_read) as file:
                content = file.read()
            digest = hashlib.sha256(content).hexdigest()
    except FileNotFoundError:
        pass
    # On Windows that is when the file was made, or when the one that it replaced was.
    changed = max(status.st_ctime, status.st_mtime) if sys.platform == "win32" else status.st_ctime
    return Sighting(path, digest, content, status.st_mtime, changed) if digest else _gone(root, path)


def _gone(root: Path, path: str) -> Sighting:
    """It went when its folder last changed. The folder may be going too."""
    at = time.time()
    for folder in (root / path).parents:
        with suppress(OSError):
            at = folder.stat().st_mtime
            break
    return Sighting(path, None, None, at, at)
