"""Claude Code's hooks, sent what it sends."""

import json
import subprocess
from contextlib import contextmanager

import pytest

from syllaba import Rejected
from syllaba.journal import lock
from tests.teaching.commands import run

EXITS = "screens/exits.json"


class Claude:
    def __init__(self, course, session="one"):
        self.root, self.session = course.root, session
        self.tools = course.author("agent:claude-code", connection=f"server-{session}")

    def message(self, event, **fields):
        sent = {"session_id": self.session, "cwd": str(self.root), "hook_event_name": event, **fields}
        return json.dumps(sent).encode()

    def send(self, event, **fields):
        done = run("agents", "hook", cwd=self.root, input=self.message(event, **fields))
        assert (done.status, done.stdout, done.stderr) == (0, "", "")

    @contextmanager
    def turn(self, prompt="Improve it"):
        self.send("UserPromptSubmit", prompt=prompt)
        yield self
        self.send("Stop")

    def hook(self, event, path, **given):
        self.send(event, tool_input={"file_path": str(self.root / path), **given})

    def edit(self, path, old, new, meanwhile=lambda: None, before_the_hook=lambda: None):
        self.hook("PreToolUse", path, old_string=old, new_string=new)
        meanwhile()
        retype(self.root / path, old, new)
        before_the_hook()
        self.hook("PostToolUse", path, old_string=old, new_string=new)

    def write(self, path, content):
        self.hook("PreToolUse", path, content=content)
        (self.root / path).write_bytes(content.encode())
        self.hook("PostToolUse", path, content=content)


def retype(file, old, new):
    content = file.read_bytes()
    assert old.encode() in content
    file.write_bytes(content.replace(old.encode(), new.encode(), 1))


def batches(course):
    return [(each["author"], each["request"], each["changes"]) for each in reversed(course.history())]


@pytest.fixture
def claude(course):
    return Claude(course)


def test_file_edits_and_tool_calls_are_one_turn_that_undoes_to_the_same_bytes(course, claude):
    before = course.files()
    with claude.turn("Add a drill"):
        claude.write("screens/drill.json", '{"id": "drill", "title": "Drill"}')
        claude.edit("course.json", '"exits"]', '"exits", "drill"]')
        claude.tools.run("mark", request="My own summary")
        claude.tools.update("intro", text="Rewritten.")
        claude.edit(EXITS, '"Close each door behind you."', '"Broken for now')
        claude.edit(EXITS, '"Broken for now', '"Shut the doors."')
    assert batches(course) == [("agent:claude-code", "Add a drill", 5)]
    assert course.human.undo()["kept"] == [] and course.files() == before


def test_a_persons_edits_just_before_meanwhile_and_just_after_stay_theirs(course, claude):
    def elsewhere():
        retype(course.root / "screens/summary.json", "again", "once more")

    with claude.turn():
        retype(course.root / EXITS, "Stay calm.", "Breathe.")
        claude.edit(EXITS, "Close each door", "Shut every door", meanwhile=elsewhere)
        retype(course.root / EXITS, "the lift", "a lift")
    assert batches(course) == [("agent:claude-code", "Improve it", 1), *[("external", None, 1)] * 3]
    course.human.undo()
    assert course.block("doors")["text"] == "Close each door behind you."
    assert course.block("steps")["text"] == "Breathe. Follow the green signs. Never use a lift."
    assert "once more" in course.block("recap")["text"]


def test_a_person_who_refuses_an_edit_and_makes_their_own_keeps_it(course, claude):
    with claude.turn():
        claude.hook("PreToolUse", EXITS, old_string="Stay calm.", new_string="Run.")
        retype(course.root / EXITS, "Stay calm.", "Walk.")
    assert batches(course) == [("agent:claude-code", "Improve it", 0), ("external", None, 1)]


@pytest.mark.parametrize("is_seen", [True, False])
def test_a_persons_edit_of_that_file_while_permission_is_asked_never_joins(course, claude, is_seen):
    def person():
        retype(course.root / EXITS, "Stay calm.", "Breathe.")
        if is_seen:
            course.history()

    with claude.turn():
        claude.edit(EXITS, "Close each door", "Shut every door", meanwhile=person)
    assert batches(course) == [("agent:claude-code", "Improve it", int(is_seen)), ("external", None, 1)]


def test_an_edit_joins_even_if_a_running_server_sees_it_first(course, claude):
    with claude.turn():
        claude.edit(EXITS, "Stay calm.", "Breathe.", before_the_hook=course.history)
    assert batches(course) == [("agent:claude-code", "Improve it", 1)]


def test_an_edit_joins_in_a_file_with_a_bom_windows_line_ends_and_curly_quotes(course, claude):
    (file := course.root / "theme/style.css").write_bytes("\ufeff/* It’s\r\nours */\r\n".encode())
    with claude.turn():
        claude.hook("PreToolUse", "theme/style.css", old_string="It's\nours", new_string="It's\nyours")
        retype(file, "ours", "yours")
    assert batches(course)[1:] == [("agent:claude-code", "Improve it", 1)]


