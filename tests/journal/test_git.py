"""Beside real git."""

import json
import os
import re
import shutil
import subprocess
import time

import pytest

from syllaba.journal import git as traces
from tests.journal.faults import needs_linux
from tests.journal.scene import assert_history_leads_to_the_files, opened

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
THEIRS = ["screens/exits.json", "screens/summary.json", "theme/style.css"]
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{role}_NAME": "Author" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "author@example.org" for role in ("AUTHOR", "COMMITTER")},
}


def git(folder, command, fails=False):
    done = subprocess.run(
        ["git", *command.split()], cwd=folder, env=ENVIRONMENT, capture_output=True, text=True
    )
    assert bool(done.returncode) == fails, done.stderr
    return done.stdout


def edit(folder, files, words):
    for path in files:
        file = folder / path
        if path.endswith(".json"):
            file.write_text(json.dumps(json.loads(file.read_text()) | {"title": words}, indent=2) + "\n")
        else:
            file.write_text(f"/* {words} */\n")


def commit(folder, files, words):
    edit(folder, files, words)
    git(folder, "commit -qam Edit")


def let_time_pass(folder):
    """What git has done so far was done long ago."""
    log = folder / ".git/logs/HEAD"
    log.write_text(re.sub(r"> \d+ ", "> 1000000000 ", log.read_text()))
    for path in (folder / ".git").iterdir():
        os.utime(path, (1e9, 1e9))
    os.utime(log, (1e9, 1e9))


@pytest.fixture
def repository(folder):
    """The branch `theirs` has changed three files, in two commits."""
    git(folder, "init -q -b main --template=")
    git(folder, "add -A")
    git(folder, "commit -qm Start")
    git(folder, "checkout -qb theirs")
    commit(folder, THEIRS[:1], "Theirs")
    commit(folder, THEIRS[1:], "Theirs")
    git(folder, "checkout -q main")
    return folder


def diverge(folder):
    commit(folder, ["screens/welcome.json"], "Ours")


def clash(folder):
    commit(folder, THEIRS[:1], "Ours")


def dirty(folder):
    edit(folder, THEIRS, "Unsaved")


def stashed(folder):
    dirty(folder)
    git(folder, "stash -q")


CASES = {
    "pull": (None, "pull -q . theirs", "git pull"),
    "pull that merges": (diverge, "pull -q --no-rebase --no-edit . theirs", "git pull"),
    "pull that rebases": (diverge, "pull -q --rebase . theirs", "git pull"),
    "checkout": (None, "checkout -q theirs", "git checkout"),
    "merge with conflicts": (clash, "merge theirs", "git merge"),
    "rebase": (diverge, "rebase -q theirs", "git rebase"),
    "rebase with conflicts": (clash, "rebase theirs", "git rebase"),
    "reset": (None, "reset -q --hard theirs", "git reset"),
    "stash": (dirty, "stash -q", "git stash"),
    "stash pop": (stashed, "stash pop -q", "git stash"),
}


@pytest.mark.parametrize("watch", [False, True], ids=["command", "server"])
@pytest.mark.parametrize("case", CASES)
def test_a_git_command_is_one_batch_that_can_be_undone(repository, case, watch, monkeypatch):
    prepare, command, label = CASES[case]
    monkeypatch.setattr(traces, "_REST", 0.02)
    if prepare:
        prepare(repository)
    let_time_pass(repository)
    with opened(repository, watch=watch) as course:
        before = course.files()
        git(repository, command, fails="conflicts" in case)

        (batch,) = course.history()
        assert (batch["author"], batch["request"], batch["files"]) == ("external", label, THEIRS)
        course.human.undo(batch["id"])
        assert course.files() == before


def test_a_merge_that_was_resolved_and_committed_unseen_is_one_batch(repository, monkeypatch):
    monkeypatch.setattr(traces, "_GAP", 0)
    clash(repository)
    let_time_pass(repository)
    with opened(repository) as course:
        git(repository, "merge theirs", fails=True)
        git(repository, f"checkout --theirs {THEIRS[0]}")
        commit(repository, THEIRS[:1], "Resolved")

        assert [(each["request"], each["files"]) for each in course.history()] == [("git merge", THEIRS)]


