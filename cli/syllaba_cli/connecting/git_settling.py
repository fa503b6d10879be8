"""Settles each of git's merges once, and writes the result so that an interrupted run can be finished."""

import io
import os
from itertools import islice
from pathlib import Path
from typing import Any

import orjson

from syllaba.course import paths
from syllaba.course.jsontext import Unreadable, conflict_line
from syllaba.errors import Rejected
from syllaba.journal.git import SETTLE_BEGAN, SETTLE_ENDED
from syllaba.merging.courses import Settlement, matters, settle
from syllaba.unjournaled import read_bytes, read_text, write_bytes, write_text
from syllaba_cli.connecting.git_merges import Merge, Repository
from syllaba_cli.connecting.git_setup import run_git

_AT_ONCE = 50
"""Committed merges in one run. Only a clone that was in use before its first `settle` has more."""
_MARKABLE = (".json", ".css", ".html", ".js", ".vtt")


def settle_merges(root: Path) -> dict[str, Any]:
    run = _Run(Repository(root))
    if run.git.has_commits():
        run.settle_all()
    answer = {"files": list(run.files), "conflicts": run.conflicts, "notes": run.notes}
    return {"ok": True, **answer, "unsettled": run.unsettled}


class _Run:
    def __init__(self, git: Repository) -> None:
        self.git, self._root = git, git.root
        self.files: dict[str, None] = {}
        self.conflicts: list[str] = []
        self.notes: list[str] = []
        self.unsettled: list[str] = []
        # A conflict that was settled for the side that git had chosen must not be marked again.
        own = git.folder / "syllaba" / git.ask("rev-parse", "--show-prefix")
        self._record, self._under_way = own / ".settled", own / ".settling"
        self._done = set((read_text(self._record) or "").splitlines())

    def settle_all(self) -> None:
        for merge in self.git.uncommitted(self._done):
            if merge.name not in self._done:
                self._settle(merge)
        self.conflicts = self._marked()
        # A file with markers cannot be read, so the earlier merges wait for the next run.
        for merge in islice(self.git.committed(self._done), _AT_ONCE):
            if self.conflicts and not self._written(merge):
                break
            self._settle(merge)
            self.conflicts = self._marked() if self.files else []

    def _settle(self, merge: Merge) -> None:
        try:
            done = self._settlement(merge)
        except Rejected as refusal:
            if refusal.code != "unsettled":
                raise
            self.unsettled.append(f"{refusal.message} {refusal.hint}")
            # While git waits, the person can still put the file back and try again.
            self._note(merge.stop or merge.name)
            return
        self._write(merge, done.files)
        self.files |= dict.fromkeys(done.files)
        self.notes += done.notes
        if done.files or not merge.is_guess:
            self._note(merge.name, merge.stop)
        if done.files:
            self._under_way.unlink()

    def _settlement(self, merge: Merge) -> Settlement:
        commits = self._commits(merge)
        if commits is None:
            return Settlement({}, [], [])
        listing = "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--relative", commits[0]
        changed = [set(filter(matters, self.git.ask(*listing, each).split("\0"))) for each in commits[1:]]
        if not all(changed):
            return Settlement({}, [], [])
        wanted = [path for path in {paths.COURSE_FILE}.union(*changed) if path.isprintable()]
        base, ours, theirs = (self._tree(commit, wanted) for commit in commits)
        written = self._written(merge)

        def present(path: str) -> bytes | None:
            found = read_bytes(self._file(path))
            return written[path][0] if path in written and found == written[path][1] else found

        try:
            return settle(base, ours, theirs, merge.local, present, is_guess=merge.is_guess)
        except Unreadable as problem:
            if merge.is_guess:
                return Settlement({}, [], [])
            message = f"One of the merged commits has a file that cannot be read: {problem.reason}."
            refusal = Rejected("unsettled", message, "Check moved and removed blocks by hand.")
        except Rejected as other:
            refusal = other
        if merge.last_step and (done := self._settlement(merge.last_step)).files:
            return done
        raise refusal

    def _commits(self, merge: Merge) -> list[str] | None:
        """The base and both sides, if they have a common past and git still has it."""
        try:
            base = merge.base or self.git.ask("merge-base", merge.ours, merge.theirs)
            return [self.git.ask("rev-parse", "--verify", base), merge.ours, merge.theirs]
        except Rejected:
            return None

    def _tree(self, commit: str, wanted: list[str]) -> dict[str, bytes]:
        # Git reads a folder's whole tree anew for each path that it is asked for, so ask by hash.
        listed = self.git.ask("ls-tree", "-r", "-z", commit).split("\0")
        hashes = {path: about.split()[2] for about, _, path in (e.partition("\t") for e in listed) if path}
        held = [path for path in wanted if path in hashes]
        asked = os.fsencode("".join(f"{hashes[path]}\n" for path in held))
        answers = io.BytesIO(run_git(self._root, "cat-file", "--buffer", "--batch", input=asked))
        return {path: answers.read(int(answers.readline().split()[-1]) + 1)[:-1] for path in held}

    def _write(self, merge: Merge, files: dict[str, bytes | None]) -> None:
        """What the files held is noted first, so that the next run can work the same result out again."""
        if not files:
            return
        pairs = {path: (read_bytes(self._file(path)), content) for path, content in files.items()}
        pairs |= self._written(merge)
        texts = {path: [each and each.decode("latin-1") for each in pair] for path, pair in pairs.items()}
        write_bytes(self._under_way, orjson.dumps({merge.name: texts}))
        if not self.files:
            (self.git.folder / SETTLE_BEGAN).touch()
        # A block is better in two files for a moment than in none.
        for path, content in sorted(
            files.items(), key=lambda each: len(pairs[each[0]][0] or b"") - len(each[1] or b"")
        ):
            if content is None:
                self._file(path).unlink(missing_ok=True)
            else:
                write_bytes(self._file(path), content)
        (self.git.folder / SETTLE_ENDED).touch()

    def _written(self, merge: Merge) -> dict[str, tuple[bytes | None, bytes | None]]:
        """Each file before and after a run that was interrupted."""
        texts = orjson.loads(read_bytes(self._under_way) or b"{}").get(merge.name, {})
        return {path: tuple(each and each.encode("latin-1") for each in pair) for path, pair in texts.items()}

    def _file(self, path: str) -> Path:
        file = self._root / path
        if any(each.is_symlink() for each in (file, *file.parents[: path.count("/")])):
            raise Rejected("path-outside-course", f"{path} is behind a link.", "Replace it with a real file.")
        return file

    def _note(self, *names: str) -> None:
        self._done.update(filter(None, names))
        write_text(self._record, "".join(f"{name}\n" for name in sorted(self._done)))

    def _marked(self) -> list[str]:
        changed = self.git.ask("diff", "--name-only", "--no-renames", "--relative", "-z", "HEAD", "--")
        new = self.git.ask("ls-files", "--others", "--exclude-standard", "-z")
        files = (
            (path, self._root / path)
            for path in sorted({*changed.split("\0"), *new.split("\0")})
            if paths.is_journaled(path) and path.endswith(_MARKABLE) and not path.startswith("sources/")
        )
        return [path for path, file in files if file.is_file() and conflict_line(file.read_bytes())]
