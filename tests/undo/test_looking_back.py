"""History, diff, blame and restore."""

import pytest

from syllaba import Rejected
from tests.builders import screen, text


def ids(batches):
    return [each["id"] for each in batches]


def test_history_filters_by_author_chat_element_and_date(course):
    with course.turn() as turn:
        turn.update("q1/a", text="Shout")
    mine = course.human.update("doors", text="Mine.")["batch"]
    course.human.rename("doors", "shut")
    gone = course.human.remove("recap")["batch"]

    assert ids(course.history(author="agent")) == ids(course.history(chat="chat")) == [turn.batch]
    assert ids(course.history(author="agent:writer")) == ids(course.history(element="q1")) == [turn.batch]
    assert (
        ids(course.history(element="welcome"))
        == ids(course.history(element="screens/welcome.json"))
        == [turn.batch]
    )
    assert ids(course.history(element="shut"))[-1] == mine
    assert ids(course.history(element="recap")) == ids(course.history(element="closing")) == [gone]
    assert (len(course.history(since="today", until="today")), course.history(until="yesterday")) == (4, [])
    for bad in ({"element": "nowhere"}, {"since": "soon"}):
        with pytest.raises(Rejected):
            course.history(**bad)


def test_history_pages(course):
    batches = [course.human.update("intro", text=f"{number}.")["batch"] for number in range(5)]

    first = course.human.run("history", limit=3)
    rest = course.human.run("history", limit=3, offset=first["next_offset"])

    assert (ids(first["batches"] + rest["batches"]), "next_offset" in rest) == (batches[::-1], False)


def test_diff_shows_each_change_once_by_element(course):
    with course.turn() as turn:
        turn.update("intro", text="Draft.")
        turn.update("intro", text="Final.")
        turn.rename("exits", "ways-out")
        turn.move("intro", after="q1")
        turn.add("closing", screen("drill", text("why")))

    found = course.human.run("diff", batch=turn.batch)["differences"]

    assert sorted((each["element"], each["what"]) for each in found) == [
        ("drill", "added"),
        ("intro", "changed"),
        ("intro", "moved"),
        ("ways-out", "renamed"),
    ]
    assert [(each["before"], each["after"]) for each in found if each["what"] == "changed"] == [
        ("Know two ways out.", "Final.")
    ]


def test_blame_names_the_author_and_request_of_each_field(course):
    with course.turn("Describe the map") as turn:
        turn.update("map", alt="Two exits", caption="Ground floor")
    with course.editing("welcome") as data:
        data["blocks"][1]["caption"] = "First floor"
    course.human.rename("map", "plan")

    fields = course.human.run("blame", id="plan")["fields"]

    assert {each["field"]: (each["author"], each["request"]) for each in fields} == {
        "src": (None, None),
        "alt": ("agent:writer", "Describe the map"),
        "caption": ("external", None),
        "id": ("human:author", None),
    }


def test_restore_brings_back_one_element_and_leaves_the_rest(course):
    good = course.human.update("intro", text="The good one.")["batch"]
    course.agent.update("intro", text="Worse.")
    course.human.update("intro", text="Worst.")
    course.human.update("map", alt="Stays")

    restored = course.human.run("restore", id="intro", at=good)

    assert (course.block("intro")["text"], course.block("map")["alt"]) == ("The good one.", "Stays")
    course.human.undo(restored)
    assert course.block("intro")["text"] == "Worst."


def test_restore_brings_back_a_removed_screen_with_its_media(course):
    before = course.files()
    removed = course.human.remove("welcome")["batch"]
    (course.root / "media/exits.svg").unlink()

    with pytest.raises(Rejected, match="did not exist at"):
        course.human.run("restore", id="welcome", at=removed)
    course.human.run("restore", id="welcome", before=removed)

    assert course.files() == before


def test_restoring_the_course_gives_its_exact_bytes_and_loses_nothing_for_good(course):
    then = course.human.update("intro", text="Then.")["batch"]
    earlier = course.files()
    course.agent.rename("exits", "ways-out")
    with course.editing("summary") as data:
        data["title"] = "By hand"
    latest = course.files()

    course.human.run("restore", id="course", at=then)

    assert course.files() == earlier
    course.human.undo()
    assert course.files() == latest
