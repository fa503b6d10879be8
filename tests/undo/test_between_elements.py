"""An undo adds no error between elements either, and keeps no more than it must to avoid one."""

import json

import pytest

from tests.builders import screen, text

SWITCH = {"type": "variable", "id": "done", "kind": "boolean"}
PROPS = "components/fact/props.json"


def question(id):
    options = [{"id": "a", "text": "Yes", "correct": True}, {"id": "b", "text": "No"}]
    return {"type": "choice", "id": id, "prompt": "Ready?", "options": options}


def button(*actions):
    return {"type": "button", "id": "press", "text": "Go", "do": list(actions)}


def schema(*names):
    return json.dumps({"properties": {name: {} for name in names}, "additionalProperties": False})


def a_link_to_a_former_bank(human, agent):
    human.add("closing", screen("pool", question("p1")) | {"role": "bank"})
    agent.update("pool", role=None)
    human.update("intro", text="See [these](screen:pool).")
    return "pool", "role"


def a_quiz_on_a_new_bank(human, agent):
    human.add("closing", screen("pool", question("p1")))
    agent.update("pool", role="bank")
    human.add("summary", {"type": "quiz", "id": "test", "banks": ["pool"]})
    return "pool", "role"


def a_value_of_the_new_kind(human, agent):
    human.add("course", SWITCH)
    agent.update("done", kind="number")
    human.add("exits", button({"set": "done", "add": 1}))
    return "done", "kind"


def a_button_for_a_moved_layer(human, agent):
    human.add("welcome", {"type": "layer", "id": "hint", "title": "Hint", "blocks": [text("tip")]})
    agent.move("hint", parent="exits")
    human.add("exits", button({"show": "hint"}))
    return "hint", "position"


def a_removed_button_of_the_old_kind(human, agent):
    human.add("course", SWITCH)
    human.add("exits", button({"set": "done", "to": True}))
    agent.remove("press")
    human.update("done", kind="number")
    return "press", None


def a_quiz_left_with_only_the_new_question(human, agent):
    human.add("summary", {"type": "quiz", "id": "test", "questions": [question("old")]})
    agent.add("test", question("new"))
    human.remove("old")
    return "new", None


def a_screen_that_requires_the_new_button(human, agent):
    human.add("course", SWITCH)
    agent.add("exits", button({"set": "done", "to": True}))
    human.update("exits", requires={"variable": "done", "equals": True})
    return "press", None


def a_block_that_uses_a_new_prop(human, agent):
    human.write("components/fact/template.html", "<p></p>")
    human.write(PROPS, schema("text"))
    agent.write(PROPS, schema("text", "tone"))
    human.add("exits", {"type": "component", "id": "f", "name": "fact", "props": {"tone": "calm"}})
    return PROPS, None


@pytest.mark.parametrize(
    "story",
    [
        a_link_to_a_former_bank,
        a_quiz_on_a_new_bank,
        a_value_of_the_new_kind,
        a_button_for_a_moved_layer,
        a_removed_button_of_the_old_kind,
        a_quiz_left_with_only_the_new_question,
        a_screen_that_requires_the_new_button,
        a_block_that_uses_a_new_prop,
    ],
)
def test_only_the_part_that_later_work_rests_on_stays(course, story):
    with course.turn() as turn:
        turn.update("doors", text="Shut them.")
        staying = story(course.human, turn)
        turn.add("summary", text("extra"))
    assert course.errors() == []

    kept = course.human.undo(turn)["kept"]

    assert course.errors() == []
    assert [(k["element"] or k["file"], k["field"], k["code"], k["author"]) for k in kept] == [
        (*staying, "adds-error", "human:author")
    ]
    assert (course.block("doors")["text"], course.parent_of("extra")) == ("Close each door behind you.", None)


def test_an_error_that_the_batch_mended_comes_back(course):
    course.human.add("summary", {"type": "quiz", "id": "test"})
    mended = course.agent.add("test", question("first"))
    course.human.update("intro", text="Mine.")

    assert course.human.undo(mended)["kept"] == []
    assert course.errors() == [("unreachable-pass-mark", "test")]


def test_an_object_stays_whole_when_one_of_its_files_was_edited(course):
    with course.turn() as turn:
        turn.write("objects/game/index.html", "<script src=game.js></script>")
        turn.write("objects/game/game.js", "start()")
    course.human.write("objects/game/game.js", "start(2)")
    before = course.files()

    assert len(course.human.undo(turn)["kept"]) == 2
    assert course.files() == before


def test_a_broken_template_is_reported_at_once_and_no_undo_makes_one(course):
    path = "components/fact/template.html"
    course.human.write(path, "<p>\n{{text}}\n</p>\n")
    course.human.add("exits", {"type": "component", "name": "fact"})
    opened = course.agent.write(path, "{{#text}}\n<p>\n{{text}}\n</p>\n")
    assert [each["code"] for each in opened["diagnostics"]] == ["invalid-template"]
    course.human.write(path, "{{#text}}\n<p>\n{{text}}\n</p>\n{{/text}}\n")

    assert [each["code"] for each in course.human.undo(opened)["kept"]] == ["adds-error"]
    assert course.errors() == []
