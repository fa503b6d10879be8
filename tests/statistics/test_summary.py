import random
from collections import Counter
from datetime import timedelta
from fractions import Fraction
from statistics import mean

import pytest

from syllaba import Rejected
from syllaba.chats.advice import advise
from tests.statistics.transcripts import NOON


def test_the_summary_has_every_figure_of_the_contract(chats):
    chats.turn("*.css", detour="syllaba_write_file", changes=1)
    chats.turn("shell:node", "*.css", chat="b")
    for _ in range(3):
        chats.turn(changes=2)
    chats.turn(outcome="cancelled", tokens=None)

    expected = {
        "turns": 6,
        "turns_with_refusal": 2,
        "refusals": 3,
        "detours": 1,
        "changes": 7,
        "ended": {"completed": 5, "cancelled": 1},
        "tokens": {"input": 5000, "output": 50, "turns_unknown": 1},
        "with_refusal": {"turns": 2, "mean_changes": 0.5, "mean_tokens": 1010},
        "without_refusal": {"turns": 4, "mean_changes": 1.5, "mean_tokens": 1010},
        "needs": [
            {"need": "*.css", "refusals": 2, "detours": {"syllaba_write_file": 1}},
            {"need": "shell:node", "refusals": 1, "detours": {}},
        ],
        "advice": {
            "open_tool": True,
            "need": "*.css",
            "tool": "syllaba_write_file",
            "reason": "2 of 6 turns met a refusal, and *.css lies behind 2 of the 3 refusals. "
            "After 1 of them the agent turned to syllaba_write_file. "
            "The need is served by syllaba_write_file: check that the agent has it, and knows of it.",
        },
    }
    found = chats.summary()
    assert {name: found[name] for name in expected} == expected


def test_a_mean_of_nothing_known_is_not_zero(chats):
    chats.turn(tokens=None)
    assert chats.summary()["without_refusal"] == {"turns": 1, "mean_changes": 0, "mean_tokens": None}
    assert chats.summary()["with_refusal"] == {"turns": 0, "mean_changes": None, "mean_tokens": None}


@pytest.mark.parametrize(
    ("turns", "refused", "need"),
    [
        pytest.param(5, ["aa", "aa"], None, id="five turns"),
        pytest.param(6, ["aa", "aa"], "a", id="six turns"),
        pytest.param(6, [], None, id="no refusal"),
        pytest.param(10, ["a", "b"], "a", id="exactly one in five"),
        pytest.param(11, ["a", "b"], None, id="under one in five, and exactly half"),
        pytest.param(11, ["a", "bb"], "b", id="over half"),
    ],
)
def test_advice_needs_six_turns_and_one_in_five_or_over_half(chats, turns, refused, need):
    for needs in refused + [""] * (turns - len(refused)):
        chats.turn(*needs)
    advice = chats.summary()["advice"]
    assert (advice["open_tool"], advice["need"]) == (need is not None, need)


def test_advice_follows_the_rule_in_exact_fractions():
    for turns in range(1, 31):
        for met in range(1, turns + 1):
            for counts in ([met, met], [met + 1, met], [met, met, 1]):
                needs = [{"need": f"n{at}", "refusals": n, "detours": {}} for at, n in enumerate(counts)]
                often, mostly = Fraction(met, turns), Fraction(counts[0], sum(counts))
                expected = turns > 5 and (often >= Fraction(1, 5) or mostly > Fraction(1, 2))
                assert advise(turns, met, needs, lambda need: None)["open_tool"] == expected


@pytest.mark.parametrize(
    ("need", "refused", "tool"),
    [
        ("components/*.js", {}, "syllaba_write_file"),
        ("screens/*.json", {}, "syllaba_update"),
        ("screens/*.json", {"action": "delete"}, "syllaba_remove"),
        ("*.md", {"action": "read", "outside": True}, "syllaba_import"),
        ("shell:grep", {"action": "execute"}, "syllaba_search"),
        ("*.css", {"outside": True}, None),
        ("theme/*.js", {"action": "delete"}, None),
        ("shell:node", {"action": "execute"}, None),
        ("tool:WebFetch", {"action": "fetch"}, None),
    ],
)
def test_advice_names_the_tool_that_does_what_was_refused(chats, need, refused, tool):
    for _ in range(6):
        chats.turn(need, refused=refused)
    advice = chats.summary()["advice"]
    assert (advice["need"], advice["tool"]) == (need, tool)
    assert (tool or "No existing tool") in advice["reason"]