def test_subagents_edits_of_one_file_join_together(course, claude):
    with claude.turn():
        claude.edit(EXITS, "Stay calm.", "Breathe.")
        claude.hook("PreToolUse", EXITS, old_string="green", new_string="lit")
        claude.edit(EXITS, "Close", "Shut", meanwhile=lambda: retype(course.root / EXITS, "green", "lit"))
    assert batches(course) == [("agent:claude-code", "Improve it", 2)]


@pytest.mark.parametrize("ending", ["Stop", "StopFailure", "Interrupt", "SessionEnd"])
def test_nothing_joins_a_turn_that_has_ended(course, claude, ending):
    claude.send("UserPromptSubmit", prompt="Improve it")
    claude.hook("PreToolUse", EXITS, old_string="Stay calm.", new_string="Breathe.")
    claude.send(ending)
    retype(course.root / EXITS, "Stay calm.", "Breathe.")
    claude.tools.update("intro", text="Later.")
    assert batches(course) == [
        ("agent:claude-code", "Improve it", 0),
        ("external", None, 1),
        ("agent:claude-code", None, 1),
    ]


def test_other_agents_and_other_sessions_keep_their_own_batches(course, claude):
    with claude.turn("First"), Claude(course, "two").turn("Second") as other:
        course.agent.run("mark", request="Third")
        claude.edit(EXITS, "Stay calm.", "Breathe.")
        other.write("theme/print.css", "p {}")
        course.agent.update("intro", text="By another agent.")
        course.author("agent:claude-code", connection="server/one/").update("recap", text="By the first.")
        other.tools.update("doors", text="By either.")
    assert [each[1:] for each in batches(course)] == [("First", 2), ("Second", 1), ("Third", 1), (None, 1)]


def test_a_turn_outlasts_a_long_wait_for_permission(course, claude):
    def wait():
        course.engine._executor.journal.store.run("UPDATE batches SET last_at = last_at - 7200")

    with claude.turn():
        claude.edit(EXITS, "Stay calm.", "Breathe.", meanwhile=wait)
    assert batches(course) == [("agent:claude-code", "Improve it", 1)]


def test_a_turn_that_is_undone_while_open_goes_on_in_a_new_batch(course, claude):
    with claude.turn():
        claude.edit(EXITS, "Stay calm.", "Breathe.")
        claude.tools.undo()
        claude.edit(EXITS, "Stay calm.", "Walk.")
    claude.tools.update("intro", text="Later.")
    assert [each[1:] for each in batches(course)[2:]] == [("Improve it", 1), (None, 1)]


def test_files_that_are_no_part_of_the_course_are_passed_over(course, claude):
    (course.root.parent / "screens").mkdir()
    with claude.turn("Half a character: \ud83d"):
        for path in ("notes.md", "../screens/other.json", "screens/.draft.json"):
            claude.write(path, "{}")
    assert batches(course) == [("agent:claude-code", "Half a character: \ufffd", 0)]


@pytest.mark.parametrize("message", [b"", b"[]", b"\xff", b'{"hook_event_name": "PreToolUse"}'])
def test_a_message_that_makes_no_sense_blocks_nothing(folder, message):
    done = run("agents", "hook", "--newer-option", cwd=folder, input=message)
    assert done.status == 0 and json.loads(done.stdout).keys() == {"systemMessage"}


def test_a_locked_course_blocks_nothing_and_the_person_is_told(course, claude, monkeypatch):
    monkeypatch.setattr(lock, "PATIENCE", 0.01)
    with course.engine._executor.journal.holding_lock("a long import"):
        done = run("agents", "hook", cwd=course.root, input=claude.message("UserPromptSubmit", prompt="Hi"))
    assert done.status == 0 and "a long import" in json.loads(done.stdout)["systemMessage"]


def test_an_agent_in_a_chat_cannot_report_as_a_hook(course):
    with course.turn() as turn, pytest.raises(Rejected, match="outside"):
        turn.run("hook", event="prompt", session="one")


def test_the_installed_command_line_runs_in_a_shell_from_any_folder(course, claude, monkeypatch):
    run("agents", "install", cwd=course.root)
    (group,) = json.loads((course.root / ".claude/settings.json").read_bytes())["hooks"]["UserPromptSubmit"]
    (hook,) = group["hooks"]
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(course.root))
    message = claude.message("UserPromptSubmit", prompt="Hello", cwd=str(course.root.parent))
    command = [hook["command"], *hook["args"]] if "args" in hook else hook["command"]
    assert subprocess.check_output(command, shell="args" not in hook, input=message) == b""
    assert batches(course) == [("agent:claude-code", "Hello", 0)]
