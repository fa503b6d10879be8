import asyncio
import json
import sys

import pytest

from syllaba_chat import AgentFailed, Listener
from syllaba_chat.briefing import before_request, rules
from tests.chats.processes import is_gone
from tests.chats.puppetry import (
    ALLOWED,
    PUPPET,
    REFUSED,
    STYLESHEET,
    chat_with,
    ending,
    records,
    replies,
    script,
    turns,
    update,
)


@pytest.mark.parametrize("flags", [(), ("--stdio",)], ids=["http", "stdio"])
def test_a_turn_is_one_batch_with_its_refusal_and_detour(course, flags):
    before = course.files()
    usage = {"inputTokens": 9, "outputTokens": 2, "totalTokens": 11}
    steps = [
        ("ask", {"title": "syllaba_syllaba_write_file"}),
        ("ask", STYLESHEET),
        ("call", ["syllaba_write_file", {"path": "theme/a.css", "text": "p {}"}]),
        ("result", {"stopReason": "end_turn", "usage": usage}),
    ]

    (turn,) = turns(chat_with(course, *flags), steps)

    assert replies(turn)[:2] == [ALLOWED, REFUSED]
    assert (turn["outcome"], turn["changes"], turn["tokens"]) == ("completed", 1, {"input": 9, "output": 2})
    assert [each["kind"] for each in records(course.root, "c")] == [
        "start",
        "refusal",
        "detour",
        "reply",
        "end",
    ]
    (batch,) = course.history()
    assert (batch["author"], batch["chat"], batch["request"]) == ("agent:puppet", "c", script(*steps))
    assert batch["refusals"][0]["detour"] == "syllaba_write_file"
    course.human.undo()
    assert course.files() == before


def test_the_rules_come_once_before_the_first_request(course):
    steps = [("show", "prompt")]
    prompts = [
        [block["text"] for block in replies(turn)[0]] for turn in turns(chat_with(course), steps, steps)
    ]
    assert prompts == [[*before_request([rules(course.root, None)]), script(*steps)], [script(*steps)]]


@pytest.mark.parametrize("flags", [(), ("--stdio",)], ids=["http", "stdio"])
def test_the_listener_hears_the_turn_in_order(course, flags):
    heard = []

    class Notes(Listener):
        def operation(self, name, answer):
            heard.append(name)

        def refusal(self, refusal):
            heard.append(refusal["need"])

    turns(chat_with(course, *flags, listener=Notes()), [("ask", STYLESHEET), update("intro", "New.")])
    assert heard == ["*.css", "syllaba_update"]


def test_a_request_is_judged_with_what_was_announced_and_only_once(course):
    codex = {"kind": "execute", "rawInput": {"server": "syllaba", "tool": "syllaba_read"}}
    (turn,) = turns(chat_with(course), [("announce", codex), ("ask", {}), ("ask", {})])
    assert replies(turn) == [ALLOWED, REFUSED]


def test_requests_that_were_never_offered_are_refused_and_recorded(course, tmp_path):
    before = course.files()
    requests = [
        ("fs/write_text_file", {"path": str(course.root / "screens/a.json"), "content": "SECRET"}),
        ("fs/read_text_file", {"path": str(tmp_path / "SECRET/notes.md")}),
        ("terminal/create", {"command": "/my SECRET/node", "args": ["SECRET"], "env": [{"name": "SECRET"}]}),
        ("terminal/output", {"terminalId": "SECRET"}),
        ("_puppet/dance", {"style": "SECRET"}),
    ]

    (turn,) = turns(chat_with(course), [("request", request) for request in requests])

    assert [answer["error"]["code"] for answer in replies(turn)] == [-32601] * 5
    needs = ["screens/*.json", "*.md", "shell:node", "shell:unknown", "tool:_puppet/dance"]
    assert [refusal["need"] for refusal in turn["refusals"]] == needs
    assert "SECRET" not in json.dumps([turn["refusals"], records(course.root, "c")[1:-2]])
    assert course.files() == before


def test_an_agent_cannot_mark_end_or_record_its_own_turn(course):
    calls = [
        ["syllaba_mark", {"request": "Mine"}],
        ["syllaba_end_turn", {"batch": "b1"}],
        ["syllaba_record_refusal", {"batch": "b1", "tool": "Write"}],
    ]
    (turn,) = turns(chat_with(course), [*(("call", call) for call in calls), update("intro", "New.")])
    assert [answer["ok"] for answer in replies(turn)] == [False, False, False, True]
    assert (turn["changes"], turn["refusals"], len(course.history())) == (1, [], 1)


def test_a_known_agent_gets_its_profile_however_it_was_started(course):
    chat = chat_with(course, "--name", "@agentclientprotocol/claude-agent-acp")
    (turn,) = turns(chat, [("show", "session")])
    (session,) = replies(turn)
    assert (turn["author"], session["mode"]) == ("agent:claude", "default")
    assert session["_meta"]["claudeCode"]["options"]["settingSources"] == []


