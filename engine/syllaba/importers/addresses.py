"""From an address in a lesson to the file on this machine that it means."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from syllaba.importers.reach import Reach

# One letter before the colon is a Windows drive. Two slashes start a host's name: on Windows, even
# looking for such a file would sign in to that host.
_ELSEWHERE = re.compile(r"[a-z][a-z0-9+.-]+:|[/\\]{2}", re.IGNORECASE)
_LOCAL_FILE = re.compile(r"^file://(?:localhost)?(?:/(?=[a-z]:)|(?=/))", re.IGNORECASE)


def local_path(target: str) -> str | None:
    """The path in an address, empty for a bare `#fragment`, or `None` if it leads off this machine."""
    path = unquote(re.split("[?#]", _LOCAL_FILE.sub("", target))[0]).replace("\\", "/")
    return None if _ELSEWHERE.match(path) or "\0" in path else path


def find_file(path: str, folder: Path, reach: Reach) -> Path | None:
    """`path` as a lesson in `folder` means it, if that file exists and is within reach."""
    for base, rest in _readings(path, folder):
        if reach.allows(base / rest) and (found := _in_any_case(base, rest)) and reach.allows(found):
            return found
    return None


def _readings(path: str, folder: Path) -> Iterator[tuple[Path, str]]:
    yield folder, path
    if path.startswith("/"):
        # On a site or in a repository, this starts at its top folder.
        yield from ((top, path[1:]) for top in (folder, *folder.parents))


def _in_any_case(base: Path, path: str) -> Path | None:
    """A lesson written on macOS or Windows finds its files whatever their letter case."""
    found = base
    for name in Path(path).parts:
        if not os.path.lexists(found / name):
            try:
                [name] = [other for other in os.listdir(found) if other.casefold() == name.casefold()]
            except (OSError, ValueError):
                return None
        found /= name
    return found if os.path.isfile(found) else None
