"""How another program starts this installation of Syllaba."""

import filecmp
import os
import re
import shutil
import sys
import sysconfig
from pathlib import Path

from syllaba import settings

_MODULE = ["-P", "-m", "syllaba_cli"]


def _script() -> Path | None:
    name = "syllaba.exe" if sys.platform == "win32" else "syllaba"
    folders = [sysconfig.get_path("scripts")]
    if sys.prefix == sys.base_prefix:
        folders.append(sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user")))
    return next((file for folder in folders if (file := Path(folder, name)).is_file()), None)


def by_path() -> list[str]:
    """A desktop program does not get the shell's PATH."""
    # -P keeps the working folder, which may be someone else's course, off the module path.
    return [str(script)] if (script := _script()) else [sys.executable, *_MODULE]


def by_name() -> list[str]:
    """For files that a team shares: the bare name, if it leads here without an activated environment."""
    script, found = _script(), shutil.which("syllaba")
    if not (script and found and filecmp.cmp(script, found, shallow=False)):
        return by_path()
    is_environment = sys.prefix != sys.base_prefix or "CONDA_PREFIX" in os.environ
    return by_path() if is_environment and Path(found).parent == script.parent else ["syllaba"]


def is_launch(words: list[str]) -> bool:
    """Whether Syllaba could have written these words. Others, such as `uvx syllaba`, are the author's."""
    return words[1:] == _MODULE or (
        len(words) == 1 and bool(re.search(r"(^|[/\\])syllaba(\.exe)?$", words[0]))
    )


def environment() -> dict[str, str]:
    """What a desktop program must be told to find the same settings, and so the same library."""
    is_moved = os.environ.get("SYLLABA_CONFIG") or os.environ.get("XDG_CONFIG_HOME")
    return {"SYLLABA_CONFIG": str(settings.folder())} if is_moved else {}
