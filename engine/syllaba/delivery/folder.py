"""Writes a site into a folder. It replaces only what an earlier build wrote, and only once all is ready."""

import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import orjson

from syllaba.course import paths
from syllaba.errors import Rejected
from syllaba.journal import disk
from syllaba.render.media import Copy, Output

MANIFEST = ".syllaba-build.json"
"""Lists the files that Syllaba wrote."""
_STAGING = ".syllaba-staging"
_ELSEWHERE = "Name a new or empty folder, or one that holds an earlier build."


def write_site(out: Path, outputs: Iterable[Output], copy: Callable[[str, Path], None]) -> dict[str, int]:
    """Gives each file's size. The files are put in place in the order given, so the page should be last."""
    earlier = _earlier_files(out)
    is_new, staging = not out.exists(), out / _STAGING
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    try:
        sizes: dict[str, int] = {}
        for number, (name, content) in enumerate(outputs):
            _check_place(out, name, earlier)
            staged = staging / str(number)
            if isinstance(content, Copy):
                copy(content.path, staged)
            else:
                staged.write_bytes(content)
            sizes[name] = staged.stat().st_size
        # Listed first, so that a build that is killed from here on leaves no file that seems someone else's.
        _write_manifest(out, {*earlier, *sizes})
        for number, name in enumerate(sizes):
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            disk.replace(str(staging / str(number)), str(out / name))
        _remove(out, earlier.difference(sizes), sizes)
        _write_manifest(out, sizes)
        return sizes
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        if is_new:
            with suppress(OSError):
                out.rmdir()


def _earlier_files(out: Path) -> set[str]:
    if not os.path.lexists(out):
        return set()
    if not out.is_dir():
        raise Rejected("folder-not-empty", f"{out} is a file, and a site needs a folder.", _ELSEWHERE)
    with suppress(FileNotFoundError, orjson.JSONDecodeError):
        match orjson.loads((out / MANIFEST).read_bytes()):
            case {"files": list(names)}:
                return {name for name in names if isinstance(name, str) and _is_within(out, name)}
    if any(not paths.is_debris(entry.name) for entry in out.iterdir()):
        raise Rejected("folder-not-empty", f"{out} holds files that Syllaba did not build.", _ELSEWHERE)
    return set()


def _is_within(out: Path, name: str) -> bool:
    """No link on the way leads out of the folder."""
    is_plain = name.isprintable() and not name.startswith(("/", "\\")) and ".." not in Path(name).parts
    return is_plain and (out / name).parent.resolve().is_relative_to(out)


def _check_place(out: Path, name: str, earlier: set[str]) -> None:
    target = out / name
    if name in earlier and not target.is_dir():
        return
    is_free = not os.path.lexists(target) or any(_is_renamed(out, each, name) for each in earlier)
    if not is_free or not _is_within(out, name):
        message = (
            f"The build needs the name {target}, which is taken by something that Syllaba did not build."
        )
        raise Rejected("folder-not-empty", message, "Move that away, or build into another folder.")


def _is_renamed(out: Path, old: str, new: str) -> bool:
    """Where letter case does not count, a file whose name changed only in case is still the same file."""
    try:
        return old != new and old.casefold() == new.casefold() and (out / old).samefile(out / new)
    except OSError:
        return False


def _write_manifest(out: Path, names: Iterable[str]) -> None:
    staged = out / _STAGING / MANIFEST
    staged.write_bytes(orjson.dumps({"format": 1, "files": sorted(names)}, option=orjson.OPT_INDENT_2))
    disk.replace(str(staged), str(out / MANIFEST))


def _remove(out: Path, stale: set[str], current: Iterable[str]) -> None:
    folded = {name.casefold(): name for name in current}
    for name in stale:
        if _is_renamed(out, name, folded.get(name.casefold(), name)):
            continue
        with suppress(FileNotFoundError, IsADirectoryError):
            (out / name).unlink()
        with suppress(OSError):
            for folder in Path(name).parents[:-1]:
                (out / folder).rmdir()
