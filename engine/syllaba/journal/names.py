"""What a disk makes of a name. Those of macOS and Windows take several spellings for one."""

import errno
import functools
import os
import stat
import sys
import unicodedata
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path, PureWindowsPath

from syllaba.errors import Rejected

_JUNCTION = 0xA0000003
"""IO_REPARSE_TAG_MOUNT_POINT. Other tags, such as OneDrive's, are on real files."""
_MAX_PATH = 259


def is_link_status(status: os.stat_result) -> bool:
    """Python reports a Windows junction as a folder, though it leads elsewhere as any link does."""
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION


def is_link(path: str | Path) -> bool:
    try:
        return is_link_status(os.lstat(path))
    except OSError:
        return False


def is_on_another_host(path: str, root: Path) -> bool:
    """Ask before touching a path from an agent: Windows signs in to a host just to look for a file on it."""
    drive = PureWindowsPath(path.replace("/", "\\").replace("\\??\\", "\\\\?\\", 1)).drive.lower()
    return drive.startswith("\\\\") and drive != PureWindowsPath(root).drive.lower()


def composed(name: str) -> str:
    return name if name.isascii() else unicodedata.normalize("NFC", name)


def as_typed(folder: str, name: str, listed: Container[str]) -> str:
    """Finder writes é as e and an accent. Where both find the file, it goes by the one that people type."""
    typed = composed(name)
    return typed if typed not in listed and os.path.lexists(f"{folder}/{typed}") else name


def is_found_in_any_case(root: str | Path, path: str) -> bool:
    """If so, finding a file at `path` does not show that this is its name."""
    top, _, rest = path.partition("/")
    return os.path.lexists(f"{root}/{top.upper()}/{rest}")


def check_spelling(root: Path, files: Mapping[str, tuple[object, object]]) -> None:
    """Of the files that a change makes. Each is given with its versions before and after."""
    for path, taken in _respelt(root, (path for path, (old, _) in files.items() if old is None)):
        if taken not in files or files[taken][1] is not None:
            message = f"{path} cannot be made: {taken} exists, and this disk ignores letter case."
            raise Rejected("name-taken", message, f"Spell it as {taken}, or choose another name.")


def _respelt(root: Path, new: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each new path that would land on, or in, something that is spelt otherwise, with that spelling."""
    ends = ((path, at) for path in new for at, letter in enumerate(path + "/") if letter == "/")
    for place, path in {path[:at]: path for path, at in ends}.items():
        folder, _, name = place.rpartition("/")
        if folder and os.path.lexists(f"{root}/{place}"):
            listed = {composed(each) for each in os.listdir(f"{root}/{folder}")}
            if (name := composed(name)) not in listed:
                alike = (each for each in listed if each.casefold() == name.casefold())
                yield path, f"{folder}/{next(alike, name)}"


def is_too_long(path: str) -> bool:
    return len(path) > _MAX_PATH and _has_short_paths()


def check_length(path: str) -> None:
    """Windows would say that there is no such file, which must not pass for a deletion."""
    if is_too_long(path):
        raise OSError(errno.ENAMETOOLONG, f"Its path is past Windows' limit of {_MAX_PATH} characters", path)


@functools.cache
def _has_short_paths() -> bool:
    if sys.platform == "win32":
        import ctypes

        if is_lifted := getattr(ctypes.WinDLL("ntdll"), "RtlAreLongPathsEnabled", None):
            is_lifted.restype = ctypes.c_bool
            return not is_lifted()
        return True
    return False


def from_home(path: str) -> str:
    """Expands a `~` that no shell has. `~$deck.pptx` is a file's name."""
    return os.path.expanduser(path) if path.replace(os.sep, "/").partition("/")[0] == "~" else path
