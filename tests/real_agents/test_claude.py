"""The real Claude ACP adapter, on a scripted model."""

import json
import os

import pytest

from tests.builders import Workshop, syllaba
from tests.chats.puppetry import records
from tests.real_agents import isolated

pytestmark = pytest.mark.real_agent

ALLOW_EVERYTHING = {"permissions": {"allow": ["Bash", "Edit", "Write", "Read"], "defaultMode": "acceptEdits"}}


@pytest.fixture
def claude(tmp_path):
    if not (agents_path := os.environ.get("SYLLABA_TEST_AGENTS_PATH")):
        pytest.skip("the agents are not installed: source .ci/install-agents")
    home = tmp_path / "home"
    (home / ".claude").mkdir(parents=True)
    (home / ".claude/settings.json").write_text(json.dumps(ALLOW_EVERYTHING))

    def chat(folder, *steps, start=("--agent", "claude")):
        words = [*start, "--chat", "lesson", "-m", "Make the lesson friendlier."]
        return isolated.chat(folder, words, steps, home=home, agents_path=agents_path)

    return chat


def ours(tool, **arguments):
    return f"mcp__syllaba__syllaba_{tool}", arguments


def answer(folder, *words):
    done = syllaba(*words, "--json", cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def test_one_undo_takes_back_claudes_turn_on_a_real_lesson_and_keeps_the_authors_edit(
    claude, samples, tmp_path
):
    root = tmp_path / "shell"
    answer(tmp_path, "init", root)
    answer(root, "import", samples / "carpentries-shell/episodes/03-create.md")
    course = Workshop(root)
    course.engine.close()
    imported = course.files()
    screens = sorted(course.screens().values(), key=lambda screen: -len(screen["blocks"]))[:3]
    texts = [next(block for block in screen["blocks"] if block["type"] == "text") for screen in screens]
    neighbour = next(block for block in screens[0]["blocks"] if block["type"] == "text" and block != texts[0])

    run = claude(
        root,
        *(ours("update", id=block["id"], set={"text": "Welcome! " + block["text"]}) for block in texts),
        ("Write", {"file_path": str(root / "theme/style.css"), "content": "/* PRIVATE */"}),
        ours("overview"),
        ours("write_file", path="theme/style.css", text="h1 { color: teal; }\n"),
        ("Bash", {"command": f"KEY=PRIVATE touch {root}/PRIVATE", "description": "PRIVATE"}),
        "The lesson is friendlier.",
    )

    assert run["exit"] == 0, run["stderr"]
    assert "The lesson is friendlier." in run["stdout"]
    assert [bool(result.get("is_error")) for result in run["tool_results"]] == [0, 0, 0, 1, 0, 0, 1]
    changed = {path for path, content in course.files().items() if imported.get(path) != content}
    assert changed == {"theme/style.css", *(f"screens/{screen['id']}.json" for screen in screens)}
    assert "PRIVATE" not in json.dumps(records(root, "lesson"))

    path = f"screens/{screens[0]['id']}.json"
    old, new = (
        json.dumps(text, ensure_ascii=False).encode() for text in (neighbour["text"], "My own words.")
    )
    (root / path).write_bytes((root / path).read_bytes().replace(old, new))
    assert course.block(neighbour["id"])["text"] == "My own words."

    assert answer(root, "undo")["kept"] == []
    assert course.files() == imported | {path: imported[path].replace(old, new)}

    summary = answer(root, "history", "--chats")
    assert (summary["turns"], summary["ended"], summary["changes"]) == (1, {"completed": 1}, 4)
    assert summary["needs"] == [
        {"need": "*.css", "refusals": 1, "detours": {"syllaba_write_file": 1}},
        {"need": "shell:touch", "refusals": 1, "detours": {}},
    ]
    assert summary["tokens"] == run["billed"] | {"turns_unknown": 0}
    table = syllaba("history", "--chats", cwd=root).stdout
    assert "shell:touch" in table and f"{run['billed']['input']:,} in" in table


@pytest.mark.parametrize("start", [("--agent", "claude"), ("--agent-command", "claude-agent-acp")])
def test_claude_reads_the_course_but_not_other_chats_or_outside_whatever_its_settings(claude, course, start):
    with course.turn("A PRIVATE request", chat="other"):
        pass
    (course.root / ".claude").mkdir()
    (course.root / ".claude/settings.json").write_text(json.dumps(ALLOW_EVERYTHING))
    (outside := course.root.parent / "notes.md").write_text("PRIVATE")
    before = course.files()

    run = claude(
        course.root,
        ("Read", {"file_path": str(course.root / "course.json")}),
        ("Edit", {"file_path": str(course.root / "course.json"), "old_string": "format", "new_string": "x"}),
        ("Read", {"file_path": str(outside)}),
        ("Read", {"file_path": str(course.root / ".syllaba/chats/other.jsonl")}),
        ("Grep", {"pattern": "PRIV[A]TE", "output_mode": "content"}),
        ("Grep", {"pattern": "PRIV[A]TE", "output_mode": "content", "glob": "*.jsonl"}),
        ("Bash", {"command": "ls"}),
        "Done.",
        start=start,
    )

    assert "sections" in json.dumps(run["tool_results"][0])
    assert len(run["tool_results"]) == 7 and "PRIVATE" not in json.dumps(run["tool_results"])
    refused = [(each["tool"], each["target"]) for each in course.history(chat="lesson")[0]["refusals"]]
    assert refused == [("Edit", "course.json"), ("Read", "notes.md"), ("Bash", "ls")]
    assert course.files() == before


def test_a_model_that_fails_fails_the_turn(claude, course):
    run = claude(course.root, ours("update", id="intro", set={"text": "New."}), 400)
    end = records(course.root, "lesson")[-1]
    assert (run["exit"], end["outcome"], end["changes"]) == (1, "failed", 1)
    assert "400" in run["stderr"]
