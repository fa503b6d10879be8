"""Which changes share a batch."""

import itertools
import time

import pytest

words = (f"Words {number}." for number in itertools.count())


def edit(author):
    return author.update("intro", text=next(words))["batch"]


@pytest.fixture
def wait(monkeypatch):
    def minutes(count):
        later = time.time() + count * 60
        monkeypatch.setattr(time, "time", lambda: later)

    return minutes


def test_a_chats_changes_join_its_turn_whatever_others_write_and_nothing_else_does(course):
    with course.turn("Shorten it") as turn:
        first = edit(turn)
        others = [edit(course.human), edit(course.agent), edit(course.author("human:author", chat="chat"))]
        assert first == edit(turn) == turn.batch
    course.human.run("end_turn", batch=turn.batch)

    assert len({turn.batch, *others, edit(turn)}) == 5
    (batch,) = [each for each in course.history() if each["id"] == turn.batch]
    assert (batch["author"], batch["request"], batch["chat"], batch["changes"]) == (
        "agent:writer",
        "Shorten it",
        "chat",
        2,
    )


def test_a_mark_without_a_chat_goes_to_the_next_agent_that_writes(course):
    mark = course.human.run("mark", request="Shorten it")["batch"]

    assert edit(course.human) != mark
    assert edit(course.agent) == mark
    assert edit(course.author("agent:other")) != mark
    assert edit(course.agent) == mark
    assert course.history(author="agent:writer")[0]["request"] == "Shorten it"


def test_an_agents_own_mark_is_not_taken_by_another(course):
    one, two = (course.author(f"agent:{name}", connection=name) for name in ("one", "two"))
    marks = [each.run("mark", request="Mine")["batch"] for each in (one, two)]
    assert [edit(two), edit(one)] == marks[::-1]


def test_a_mark_ends_at_the_next_one_or_after_thirty_idle_minutes(course, wait):
    course.human.run("mark", request="One")
    mark = course.human.run("mark", request="Two")["batch"]
    wait(29)
    assert edit(course.agent) == mark
    wait(29)
    assert edit(course.agent) == mark
    wait(31)
    assert edit(course.agent) != mark


def test_unmarked_work_shares_a_batch_on_one_connection_until_a_pause_or_a_person(course, wait):
    first = edit(course.agent)
    wait(4)
    assert edit(course.author("agent:writer", connection="other")) != first
    assert edit(course.agent) == first
    wait(6)
    second = edit(course.agent)
    edit(course.human)
    third = edit(course.agent)
    with course.editing("summary") as data:
        data["title"] = "By hand"
    assert len({first, second, third, edit(course.agent)}) == 4


def test_direct_edits_are_a_batch_for_each_file_unless_an_element_moved_between_them(course):
    with (
        course.turn(),
        course.editing("welcome") as welcome,
        course.editing("exits") as exits,
        course.editing("summary") as summary,
    ):
        exits["blocks"].append(welcome["blocks"].pop(0))
        summary["title"] = "By hand"

    assert sorted(each["files"] for each in course.history(author="external")) == [
        ["screens/exits.json", "screens/welcome.json"],
        ["screens/summary.json"],
    ]
    assert course.history(chat="chat")[0]["changes"] == 0
