"""The real bwrap, which is installed with the agents, around an agent that never asks."""

import json
import shlex

import pytest

from syllaba_chat.sandbox import sandbox
from tests.builders import syllaba
from tests.chats.puppetry import PUPPET, chat_with, replies, script, turns, update

pytestmark = pytest.mark.real_agent


@pytest.fixture
def bwrap(course):
    if not sandbox(course.root, hide_course=False):
        pytest.skip("bwrap is missing, or has no namespaces here")


@pytest.mark.parametrize("flags", [(), ("--stdio",)], ids=["http", "stdio"])
def test_in_the_sandbox_only_our_tools_write_and_the_journal_is_hidden(course, bwrap, flags):
    root = course.root
    steps = [
        ("file", [f"{root}/screens/welcome.json", "Mine"]),
        ("file", [f"{root}/.syllaba/new", "Mine"]),
        ("file", [f"{root}/.syllaba/chats/c.jsonl"]),
        update("intro", "Through the tool."),
        ("file", [f"{root}/screens/welcome.json"]),
    ]
    (turn,) = turns(chat_with(course, *flags), steps)
    *errors, _, screen = replies(turn)
    assert errors == ["EROFS", "EROFS", "ENOENT"]
    assert "Through the tool." in screen and turn["direct_edits"] == []


def test_limited_to_a_section_the_sandbox_hides_the_course_but_not_an_agent_that_lives_there(course, bwrap):
    *python, source = PUPPET
    with open(source, encoding="utf-8") as file:
        (course.root / "agent.py").write_text(file.read(), encoding="utf-8")
    steps = script(("file", [f"{course.root}/course.json"]), update("intro", "New."))
    words = (
        "--agent-command",
        shlex.join([*python, "agent.py"]),
        "--section",
        "basics",
        "-m",
        steps,
        "--json",
    )
    (turn,) = json.loads(syllaba("chat", *words, cwd=course.root).stdout)["turns"]
    assert (replies(turn)[0], turn["changes"]) == ("ENOENT", 1)