def test_commands_within_one_second_each_get_their_own_name(repository):
    with opened(repository) as course:
        for command in ("checkout -q theirs", "reset -q --hard main"):
            git(repository, command)
            batch = course.history()[0]
            assert (batch["request"], batch["files"]) == (f"git {command.split()[0]}", THEIRS)


@needs_linux
def test_restoring_files_is_one_batch_but_adding_them_is_not(repository):
    let_time_pass(repository)
    with opened(repository) as course:
        dirty(repository)
        time.sleep(0.02)
        git(repository, "commit -qam Edit")
        assert [each["request"] for each in course.history()] == [None] * 3

        git(repository, "restore --source=theirs --staged --worktree .")
        assert [(each["request"], each["files"]) for each in course.history()[:-3]] == [("git", THEIRS)]


@pytest.mark.parametrize("case", ["pull", pytest.param("checkout", marks=needs_linux)])
def test_saves_just_before_and_after_a_command_are_not_taken_for_its_work(repository, case):
    let_time_pass(repository)
    with opened(repository) as course:
        edit(repository, ["screens/welcome.json"], "Before")
        time.sleep(0.02)
        git(repository, CASES[case][1])
        time.sleep(0.02)
        edit(repository, ["course.json"], "After")

        assert [each["files"] for each in course.history()] == [
            ["course.json"],
            THEIRS,
            ["screens/welcome.json"],
        ]


@pytest.mark.parametrize("watch", [False, True], ids=["command", "server"])
def test_a_call_in_the_middle_of_a_checkout_waits_for_its_end(repository, watch):
    (repository / ".git/info").mkdir()
    (repository / ".git/info/attributes").write_text("*.css filter=slow\n")
    let_time_pass(repository)
    with opened(repository, watch=watch) as course:
        command = ["git", "-c", "filter.slow.smudge=sleep 0.4; cat", "checkout", "-q", "theirs"]
        with subprocess.Popen(command, cwd=repository, env=ENVIRONMENT) as checkout:
            while checkout.poll() is None:
                course.history()
                time.sleep(0.01)

        assert [(each["request"], each["files"]) for each in course.history()] == [("git checkout", THEIRS)]


def test_a_course_in_a_subfolder_of_a_worktree_knows_a_checkout(folder, tmp_path):
    git(tmp_path, "init -q -b main --template=")
    git(tmp_path, "add -A")
    git(tmp_path, "commit -qm Start")
    commit(folder, THEIRS, "Theirs")
    git(tmp_path, "worktree add -q --detach tree main~")
    with opened(tmp_path / "tree" / folder.name) as course:
        git(course.root, "checkout -q --detach main")

        assert [(each["request"], each["files"]) for each in course.history()] == [("git checkout", THEIRS)]


def test_conflict_markers_are_named_and_block_only_their_file(repository):
    clash(repository)
    with opened(repository) as course:
        git(repository, "merge theirs", fails=True)
        conflicted = (repository / THEIRS[0]).read_bytes()

        assert course.errors() == [("conflict-markers", THEIRS[0])]
        course.agent.update("intro", text="Changed.")
        assert not course.engine.call("syllaba_remove", {"id": "doors"}, course.agent.caller)["ok"]
        assert (repository / THEIRS[0]).read_bytes() == conflicted

        git(repository, f"checkout --theirs {THEIRS[0]}")
        assert course.errors() == []
        assert_history_leads_to_the_files(repository)


def test_undo_restore_and_maintenance_leave_git_and_its_commits_alone(repository):
    def git_folder():
        found = (repository / ".git").rglob("*")
        return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in found}

    with opened(repository) as course:
        before = course.files()
        first = course.agent.rename("exits", "routes")
        git(repository, "add -A")
        git(repository, "commit -qm Mine")
        assert ".syllaba" not in git(repository, "ls-files")
        untouched = git_folder()

        course.human.run("restore", id="course", before=first["batch"])
        course.human.undo()
        course.human.redo()
        course.human.run("doctor")
        course.human.run("backup")
        course.human.run("gc", before="now")

        assert course.files() == before
        assert git_folder() == untouched
        assert git(repository, "log -1 --format=%s") == "Mine\n"
