"""Conditions and actions refer to elements as links do, and undo treats them alike."""

import pytest

from syllaba import Rejected
from tests.builders import text

SCORE = {"type": "variable", "id": "score", "kind": "number"}
BUTTON = {
    "type": "button",
    "id": "more",
    "text": "More",
    "do": [{"set": "score", "add": 1}, {"show": "doors"}],
}
RULE = {"all": [{"variable": "score", "at_least": 1}, {"not": {"variable": "score", "equals": "score"}}]}


@pytest.fixture
def course(course):
    course.human.add("course", SCORE)
    course.human.add("exits", BUTTON)
    course.human.add("summary", text("total", "You have {var:score}, not `{var:score}`.") | {"if": RULE})
    return course


def test_every_reference_follows_a_rename_and_its_undo(course):
    renamed = course.agent.rename("score", "points")

    assert course.block("more")["do"][0] == {"set": "points", "add": 1}
    assert course.block("total")["text"] == "You have {var:points}, not `{var:score}`."
    assert course.block("total")["if"]["all"][1] == {"not": {"variable": "points", "equals": "score"}}
    course.human.update("intro", **{"if": {"variable": "points", "above": 2}})
    assert course.human.undo(renamed)["kept"] == []
    assert (course.block("total")["if"], course.block("intro")["if"]["variable"]) == (RULE, "score")


@pytest.mark.parametrize("id", ["score", "doors"])
def test_what_an_action_names_cannot_be_removed(course, id):
    with pytest.raises(Rejected, match=r"still referred to by .*more"):
        course.human.remove(id)


def test_a_removed_action_returns_under_todays_ids(course):
    removed = course.agent.remove("more")
    course.human.rename("doors", "shut")

    course.human.undo(removed)

    assert course.block("more")["do"][1] == {"show": "shut"}


def test_a_new_variable_stays_while_a_later_condition_reads_it(course):
    added = course.agent.add("course", SCORE | {"id": "tries"})
    course.human.update("intro", **{"if": {"variable": "tries", "below": 3}})

    assert [each["code"] for each in course.human.undo(added)["kept"]] == ["referred-to"]


def test_a_reference_to_the_wrong_type_is_an_error(course):
    answer = course.human.update("more", do=[{"go_to": "intro"}])
    assert [each["code"] for each in answer["diagnostics"] if each["severity"] == "error"] == ["wrong-target"]


def test_theme_tokens_are_undone_one_by_one(course):
    themed = course.agent.update("course", theme={"preset": "warm", "light": {"accent": "#a00"}})
    course.human.update("course", theme={"preset": "warm", "light": {"accent": "#a00", "text": "#111"}})

    assert course.human.undo(themed)["kept"] == []
    assert course.human.run("read", id="course")["element"]["theme"] == {"light": {"text": "#111"}}


def test_a_condition_is_one_value(course):
    edited = course.agent.update("total", **{"if": {"variable": "score", "at_least": 2}})
    course.human.update("total", **{"if": {"variable": "score", "below": 5}})

    assert [each["field"] for each in course.human.undo(edited)["kept"]] == ["if"]
    assert course.block("total")["if"] == {"variable": "score", "below": 5}


def test_a_component_that_is_used_later_keeps_its_whole_folder(course):
    with course.turn() as turn:
        turn.write("components/fact/template.html", "<p>{{text}}</p>")
        turn.write("components/fact/style.css", "p {}")
    course.human.add("exits", {"type": "component", "name": "fact", "props": {"text": "Go"}})

    assert course.human.undo(turn)["reverted"] == []


@pytest.mark.parametrize(
    "values",
    [
        {"if": {"variable": "score"}},
        {"if": {"visited": "exits", "above": 1}},
        {"if": "score > 1"},
        {"do": [{"set": "score"}]},
        {"url": "javascript:alert(1)"},
    ],
)
def test_a_malformed_condition_action_or_address_is_rejected(course, values):
    with pytest.raises(Rejected, match="should"):
        course.human.update("more", **values)
