"""What the agent knows of its earlier turns, and undo within a chat."""

import pytest

from syllaba import Rejected
from syllaba_chat.undoing import ChatUndo
from tests.chats.puppetry import chat_with, replies, turns, update

EARLIER = [update("intro", "New."), ("say", "A zebra.")]
TELL = [("show", "session"), ("show", "prompt")]


def told(turn):
    """The session that it took up, if any, and what the host said before the request."""
    session, prompt = replies(turn)
    return session.get("sessionId"), "".join(block["text"] for block in prompt[:-1])


def test_an_agent_takes_up_its_own_session_and_hears_once_of_each_undo_and_redo(course):
    turns(chat_with(course, "--loads"), EARLIER)
    course.human.undo()

    first, second = turns(chat_with(course, "--loads"), TELL, TELL)
    course.human.redo()
    (third,) = turns(chat_with(course, "--loads"), TELL)

    session, words = told(first)
    assert session == "s" and "A zebra" not in words.partition("News")[0]
    assert "has been undone" in words and told(second)[1] == ""
    assert "has been redone" in told(third)[1]
    assert "Said long ago" not in first["reply"]


@pytest.mark.parametrize("flags", [(), ("--loads", "--forgot")], ids=["cannot", "has forgotten"])
def test_an_agent_without_its_session_gets_the_end_of_the_transcript(course, flags):
    turns(chat_with(course, *flags), EARLIER)
    session, words = told(turns(chat_with(course, *flags), TELL)[0])
    assert session is None and "\nA zebra." in words


def test_an_agent_that_is_now_limited_to_a_section_remembers_nothing_from_before(course):
    turns(chat_with(course, "--loads"), EARLIER)
    session, words = told(turns(chat_with(course, "--loads", section="closing"), TELL)[0])
    assert session is None and "zebra" not in words


def test_undo_walks_back_through_this_chats_turns_alone_and_redo_forward(course):
    original = course.block("intro")["text"]
    for chat, words in (("c", "One."), ("c", "Two.")):
        with course.turn(chat=chat) as turn:
            turn.update("intro", text=words)
    with course.turn(chat="c"), course.turn(chat="other") as other:
        other.update("summary", title="Theirs")
    undo = ChatUndo(course.engine, "c", course.human.caller)
    seen = []

    for step in "uurr":
        undo.redo() if step == "r" else undo.undo([undo.next_turn()])
        seen.append(course.block("intro")["text"])

    assert seen == ["One.", original, "One.", "Two."]
    assert course.screen("summary")["title"] == "Theirs"
    with pytest.raises(Rejected, match="no undone turn"):
        undo.redo()


def test_undo_reports_a_turn_that_was_overwritten_before_it_passes_on_to_an_older_one(course):
    with course.turn(chat="c") as older:
        older.update("summary", title="Older")
    with course.turn(chat="c") as newer:
        newer.update("exits", title="Newer")
    course.human.update("exits", title="Mine")
    undo = ChatUndo(course.engine, "c", course.human.caller)

    assert undo.next_turn() == newer.batch
    assert undo.undo([newer.batch])["kept"]
    assert undo.next_turn() == older.batch
