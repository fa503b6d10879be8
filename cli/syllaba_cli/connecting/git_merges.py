"""Finds the commits of the merge or rebase that git is making or has just made, and settles it."""

import io
import os
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from syllaba.course import paths
from syllaba.course.jsontext import Unreadable
from syllaba.errors import Rejected
from syllaba.merging.courses import Settlement, matters, settle
from syllaba.merging.lists import OURS, THEIRS
from syllaba.unjournaled import read_bytes, read_text, write_bytes, write_text
from syllaba_cli.connecting.git_setup import run_git

_SETTLED = "syllaba-settled"
"""In git's folder. A conflict that was settled for the side that git had chosen must not be marked again."""


class _Merge(NamedTuple):
    ours: str
    theirs: str
    local: int
    base: str | None = None


def settle_latest(root: Path) -> dict[str, Any]:
    done = Settlement({}, [], [])
    if merge := _latest(root):
        record = _in_git(root, _SETTLED)
        name = f"{merge.ours} {merge.theirs} {_ask(root, 'rev-parse', '--show-prefix')}\n"
        if name not in (settled := read_text(record) or ""):
            done = _settlement(root, merge)
            for path, content in done.files.items():
                if content is None:
                    (root / path).unlink()
                else:
                    write_bytes(root / path, content)
            if done.files:
                write_text(record, settled + name)
    return {"ok": True, "files": list(done.files), "conflicts": done.conflicts, "notes": done.notes}


def _settlement(root: Path, merge: _Merge) -> Settlement:
    base = merge.base or _ask(root, "merge-base", merge.ours, merge.theirs)
    listing = "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--relative", base
    changed = {path for side in merge[:2] for path in _ask(root, *listing, side).split("\0")}
    wanted = [path for path in changed | {paths.COURSE_FILE} if matters(path) and path.isprintable()]
    earlier, ours, theirs = (_tree(root, commit, wanted) for commit in (base, merge.ours, merge.theirs))
    try:
        return settle(earlier, ours, theirs, merge.local, lambda path: read_bytes(root / path))
    except Unreadable as problem:
        message = f"One of the merged commits has a file that cannot be read: {problem.reason}."
        raise Rejected(problem.code, message, "Check moved and removed blocks by hand.") from None


def _latest(root: Path) -> _Merge | None:
    if _in_git(root, "MERGE_HEAD").exists():
        ours, theirs = _ask(root, "rev-parse", "HEAD", "MERGE_HEAD").split()
        return _Merge(ours, theirs, OURS)
    if _in_git(root, "rebase-merge").exists() and _in_git(root, "REBASE_HEAD").exists():
        ours, theirs, base = _ask(root, "rev-parse", "HEAD", "REBASE_HEAD", "REBASE_HEAD^").split()
        return _Merge(ours, theirs, THEIRS, base)
    if not _in_git(root, "logs/HEAD").exists():
        return None
    log = _ask(root, "log", "--walk-reflogs", "-1000", "--no-show-signature", "--format=%H%x00%P%x00%gs")
    is_rebase = False
    for (commit, parents, subject), (before, *_) in pairwise(line.split("\0") for line in log.split("\n")):
        command, _, outcome = subject.partition(": ")
        is_rebase = is_rebase or command.endswith("(finish)")
        if is_rebase:
            if command.endswith("(start)"):
                return _Merge(commit, before, THEIRS)
        elif command == "commit (merge)" or outcome.startswith("Merge made by"):
            return _Merge(before, parents.split()[-1], OURS)
        elif not command.startswith("commit"):
            break
    return None


def _tree(root: Path, commit: str, wanted: list[str]) -> dict[str, bytes]:
    asked = b"".join(os.fsencode(f"{commit}:./{path}\n") for path in wanted)
    answers, files = io.BytesIO(run_git(root, "cat-file", "--batch", input=asked)), {}
    for path in wanted:
        if (size := answers.readline().split()[-1]) != b"missing":
            files[path] = answers.read(int(size) + 1)[:-1]
    return files


def _in_git(root: Path, name: str) -> Path:
    return root / _ask(root, "rev-parse", "--git-path", name)


def _ask(root: Path, *words: str) -> str:
    return os.fsdecode(run_git(root, *words)).removesuffix("\n")
