import random
from collections import Counter

import pytest

from syllaba.chats.summary import summarise
from syllaba.chats.transcript import append_record, transcript_path, transcript_paths

TOKENS = {"input": 1000, "output": 10}


@pytest.fixture
def root(tmp_path):
    (tmp_path / ".syllaba").mkdir()
    return tmp_path


@pytest.fixture(autouse=True)
def without_syncing(monkeypatch):
    monkeypatch.setattr("os.fsync", lambda descriptor: None)


def turn(root, *needs, chat="a", detour=None, changes=0, outcome="completed", tokens=TOKENS):
    append_record(root, chat, "start", "b1", author="agent:a", request="Go.")
    for need in needs:
        append_record(root, chat, "refusal", "b1", tool="Write", action="edit", need=need)
    if detour:
        append_record(root, chat, "detour", "b1", need=needs[0], operation=detour)
    append_record(root, chat, "reply", "b1", text='Done: {"kind":"end"}\n')
    if outcome:
        append_record(root, chat, "end", "b1", outcome=outcome, changes=changes, tokens=tokens)


def summary(root):
    return summarise(transcript_paths(root), changes_in=lambda turns: 4 * len(turns))


def test_the_summary_has_every_figure(root):
    turn(root, "*.css", detour="syllaba_write_file", changes=1)
    turn(root, "shell:node", "*.css", chat="b")
    for _ in range(3):
        turn(root, changes=2)
    turn(root, outcome="cancelled", tokens=None)

    assert summary(root) == {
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
            "reason": "2 of 6 turns met a refusal, and *.css lies behind 2 of the 3 refusals.",
        },
        "skipped": {"unreadable": 0, "newer": 0},
    }


def test_a_mean_of_nothing_known_is_not_zero(root):
    turn(root, tokens=None)
    assert summary(root)["without_refusal"] == {"turns": 1, "mean_changes": 0, "mean_tokens": None}
    assert summary(root)["with_refusal"] == {"turns": 0, "mean_changes": None, "mean_tokens": None}


@pytest.mark.parametrize(
    ("turns", "refused", "need"),
    [
        (5, ["aa", "aa"], None),
        (6, ["aa", "aa"], "a"),
        (6, [], None),
        (10, ["a", "b"], "a"),
        (11, ["a", "b"], None),
        (11, ["a", "bb"], "b"),
    ],
)
def test_advice_needs_six_turns_and_one_in_five_or_over_half(root, turns, refused, need):
    for needs in refused + [""] * (turns - len(refused)):
        turn(root, *needs)
    advice = summary(root)["advice"]
    assert (advice["open_tool"], advice["need"]) == (need is not None, need)


def test_a_turn_with_no_end_is_unfinished_and_keeps_its_changes(root):
    turn(root, "*.css", outcome=None)
    turn(root)
    turn(root, outcome=None)
    found = summary(root)
    assert found["ended"] == {"unfinished": 2, "completed": 1}
    assert (found["changes"], found["turns_with_refusal"], found["tokens"]["turns_unknown"]) == (8, 1, 2)


@pytest.mark.parametrize(
    ("line", "skipped"),
    [
        (b'{"format":1,"kind":"start","turn":"b9","request":"cut sh', "unreadable"),
        (b'{"format":1,"kind":"reply","text":"caf\xc3', "unreadable"),
        (b"\0\0\0", "unreadable"),
        (b"[1]\n", "unreadable"),
        (b'{"format":1,"kind":"end","outcome":"completed","changes":"2","tokens":null}\n', "unreadable"),
        (b'{"format":1,"kind":"refusal","need":7}\n', "unreadable"),
        (b'{"format":1,"kind":"verdict"}\n', "newer"),
        (b'{"format":2,"kind":"end"}\n', "newer"),
    ],
)
def test_a_bad_line_is_counted_and_costs_no_other_record(root, line, skipped):
    turn(root)
    with transcript_path(root, "a").open("ab") as file:
        file.write(line)
    turn(root)
    found = summary(root)
    assert found["ended"] == {"completed": 2}
    assert found["skipped"] == {"unreadable": 0, "newer": 0} | {skipped: 1}


def test_a_transcript_saved_by_an_editor_counts_the_same(root):
    turn(root, "*.css", detour="syllaba_write_file", changes=1)
    clean, path = summary(root), transcript_path(root, "a")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n").replace(b'":', b'": '))
    assert summary(root) == clean


def test_the_summary_equals_an_independent_count(root):
    chance = random.Random(7)
    turns = [(chance.choices("abc", k=chance.choice([0, 0, 1, 3])), chance.randrange(5)) for _ in range(200)]
    for needs, changes in turns:
        turn(root, *needs, chat=chance.choice("xyz"), changes=changes)

    found = summary(root)
    refused = [changes for needs, changes in turns if needs]
    assert found["with_refusal"]["mean_changes"] == sum(refused) / len(refused)
    assert {row["need"]: row["refusals"] for row in found["needs"]} == Counter(
        n for ns, _ in turns for n in ns
    )
