"""The commands as a person runs them."""

import json
import os
import subprocess
import sys

import pytest

from tests.builders import files_of, syllaba


def test_a_course_is_started_found_and_shown(tmp_path):
    assert syllaba("init", "first-aid", "--language", "fr", cwd=tmp_path).returncode == 0
    (below := tmp_path / "first-aid" / "media").mkdir()

    for words, cwd in (
        (["project"], below),
        (["-C", "first-aid", "project"], tmp_path),
        (["project", "-C", below], "/"),
        (["project", "first-aid"], tmp_path),
    ):
        overview = json.loads(syllaba(*words, "--json", cwd=cwd).stdout)
        assert (overview["title"], overview["language"]) == ("First aid", "fr")
    again = syllaba("init", "first-aid", cwd=tmp_path)
    assert (again.returncode, "is a course already" in again.stderr) == (1, True)


def test_outside_a_course_the_error_says_how_to_begin(tmp_path):
    result = syllaba("history", cwd=tmp_path)
    assert (
        result.returncode,
        result.stdout,
        "syllaba init" in result.stderr,
        "Traceback" in result.stderr,
    ) == (1, "", True, False)
    assert json.loads(syllaba("history", "--json", cwd=tmp_path).stdout)["error"]["code"] == "no-course"
    assert files_of(tmp_path) == {}


def test_validate_names_a_broken_file_with_its_line_and_fails(folder):
    (folder / "screens/exits.json").write_bytes(b'{"id": "exits",\n\n"title" "A"}')
    result = syllaba("validate", cwd=folder)
    assert (result.returncode, "screens/exits.json:3" in result.stdout) == (1, True)


def test_validate_prints_errors_last_where_they_are_seen(folder):
    blocks = [
        {"id": "lost", "type": "text", "text": "[Go](screen:nowhere)"},
        {"id": "blank", "type": "text", "text": ""},
    ]
    (folder / "screens/exits.json").write_text(
        json.dumps({"id": "exits", "title": "Exits", "blocks": blocks})
    )
    starts = [line.split()[0] for line in syllaba("validate", cwd=folder).stdout.splitlines()[:-1:2]]
    assert (starts[0], starts[-1]) == ("warning", "error")


@pytest.mark.parametrize(
    ("environment", "author"), [({}, "agent:shell"), ({"CLAUDECODE": "1"}, "agent:claude-code")]
)
def test_without_a_terminal_a_command_is_an_agents(course, monkeypatch, environment, author):
    monkeypatch.delenv("CLAUDECODE", raising=False)
    syllaba(
        "tools",
        "call",
        "syllaba_remove",
        "--args",
        '{"id": "doors"}',
        cwd=course.root,
        author=None,
        **environment,
    )
    assert course.history()[0]["author"] == author


def test_a_dry_run_shows_the_words_that_would_change_and_what_would_stay(course):
    with course.turn("Reword \x1b[2J it") as turn:
        turn.update("steps", text="Stay alert. Follow the green signs. Never use the lift.")
        turn.update("doors", text="Shut doors.")
    course.human.update("doors", text="Shut all doors.")

    shown = syllaba("undo", turn.batch, "--dry-run", cwd=course.root).stdout

    assert "screen exits\n  ~ steps (text) text: Stay [-alert-]{+calm+}. Follow" in shown
    assert "Would keep doors text: a later edit changed the same passage (human:author, b2)" in shown
    assert "\x1b" not in shown
    coloured = syllaba("diff", turn.batch, cwd=course.root, FORCE_COLOR="1").stdout
    assert "\x1b[32m\x1b[4malert" in coloured and "\x1b[2J" not in coloured


def test_blame_and_restore_read_well(course):
    with course.turn("Shorten it") as turn:
        turn.update("intro", text="Go.")

    assert "agent:writer  “Shorten it”" in syllaba("blame", "intro", cwd=course.root).stdout
    assert (
        "{+Know two ways out+}" in syllaba("restore", "intro", "--before", turn.batch, cwd=course.root).stdout
    )
    assert syllaba("restore", "intro", cwd=course.root).returncode == 2


def at_a_terminal(*words, cwd, typed):
    pty = pytest.importorskip("pty")
    keyboard, terminal = pty.openpty()
    own = {
        name: os.environ[name]
        for name in os.environ
        if name in ("PATH", "HOME", "LANG") or name.endswith(("_CONFIG", "_CONFIG_HOME"))
    }
    command = [sys.executable, "-m", "syllaba_cli", *words]
    with open(keyboard, "r+b", buffering=0) as screen:
        with subprocess.Popen(
            command, cwd=cwd, env=own | {"NO_COLOR": "1"}, stdin=terminal, stdout=terminal, stderr=terminal
        ) as process:
            screen.write(typed.encode())
        os.write(terminal, b"\0")
        shown = b""
        while not shown.endswith(b"\0"):
            shown += screen.read(4096)
        os.close(terminal)
    return process.returncode, shown.decode()


def test_at_a_terminal_undo_asks_before_it_passes_over_a_direct_edit(course):
    course.agent.update("intro", text="Rewritten.")
    with course.editing("summary") as data:
        data["title"] = "Mine"

    status, shown = at_a_terminal("undo", cwd=course.root, typed="n\n")

    assert (status, "direct edit of screens/summary.json" in shown, course.block("intro")["text"]) == (
        1,
        True,
        "Rewritten.",
    )
    assert at_a_terminal("undo", cwd=course.root, typed="y\n")[0] == 0
    assert (course.block("intro")["text"], course.history()[0]["author"][:6]) == (
        "Know two ways out.",
        "human:",
    )


def test_at_a_terminal_since_previews_and_lets_files_be_left_out(course):
    mark = course.human.run("mark", request="Tidy up")["batch"]
    for id in ("exits", "summary"):
        with course.editing(id) as data:
            data["title"] = "Changed"

    status, shown = at_a_terminal("undo", "--since", mark, cwd=course.root, typed="9\n2\ny\n")

    assert (status, "2  screens/summary.json" in shown) == (0, True)
    assert (course.screen("exits")["title"], course.screen("summary")["title"]) == (
        "Finding the exits",
        "Changed",
    )


@pytest.mark.parametrize("words", [["validate"], ["build"], ["history"]])
def test_an_ordinary_command_loads_no_heavy_library(folder, words):
    result = syllaba(*words, cwd=folder, PYTHONPROFILEIMPORTTIME="1")

    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "pydantic" in loaded
    assert not loaded & {"importlib.metadata", "rich", "mcp", "acp", "asyncio", "lxml", "PIL", "watchfiles"}