def test_a_need_leads_to_its_latest_turns(chats):
    turns = [chats.turn("*.css", "*.css", chat="ab"[n % 2], at=NOON + timedelta(hours=n)) for n in range(8)]
    assert [each["batch"] for each in chats.summary()["examples"]["*.css"]] == turns[:2:-1]


def test_a_turn_with_no_end_is_unfinished_and_keeps_its_changes(course, chats):
    with course.turn() as turn:
        turn.update("intro", text="One.")
        turn.update("intro", text="Two.")
    found = chats.summary()
    assert (found["ended"], found["changes"], found["tokens"]["turns_unknown"]) == ({"unfinished": 1}, 2, 1)


def test_a_turn_that_a_person_marked_is_its_agents(course, chats):
    person = course.author("human:author", chat="monday")
    batch = person.run("mark", request="Go.")["batch"]
    course.author("agent:writer", chat="monday").update("intro", text="One.")
    person.run("end_turn", batch=batch)
    assert chats.summary(agent="writer")["changes"] == 1


def test_two_chats_at_once_never_mix(course, chats):
    with course.turn(chat="one", author="agent:a") as one, course.turn(chat="two", author="agent:b") as two:
        one.engine.record_refusal(one.batch, one.caller, "Write", path="theme/style.css")
        two.update("intro", text="Two.")
        two.run("end_turn", batch=two.batch, tokens={"input": 2, "output": 2})
        one.write("theme/style.css", "")
        one.run("end_turn", batch=one.batch, tokens={"input": 1, "output": 1})

    assert chats.summary(chat="one")["needs"][0]["detours"] == {"syllaba_write_file": 1}
    assert chats.summary(chat="two")["needs"] == []
    found = chats.summary()
    assert (found["with_refusal"]["mean_tokens"], found["without_refusal"]["mean_tokens"]) == (2, 4)


END = b'{"format":1,"kind":"end","turn":"b9","at":"2026-03-02T12:00:00Z","outcome":"completed",'


@pytest.mark.parametrize(
    ("line", "skipped"),
    [
        (b'{"format":1,"kind":"start","turn":"b9","request":"cut sh', "unreadable"),
        (b'{"format":1,"kind":"reply","text":"caf\xc3', "unreadable"),
        (b'{"format":1,"kind":"reply","text":"\0\0\0"}', "unreadable"),
        (b'{"format":1,"kind":"reply","text":"cut after {\\"a\\"}', "unreadable"),
        (b'{"format":1,"kind":"start","turn":"b9","at":"0001-01-01T00:00:00"}', "unreadable"),
        (b"[1]", "unreadable"),
        (END + b'"changes":"2","tokens":null}', "unreadable"),
        (END + b'"changes":-2,"tokens":null}', "unreadable"),
        (END + b'"changes":2,"tokens":{"input":1.5,"output":1}}', "unreadable"),
        (b'{"format":1,"kind":"refusal","turn":"b9","at":"2026-03-02T12:00:00Z","need":7}', "unreadable"),
        (b'{"format":1,"kind":"verdict"}', "newer"),
        (b'{"format":2,"kind":"end"}', "newer"),
    ],
)
def test_a_bad_line_is_counted_and_costs_no_other_record(chats, line, skipped):
    chats.turn()
    chats.append(line + b"\n")
    chats.turn()
    chats.append(line)
    found = chats.summary()
    assert found["ended"] == {"completed": 2}
    assert found["skipped"] == {"unreadable": 0, "newer": 0, "files": 0} | {skipped: 2}


def test_two_turns_stay_two_when_the_lines_between_them_are_lost(chats):
    chats.turn("*.css")
    chats.turn(changes=3)
    lines = chats.path().read_bytes().splitlines(keepends=True)
    chats.path().write_bytes(b"".join([*lines[:3], b"\0" * 80, b"\n", *lines[5:]]))
    found = chats.summary()
    assert (found["with_refusal"]["mean_changes"], found["without_refusal"]["mean_changes"]) == (0, 3)


