import shlex

import pytest

from syllaba import Rejected
from tests.builders import syllaba, text


def test_a_stale_expect_is_rejected_with_the_new_value(course):
    course.human.update("intro", text="Mine.")

    with pytest.raises(Rejected) as raised:
        course.agent.run("update", id="intro", set={"text": "New."}, expect={"text": "Know two ways out."})

    assert (raised.value.code, raised.value.details, course.block("intro")["text"]) == (
        "stale",
        {"current": {"text": "Mine."}},
        "Mine.",
    )


def test_an_absent_field_is_expected_as_null_or_as_its_default(course):
    course.agent.run("update", id="q1/b", set={"correct": True}, expect={"correct": False, "feedback": None})
    assert course.block("q1")["options"][1]["correct"] is True


@pytest.fixture
def client(course):
    return course.author("agent:client", connection="one")


def test_a_connection_cannot_overwrite_a_field_that_changed_after_it_read(course, client):
    client.run("read", id="welcome")
    with course.editing("welcome") as data:
        data["blocks"][0]["text"] = "Mine."
    client.update("map", alt="Another block")

    with pytest.raises(Rejected, match="changed by external after you read it") as raised:
        client.update("intro", text="Blind.")

    assert raised.value.details == {"current": {"text": "Mine."}}
    client.update("intro", text="Mine. And more.")
    assert course.block("intro")["text"] == "Mine. And more."


def test_a_connection_is_not_stale_through_its_own_work(course, client):
    client.run("read", id="recap")
    client.rename("exits", "ways-out")
    client.update("recap", text="One.")
    client.undo()
    client.update("recap", text="Two.")
    assert course.block("recap")["text"] == "Two."


def test_a_connection_cannot_overwrite_a_file_that_changed_after_it_read(course, client):
    client.run("read", path="theme/style.css")
    course.human.write("theme/style.css", "p {}")

    with pytest.raises(Rejected) as raised:
        client.write("theme/style.css", "blind {}")

    assert raised.value.details == {"current": {"text": "p {}"}}


def test_history_shows_what_an_old_buffer_wiped_and_its_command_brings_that_back(course):
    with course.editing("exits") as buffer, course.turn() as turn:
        turn.update("steps", text="Breathe. Follow the green signs. Never use the lift.")
        turn.add("exits", text("stairs"))
        buffer["title"] = "My title"
        buffer["blocks"][0]["text"] = "Stay calm. Follow the green signs. Use the stairs."

    (wiped,) = course.history()[0]["wiped"]

    assert (wiped["batches"], sorted(wiped["elements"])) == ([turn.batch], ["stairs", "steps"])
    assert wiped["get_back"] in syllaba("history", cwd=course.root).stdout
    assert syllaba(*shlex.split(wiped["get_back"])[1:], cwd=course.root).returncode == 0
    assert course.block("steps")["text"] == "Breathe. Follow the green signs. Use the stairs."
    assert not any("wiped" in each for each in course.history())
    assert (course.screen("exits")["title"], course.ids("exits")) == (
        "My title",
        ["steps", "doors", "stairs"],
    )


def test_an_ordinary_edit_of_an_agents_work_wipes_nothing(course):
    course.agent.update("intro", text="The agent's words.")
    with course.editing("welcome") as data:
        data["blocks"][0]["text"] = "My words."
    assert "wiped" not in course.history()[0]