def test_garbage_between_messages_is_passed_over(course, caplog):
    lines = ["Loading…".encode().decode("latin-1"), "\xff\xfe", "[1]", '{"id": 2}', "[" * 5000, "x" * 200_000]
    odd = '{"jsonrpc": "2.0", "method": "session/update", "params": 3}'
    (turn,) = turns(chat_with(course), [*(("print", line) for line in [*lines, odd]), ("say", "half \ud83d")])
    assert (turn["outcome"], turn["reply"], caplog.records) == ("completed", "half ?", [])


@pytest.mark.parametrize(
    ("step", "expected", "says"),
    [
        (("error", {"code": -32603, "message": "Overloaded"}), ("failed", "agent-error"), "Overloaded"),
        (("error", {"code": -32000, "message": "Log in"}), ("failed", "agent-login"), "not logged in"),
        (("result", {"stopReason": "max_tokens"}), ("failed", "max-tokens"), "limit of tokens"),
        (("result", {"stopReason": []}), ("failed", "agent-protocol"), "did not say"),
        (("result", None), ("failed", "agent-protocol"), "did not say"),
    ],
)
def test_a_turn_that_the_agent_gives_up_has_failed(course, step, expected, says):
    (turn,) = turns(chat_with(course), [step])
    assert ending(turn) == expected
    assert says in turn["error"]["message"]
    assert records(course.root, "c")[-1]["outcome"] == "failed"


def test_a_crash_ends_the_turn_undoably_and_the_next_turn_restarts_the_agent(course):
    before = course.files()
    crash = [
        ("spawn", "apart" if sys.platform == "linux" else None),
        update("intro", "New."),
        ("crash", "Out of string"),
    ]

    crashed, after = turns(chat_with(course), crash, [("show", "prompt")])

    assert (ending(crashed), crashed["changes"], crashed["tokens"]) == (("failed", "agent-exited"), 1, None)
    assert "Out of string" in crashed["error"]["message"]
    assert is_gone(replies(crashed)[0])
    assert replies(after)[0][0]["text"].startswith(rules(course.root, None))
    course.human.undo()
    assert course.files() == before


def test_a_silent_agent_is_stopped_with_its_children(course):
    (turn,) = turns(chat_with(course, patience=1), [("spawn", "apart"), ("show", "pid"), ("sleep", 170)])
    assert ending(turn) == ("failed", "agent-silent")
    assert [is_gone(pid) for pid in replies(turn)] == [True, True]


def test_an_agent_that_keeps_talking_is_not_silent(course):
    (turn,) = turns(chat_with(course, patience=1), [("say", "."), ("sleep", 0.2)] * 7)
    assert turn["outcome"] == "completed"


def test_closing_a_chat_leaves_no_process(course):
    (turn,) = turns(chat_with(course), [("spawn", None), ("show", "pid")])
    assert [is_gone(pid) for pid in replies(turn)] == [True, True]


def interrupted(course, steps, interrupt):
    speaking = asyncio.Event()

    class Cue(Listener):
        def text(self, words):
            speaking.set()

    async def run():
        async with chat_with(course, listener=Cue()) as chat:
            sending = asyncio.create_task(chat.send(script(("show", "pid"), *steps)))
            await speaking.wait()
            await interrupt(chat, sending)
            return (await asyncio.gather(sending, return_exceptions=True))[0]

    return asyncio.run(run())


def test_a_cancelled_turn_allows_nothing_more_and_has_unknown_tokens(course):
    result = {"stopReason": "cancelled", "usage": {"inputTokens": 0, "outputTokens": 0}}
    steps = [("await-cancel", None), ("ask", {"name": "syllaba_update"}), ("result", result)]
    turn = interrupted(course, steps, lambda chat, _: chat.cancel())
    assert (turn["outcome"], turn["tokens"], replies(turn)[1]) == (
        "cancelled",
        None,
        {"outcome": "cancelled"},
    )


def test_an_agent_that_ignores_a_cancellation_is_stopped(course, monkeypatch):
    monkeypatch.setattr("syllaba_chat.agent._SECONDS_TO_CANCEL", 0.05)
    turn = interrupted(course, [("sleep", 170)], lambda chat, _: chat.cancel())
    assert ending(turn) == ("cancelled", None)
    assert is_gone(replies(turn)[0])


def test_cancelling_the_hosts_task_still_ends_the_turn(course):
    async def cancel_task(_chat, sending):
        sending.cancel()

    assert isinstance(interrupted(course, [("sleep", 170)], cancel_task), asyncio.CancelledError)
    assert records(course.root, "c")[-1]["outcome"] == "cancelled"


@pytest.mark.parametrize(
    ("command", "code", "says"),
    [
        (("no-such-agent",), "agent-missing", "no-such-agent"),
        ((*PUPPET, "--logged-out"), "agent-login", "not logged in"),
        ((sys.executable, "-c", "print('usage: agent --acp')"), "agent-exited", "usage: agent --acp"),
    ],
)
def test_an_agent_that_cannot_start_begins_no_turn(course, command, code, says):
    with pytest.raises(AgentFailed, match=says) as failure:
        turns(chat_with(course, command=command), [])
    assert (failure.value.code, course.history()) == (code, [])
