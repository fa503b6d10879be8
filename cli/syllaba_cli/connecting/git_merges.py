"""Finds the merges that git is making or has made on this branch, by the traces that it leaves."""

import os
import re
from collections import Counter
from collections.abc import Container, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from syllaba.merging.lists import OURS, THEIRS
from syllaba.unjournaled import read_text
from syllaba_cli.connecting.git_setup import run_git

_LOG = "log", "--no-show-signature", "--encoding=UTF-8"
_SQUASHED = re.compile(r"^commit ([0-9a-f]{40,})$", re.MULTILINE)
_ONTO = re.compile(r"\(finish\): \S+ onto ([0-9a-f]{40,})$")


class Merge(NamedTuple):
    name: str
    """Differs when a merge is taken back and made again."""
    ours: str
    theirs: str
    local: int
    base: str | None = None
    stop: str = ""
    """For one that awaits its commit: what names it once it has that."""
    is_guess: bool = False
    last_step: "Merge | None" = None
    """Of a rebase that has stopped, should the steps before it be past settling."""


class _Commit(NamedTuple):
    id: str
    parents: str
    authored: str
    subject: str


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = Path(self.ask("rev-parse", "--absolute-git-dir"))

    def ask(self, *words: str, lines: list[str] | None = None) -> str:
        given = os.fsencode("".join(f"{each}\n" for each in lines or ()))
        return os.fsdecode(run_git(self.root, *words, input=given)).removesuffix("\n")

    def has_commits(self) -> bool:
        return bool(self.ask("rev-list", "-1", "--ignore-missing", "HEAD", "--"))

    def uncommitted(self, stops: Container[str]) -> Iterator[Merge]:
        """What git has put in the files, and in no commit. `stops` are those that were settled."""
        head = self.ask("rev-parse", "HEAD")
        onto = self._note("rebase-merge/onto") or self._note("rebase-apply/onto")
        if theirs := self._note("MERGE_HEAD"):
            yield self._stopped("MERGE_HEAD", head, theirs, OURS)
        elif onto and (pick := self._note("REBASE_HEAD")):
            step = self._stopped("REBASE_HEAD", head, pick, THEIRS, f"{pick}^")
            ours, base = self._before_picks(head, f"{pick}^", onto, stops)
            yield step._replace(ours=ours, base=base, last_step=step)
        elif pick := self._note("CHERRY_PICK_HEAD"):
            yield self._stopped("CHERRY_PICK_HEAD", head, pick, OURS, f"{pick}^")
        elif found := _SQUASHED.search(read_text(self.folder / "SQUASH_MSG") or ""):
            # The message stays when the files are put back.
            yield self._stopped("SQUASH_MSG", head, found[1], OURS)._replace(is_guess=True)
        elif stash := self._newest_stash():
            yield Merge(stash.id, head, stash.id, THEIRS, stash.parents.split()[0], is_guess=True)

    def committed(self, done: Container[str]) -> Iterator[Merge]:
        """Newest first, without those that are `done` or were settled while git had stopped."""
        for name, commit, before, action in self._moves():
            if name in done:
                continue
            command, _, outcome = action.partition(": ")
            merge = None
            if onto := _ONTO.search(action):
                ours, base = self._before_picks(commit.id, before, onto[1], done)
                merge = Merge(name, ours, before, THEIRS, base)
            elif command == "commit (merge)" or outcome.startswith("Merge made by"):
                merge = Merge(name, before, commit.parents.split()[-1], OURS)
            elif "cherry-pick" in command and (pick := self._original(commit)):
                merge = Merge(name, before, pick, OURS, f"{pick}^")
            elif action == "commit: Squashed commit of the following:":
                found = _SQUASHED.search(self.ask(*_LOG, "-1", "--format=%B", commit.id, "--"))
                merge = found and Merge(name, before, found[1], OURS)
            if merge and (outcome.startswith("Merge made by") or f"{before} {merge.theirs}" not in done):
                yield merge

    def _moves(self) -> Iterator[tuple[str, _Commit, str, str]]:
        """The branch's way to its commit: each move's name, its commit, the one before, and its command."""
        branch = self.ask("rev-parse", "--symbolic-full-name", "HEAD")
        log = self.ask(*_LOG, "-g", "-1000", "--format=%H%x00%P%x00%at%x00%s%x00%gs", branch, "--")
        entries = [line.split("\0") for line in log.split("\n") if line]
        left, sought = Counter(entry[0] for entry in entries), None
        for (*fields, action), (before, *_) in pairwise(entries):
            commit = _Commit(*fields)
            left[commit.id] -= 1
            if sought in (None, commit.id):
                # What a reset took back is no part of the branch.
                sought = commit.id if action.startswith(("reset", "checkout", "branch")) else None
                if not sought:
                    yield f"{commit.id} {left[commit.id]}", commit, before, action

    def _before_picks(self, copy: str, original: str, onto: str, stops: Container[str]) -> tuple[str, str]:
        """Go back from both past the commits that a rebase copied, as far as one dropped or settled."""
        lines = (self._commits("--first-parent", f"{onto}..{tip}") for tip in (copy, original))
        for new, old in zip(*lines, strict=False):
            is_copy = (new.authored, new.subject) == (old.authored, old.subject) and old.parents
            if not is_copy or f"{new.parents} {old.id}" in stops:
                break
            copy, original = new.parents.split()[0], old.parents.split()[0]
        return copy, original

    def _original(self, copy: _Commit) -> str | None:
        """Git keeps no word of what it cherry-picked, but the copy has its date and subject."""
        others = self._commits("--all", f"--max-age={copy.authored}", "--not", copy.id)
        return next((each.id for each in others if each[2:] == copy[2:] and each.parents), None)

    def _newest_stash(self) -> _Commit | None:
        """Once applied, as by `pull --autostash`, a stash is only a loose object that nothing names."""
        objects = self.root / self.ask("rev-parse", "--git-path", "objects")
        loose = [file.parent.name + file.name for file in objects.glob("??/*")]
        typed = self.ask("cat-file", "--buffer", "--batch-check=%(objecttype) %(objectname)", lines=loose)
        commits = re.findall(r"^commit (\w+)$", typed, re.MULTILINE)
        found = self._commits("--no-walk", "--glob=refs/stas[h]", "--stdin", lines=commits)
        stashes = (each for each in found if " " in each.parents)
        return next((each for each in stashes if each.subject.startswith(("WIP on ", "On "))), None)

    def _commits(self, *words: str, lines: list[str] | None = None) -> list[_Commit]:
        log = self.ask(*_LOG, "--format=%H%x00%P%x00%at%x00%s", *words, "--", lines=lines)
        return [_Commit(*line.split("\0")) for line in log.split("\n") if line]

    def _stopped(self, note: str, head: str, theirs: str, local: int, base: str | None = None) -> Merge:
        stop = f"{head} {theirs}"
        return Merge(f"{stop} {(self.folder / note).stat().st_mtime_ns}", head, theirs, local, base, stop)

    def _note(self, name: str) -> str:
        return (read_text(self.folder / name) or "").partition("\n")[0]
