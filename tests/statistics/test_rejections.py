import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import anyio
import mcp
import pytest

from syllaba import Caller, Course
from syllaba.chats import rejections
from tests.builders import syllaba

SECRET = "MARKER-7f3"
AGENT = Caller("agent:writer")
WRONG = {"id": "intro", "set": {SECRET: SECRET}}


def rejected(chats, **filters):
    rows = chats.summary(**filters)["rejected"]["by_tool"]
    return {(row["tool"], row["step"], row["code"]): row["calls"] for row in rows}


def test_every_transport_is_counted_and_no_argument_is_kept(course, chats):
    async def over_mcp():
        command = mcp.StdioServerParameters(
            command=sys.executable, args=["-m", "syllaba_cli", "mcp", str(course.root)]
        )
        async with mcp.Client(command) as client:
            assert (await client.call_tool("syllaba_update", WRONG)).is_error
            assert (await client.call_tool(f"echo {SECRET}", {})).is_error

    code = course.engine.call("syllaba_update", WRONG, AGENT)["error"]["code"]
    syllaba("tools", "call", "syllaba_update", "--args", json.dumps(WRONG), cwd=course.root)
    anyio.run(over_mcp)
    steps = [{"tool": "syllaba_remove", "arguments": {"id": SECRET.lower()}}]
    course.engine.call("syllaba_apply", {"operations": steps}, AGENT)

    assert rejected(chats) == {
        ("syllaba_update", None, code): 3,
        ("other", None, "unknown-tool"): 1,
        ("syllaba_apply", "syllaba_remove", "unknown-id"): 1,
    }
    assert SECRET.lower() not in (course.root / ".syllaba" / rejections.LOG).read_text().lower()


def test_a_rejected_call_is_no_refusal_and_belongs_to_its_turn(course, chats):
    with course.turn() as first:
        course.engine.call("syllaba_read", {"id": "nothing"}, first.caller)
        course.engine.call("syllaba_remove", {"id": "nothing"}, AGENT)
    with course.turn() as second:
        course.engine.call("syllaba_nothing", {}, second.caller)

    found = chats.summary()
    assert (found["refusals"], found["turns_with_refusal"], found["rejected"]["calls"]) == (0, 0, 3)
    assert rejected(chats, turn=first.batch) == {("syllaba_read", None, "unknown-id"): 1}
    assert rejected(chats, turn=second.batch) == {("syllaba_nothing", None, "unknown-tool"): 1}
    assert len(rejected(chats, chat="chat")) == 2
    assert rejected(chats, agent="another") == rejected(chats, until="2020-01-01") == {}


def test_a_courses_first_call_is_counted_and_stays_out_of_git(folder):
    with Course.open(folder) as course:
        course.call("syllaba_read", {"wrong": 1}, AGENT)
        assert (folder / ".syllaba/.gitignore").exists()
        assert course.run("syllaba_chat_summary", {}, AGENT)["rejected"]["calls"] == 1


def test_the_log_is_bounded_and_keeps_the_newest(course, chats, monkeypatch):
    monkeypatch.setattr(rejections, "LOG_BYTES", 2000)
    for name in ["syllaba_old"] * 100 + ["syllaba_new"] * 100:
        course.engine.call(name, {}, AGENT)
    assert sum(path.stat().st_size for path in course.root.glob(".syllaba/rejected*")) < 4400
    assert list(rejected(chats)) == [("syllaba_new", None, "unknown-tool")]


def test_calls_rejected_at_once_are_all_counted(course, chats):
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda _: course.engine.call("syllaba_read", {"wrong": 1}, AGENT), range(200)))
    assert rejected(chats) == {("syllaba_read", None, "unknown-argument"): 200}


def test_a_torn_line_costs_no_later_record(course, chats):
    (course.root / ".syllaba" / rejections.LOG).write_bytes(b'{"format":2}\n{"format":1,"at":17')
    course.engine.call("syllaba_nothing", {}, AGENT)
    found = chats.summary()
    assert (found["rejected"]["calls"], found["skipped"]) == (1, {"unreadable": 1, "newer": 1, "files": 0})


@pytest.mark.parametrize("trouble", ["folder", "link", "course gone"])
def test_trouble_with_the_log_never_changes_the_answer(course, tmp_path, trouble):
    log, outside = course.root / ".syllaba" / rejections.LOG, tmp_path / "notes.txt"
    outside.write_text("Mine.")
    if trouble == "folder":
        log.mkdir()
    elif trouble == "link":
        log.symlink_to(outside)
    else:
        course.engine.rest()
        shutil.rmtree(course.root)
    assert course.engine.call("syllaba_nothing", {}, AGENT)["error"]["code"] == "unknown-tool"
    assert (outside.read_text(), course.root.exists()) == ("Mine.", trouble != "course gone")
