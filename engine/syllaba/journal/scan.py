"""Finds the files that differ from what the journal last saw."""

import hashlib
import os
import stat
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from syllaba import limits
from syllaba.course import paths
from syllaba.journal import disk
from syllaba.journal.blobs import LARGE
from syllaba.journal.store import Store

EVERYTHING = frozenset((*paths.ROOT_FILES, *paths.FOLDERS))
# FAT's clock ticks every two seconds: within that time a file can change again and keep its stamp.
_FRESH_NS = 2_100_000_000


@dataclass(slots=True)
class Sighting:
    path: str
    hash: str | None
    """`None` if the file is gone."""
    content: bytes | None = None
    """Held for a small file."""
    modified: float = 0
    changed: float = 0
    """When it came to be as it is, which a copied file's `modified` does not tell."""


@dataclass
class Scan:
    changed: list[Sighting]
    stamps: list[tuple[str, str]]
    """Files whose stamps can be trusted from now on."""
    denied: dict[str, str]
    """Files that could not be opened, and why."""


def scan(root: Path, store: Store, places: Iterable[str]) -> Scan:
    """Look at these files and folders. Links are not followed."""
    found = Scan([], [], {})
    trusted_before = time.time_ns() - _FRESH_NS
    places = set(places)
    for place in places:
        if any(place[:at] in places for at, letter in enumerate(place) if letter == "/"):
            continue
        sql = "SELECT path, stamp, hash FROM files WHERE path >= ?1 AND path < ?1 || '0'"
        known = {row[0]: row for row in store.rows(sql, place) if paths.is_under(row[0], place)}
        for path, status in _files(str(root), place):
            stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
            _, known_stamp, known_hash = known.pop(path, (path, None, None))
            if stamp == known_stamp or not paths.is_journaled(path):
                continue
            try:
                sighting = _look(root, path, status)
            except (PermissionError, IsADirectoryError) as error:
                found.denied[path] = error.strerror or "access is denied"
                continue
            if sighting.hash != known_hash:
                found.changed.append(sighting)
            if sighting.hash and max(status.st_mtime_ns, status.st_ctime_ns) < trusted_before:
                found.stamps.append((stamp, path))
        found.changed += (_gone(root, path) for path in known)
    return found


def _files(root: str, place: str) -> Iterator[tuple[str, os.stat_result]]:
    try:
        status = os.lstat(f"{root}/{place}")
    except (FileNotFoundError, NotADirectoryError):
        return
    parents = (place[:at] for at, letter in enumerate(place) if letter == "/")
    if any(os.path.islink(f"{root}/{parent}") for parent in parents):
        return
    if stat.S_ISREG(status.st_mode):
        yield place, status
    folders = [place] if stat.S_ISDIR(status.st_mode) else []
    while folders:
        folder = folders.pop()
        try:
            entries = list(os.scandir(f"{root}/{folder}"))
        except (FileNotFoundError, NotADirectoryError):
            continue
        for entry in entries:
            try:
                if entry.is_file(follow_symlinks=False):
                    yield f"{folder}/{entry.name}", entry.stat(follow_symlinks=False)
                elif entry.is_dir(follow_symlinks=False) and not paths.is_debris(entry.name):
                    folders.append(f"{folder}/{entry.name}")
            except FileNotFoundError:
                continue


def _look(root: Path, path: str, status: os.stat_result) -> Sighting:
    digest, content = None, None
    try:
        if status.st_size > limits.MEDIA_BYTES:
            digest = f"too-large-{status.st_size}-{status.st_mtime_ns}"
        elif status.st_size >= LARGE:
            digest = disk.digest(f"{root}/{path}")
        else:
            with open(f"{root}/{path}", "rb", buffering=0) as file:
                content = file.read()
            digest = hashlib.sha256(content).hexdigest()
    except FileNotFoundError:
        pass
    return Sighting(path, digest, content, status.st_mtime, status.st_ctime) if digest else _gone(root, path)


def _gone(root: Path, path: str) -> Sighting:
    folder = next(folder for folder in (root / path).parents if folder.is_dir())
    status = folder.stat()
    return Sighting(path, None, None, status.st_mtime, status.st_mtime)
