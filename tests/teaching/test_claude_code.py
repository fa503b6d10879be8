"""The real Claude Code, on a scripted model. Run as a module, this starts both, to share one network."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from syllaba.teaching.pages import skills
from tests.builders import syllaba
from tests.real_agents import isolated
from tests.real_agents.agents import AGENTS
from tests.real_agents.scripted_model import scripted_model

pytestmark = pytest.mark.real_agent


@pytest.fixture
def claude(home):
    if not (agents_path := os.environ.get("SYLLABA_TEST_AGENTS_PATH")):
        pytest.skip("the agents are not installed: source .ci/install-agents")
    packages = Path(agents_path.split(os.pathsep)[0]).parent
    program = min(packages.glob("@anthropic-ai/claude-agent-sdk-*/claude*"))

    def ask(folder, prompt, *steps):
        environment = {"PATH": isolated._SYSTEM_PATH, "HOME": str(home), **AGENTS["claude"].quiet}
        command = [sys.executable, "-m", "tests.teaching.test_claude_code"]
        if sys.platform == "linux" and isolated._succeeds([*isolated._ONLY_LOOPBACK, "true"], environment):
            command = [*isolated._ONLY_LOOPBACK, *command]
        words = [str(program), "-p", prompt, "--allowedTools", "Read,Write,Edit,Bash,mcp__syllaba"]
        job = json.dumps({"words": words, "folder": str(folder), "steps": steps}).encode()
        project = Path(__file__).parents[2]
        return json.loads(subprocess.check_output(command, input=job, env=environment, cwd=project))

    return ask


def test_a_prompt_is_one_turn_and_undo_keeps_what_was_not_announced(claude, course):
    root = course.root
    exits = root / "screens/exits.json"
    exits.write_bytes(b"\xef\xbb\xbf" + exits.read_bytes().replace(b"\n", b"\r\n"))
    assert syllaba("agents", "install", cwd=root).returncode == 0
    before, earlier = course.files(), len(course.history())
    old = '"id": "doors",\n            "type": "text",\n            "text": "Close'

    request = claude(
        root,
        "Make it friendlier",
        ("Read", {"file_path": str(exits)}),
        ("Edit", {"file_path": str(exits), "old_string": old, "new_string": old.replace("Close", "Shut")}),
        ("Bash", {"command": "echo 'p {}' > theme/unannounced.css"}),
        ("mcp__syllaba__syllaba_update", {"id": "intro", "set": {"text": "Hello!"}}),
        ("Write", {"file_path": str(root / "theme/print.css"), "content": "h1 {}  \n"}),
        "Done.",
    )

    assert all(skill.description[:40] in request for skill in skills())
    assert (
        "This folder is a Syllaba e-learning course" in request and "Start with syllaba_overview" in request
    )
    direct, turn = course.history()[: -earlier or None]
    assert (direct["author"], direct["files"]) == ("external", ["theme/unannounced.css"])
    assert (turn["author"], turn["request"], turn["changes"]) == (
        "agent:claude-code",
        "Make it friendlier",
        3,
    )
    assert not course.human.run("turn_summary", batch=turn["id"])["open"]
    assert course.human.undo()["undid"] == [turn["id"]]
    assert course.files() == before | {"theme/unannounced.css": b"p {}\n"}


def test_mcp_install_connects_it_in_any_folder(claude, course, home):
    assert syllaba("mcp", "install", "claude-code", course.root, cwd=home).returncode == 0
    claude(
        home, "Hello", ("mcp__syllaba__syllaba_update", {"id": "intro", "set": {"text": "Hello!"}}), "Done."
    )
    assert course.block("intro")["text"] == "Hello!"


if __name__ == "__main__":
    job = json.load(sys.stdin)
    with scripted_model(*job["steps"]) as model:
        environment = os.environ | AGENTS["claude"].login(model.url, "made-up")
        subprocess.run(
            job["words"], cwd=job["folder"], env=environment, stdout=sys.stderr, check=True, timeout=150
        )
    json.dump(json.dumps(model.requests[-1]), sys.stdout)
