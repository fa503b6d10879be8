"""A chat hosted by another program, with the engine alone."""

import os
import sqlite3
from contextlib import closing

import pytest

from syllaba import Caller, Rejected
from syllaba.journal.store import DATABASE, FOLDER
from tests.chats.puppetry import records

HOST = Caller("agent:writer", chat="chat")


def detours(course, batch):
    return [each["detour"] for each in course.engine.turn_summary(batch, HOST)["refusals"]]


def test_a_hosts_records_leave_a_direct_edit_for_the_next_call_that_reads_the_course(course):
    batch = course.engine.mark("Restyle it", HOST)
    (course.root / "media/new.svg").write_text("<svg/>")

    course.engine.record_refusal(batch, HOST, "Write", path="theme/a.css")
    course.engine.record_reply(batch, HOST, "Done.")

    def journaled():
        with closing(sqlite3.connect(course.root / FOLDER / DATABASE)) as store:
            return store.execute("SELECT 1 FROM files WHERE path = 'media/new.svg'").fetchall()

    assert not journaled()
    assert course.engine.end_turn(batch, HOST)["changes"] == 0
    assert journaled()


def test_the_transcript_holds_the_whole_turn(course):
    with course.turn("Restyle it") as turn:
        course.engine.record_refusal(turn.batch, HOST, "Write", path=str(course.root / "theme/a.css"))
        turn.write("theme/a.css", "p {}")
        course.engine.record_reply(turn.batch, HOST, "Done.")
        ended = course.engine.end_turn(turn.batch, HOST, tokens={"input": 5, "output": 1})

    found = records(course.root, "chat")
    assert {(each.pop("format"), each.pop("turn"), bool(each.pop("at"))) for each in found} == {
        (1, "b1", True)
    }
    assert found == [
        {"kind": "start", "author": "agent:writer", "request": "Restyle it"},
        {
            "kind": "refusal",
            "tool": "Write",
            "action": "edit",
            "target": "theme/a.css",
            "need": "*.css",
            "outside": False,
        },
        {"kind": "detour", "need": "*.css", "operation": "syllaba_write_file"},
        {"kind": "reply", "text": "Done."},
        {"kind": "end", "outcome": "completed", "changes": 1, "tokens": {"input": 5, "output": 1}},
    ]
    assert course.engine.turn_summary(turn.batch, HOST) == ended


@pytest.mark.parametrize("action", ["edit", "delete", "move"])
def test_a_refused_edit_waits_for_a_write_and_a_command_for_any_operation(course, action):
    with course.turn() as turn:
        course.engine.record_refusal(turn.batch, HOST, "Own", action=action, path="course.json")
        course.engine.record_refusal(turn.batch, HOST, "Bash", command="ls")
        turn.run("overview")
        assert detours(course, turn.batch) == [None, "syllaba_overview"]
        turn.update("intro", text="New.")
        turn.write("theme/a.css", "p {}")
    assert detours(course, turn.batch) == ["syllaba_update", "syllaba_overview"]


def test_a_detour_is_never_a_rejected_call_or_anothers_or_a_later_turns(course):
    with course.turn() as turn, course.turn(chat="other") as other:
        course.engine.record_refusal(turn.batch, HOST, "Bash", command="ls")
        with pytest.raises(Rejected):
            turn.update("nothing", text="New.")
        other.update("intro", text="Theirs.")
        course.author("human:author", chat="chat").update("intro", text="Mine.")
        course.engine.end_turn(turn.batch, HOST)
    with course.turn() as later:
        later.update("intro", text="Later.")
    assert detours(course, turn.batch) == [None]


def test_a_turn_that_was_undone_while_open_is_still_one_turn(course):
    with course.turn() as turn:
        turn.update("intro", text="First.")
        course.engine.record_refusal(turn.batch, HOST, "Bash", command="ls")
        course.human.undo(turn)
        second = turn.update("intro", text="Second.")["batch"]
    ended = course.engine.end_turn(turn.batch, HOST)
    assert (ended["batches"], ended["changes"]) == ([turn.batch, second], 2)
    assert detours(course, second) == ["syllaba_update"]


def test_a_turn_left_open_is_unfinished_until_the_next_mark_interrupts_it(course):
    with course.turn() as turn:
        turn.update("intro", text="New.")
    summary = course.human.run("chat_summary")
    assert (summary["ended"], summary["changes"]) == ({"unfinished": 1}, 1)
    course.engine.end_turn(course.engine.mark("Again", HOST), HOST)
    assert course.human.run("chat_summary")["ended"] == {"interrupted": 1, "completed": 1}


def test_a_turn_ends_once_and_takes_nothing_afterwards(course):
    with course.turn() as turn:
        course.engine.end_turn(turn.batch, HOST, "failed")
    assert course.engine.end_turn(turn.batch, HOST)["outcome"] == "failed"
    assert turn.update("intro", text="Late.")["batch"] != turn.batch
    with pytest.raises(Rejected, match="has ended"):
        course.engine.record_refusal(turn.batch, HOST, "Write")
    assert [each["kind"] for each in records(course.root, "chat")] == ["start", "end"]


def test_a_mark_without_a_chat_has_no_transcript(course):
    person = course.human.caller
    batch = course.engine.mark("Improve it", person)
    course.agent.update("intro", text="New.")
    assert course.engine.end_turn(batch, person)["changes"] == 1
    assert course.human.run("chat_summary")["turns"] == 0


def test_only_a_marked_batch_can_be_ended(course):
    with pytest.raises(Rejected, match="not opened by a mark"):
        course.engine.end_turn(course.human.update("intro", text="New.")["batch"], HOST)


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_a_transcript_that_links_elsewhere_is_not_written_and_opens_no_turn(course, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("Mine.")
    (course.root / ".syllaba/chats").mkdir()
    (course.root / ".syllaba/chats/chat.jsonl").symlink_to(notes)
    with pytest.raises(Rejected, match="it is a link"):
        course.engine.mark("Improve it", HOST)
    assert (notes.read_text(), course.history()) == ("Mine.", [])