def test_a_transcript_saved_by_an_editor_counts_the_same(chats):
    chats.turn("*.css", detour="syllaba_write_file", changes=1)
    clean = chats.summary()
    chats.path().write_bytes(b"\xef\xbb\xbf" + chats.path().read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert chats.summary() == clean


@pytest.mark.parametrize(
    ("filters", "code"),
    [
        ({"since": "soon"}, "bad-time"),
        ({"since": "2026-03-05", "until": "2026-03-01"}, "bad-time"),
        ({"chat": "../other"}, "bad-chat"),
        ({"turn": "b77"}, "unknown-batch"),
    ],
)
def test_a_filter_that_can_match_nothing_is_rejected(chats, filters, code):
    with pytest.raises(Rejected) as rejection:
        chats.summary(**filters)
    assert rejection.value.code == code


def test_a_caller_held_to_a_section_gets_no_statistics(course):
    with pytest.raises(Rejected, match="whole course"):
        course.author("agent:writer", section="basics").run("chat_summary")


def test_every_filter_equals_an_independent_count(chats):
    chance = random.Random(7)
    turns = []
    for number in range(300):
        needs = chance.choices(["*.css", "shell:node", "*.md"], k=chance.choice([0, 0, 1, 3]))
        turn = {
            "chat": chance.choice("xyz"),
            "agent": chance.choice(["agent:claude", "agent:codex"]),
            "at": NOON + timedelta(minutes=60 * number),
            "detour": chance.choice([None, "syllaba_add", "syllaba_update"]) if needs else None,
            "changes": chance.randrange(5),
            "outcome": chance.choice(["completed", "completed", "failed"]),
            "tokens": chance.choice(
                [None, {"input": chance.randrange(9000), "output": chance.randrange(99)}]
            ),
        }
        chats.turn(*needs, **turn)
        turns.append(turn | {"needs": needs, "day": str(turn["at"].astimezone().date())})

    for filters, takes in [
        ({}, lambda turn: True),
        ({"chat": "y"}, lambda turn: turn["chat"] == "y"),
        ({"agent": "codex"}, lambda turn: turn["agent"] == "agent:codex"),
        ({"since": "2026-03-05"}, lambda turn: turn["day"] >= "2026-03-05"),
        (
            {"until": "2026-03-07", "agent": "agent:claude"},
            lambda turn: turn["day"] <= "2026-03-07" and turn["agent"] == "agent:claude",
        ),
    ]:
        check_against(chats.summary(**filters), list(filter(takes, turns)))


def check_against(found, turns):
    known = [turn["tokens"] for turn in turns if turn["tokens"]]
    assert found["turns"] == len(turns)
    assert found["changes"] == sum(turn["changes"] for turn in turns)
    assert found["refusals"] == sum(len(turn["needs"]) for turn in turns)
    assert found["detours"] == sum(bool(turn["detour"]) for turn in turns)
    assert found["ended"] == Counter(turn["outcome"] for turn in turns)
    assert found["tokens"] == {
        "input": sum(each["input"] for each in known),
        "output": sum(each["output"] for each in known),
        "turns_unknown": len(turns) - len(known),
    }
    for name, met in (("with_refusal", True), ("without_refusal", False)):
        group = [turn for turn in turns if bool(turn["needs"]) == met]
        assert found[name] == {
            "turns": len(group),
            "mean_changes": mean(turn["changes"] for turn in group),
            "mean_tokens": mean(sum(turn["tokens"].values()) for turn in group if turn["tokens"]),
        }
    assert {row["need"]: (row["refusals"], row["detours"]) for row in found["needs"]} == {
        need: (
            times,
            Counter(each["detour"] for each in turns if each["detour"] and each["needs"][0] == need),
        )
        for need, times in Counter(need for turn in turns for need in turn["needs"]).items()
    }
    for key in ("day", "agent"):
        rows = found[f"{key}s"]
        assert {row[key]: row["turns"] for row in rows} == Counter(turn[key] for turn in turns)
        assert {row[key]: row["turns_with_refusal"] for row in rows} == Counter(
            turn[key] for turn in turns if turn["needs"]
        )
