"""Parts that depend on each other go together or stay together, and an undo adds no error."""

import json

import pytest

from tests.builders import screen, text


def codes(answer):
    return {(each["element"] or each["file"], each["code"]) for each in answer["kept"]}


def right_answers(course):
    return [option["id"] for option in course.block("q1")["options"] if option.get("correct")]


def test_links_made_after_a_rename_follow_it_back(course):
    renamed = course.agent.rename("exits", "ways-out")
    course.human.update("intro", text="See [this](screen:ways-out).")

    assert course.human.undo(renamed)["kept"] == []
    assert course.block("intro")["text"] == "See [this](screen:exits)."
    assert "key" not in course.screen("exits")
    assert course.errors() == []


def test_a_rename_stays_with_its_links_when_the_old_id_is_taken(course):
    renamed = course.agent.rename("exits", "ways-out")
    course.human.add("basics", screen("exits"))
    before = course.files()

    assert codes(course.human.undo(renamed)) == {("ways-out", "id-taken")}
    assert course.files() == before


def test_two_ids_that_were_swapped_swap_back(course):
    before = course.files()
    with course.turn() as turn:
        turn.rename("exits", "spare")
        turn.rename("welcome", "exits")
        turn.rename("spare", "welcome")
    course.human.write("objects/note.txt", "Mine")

    course.human.undo(turn)

    assert course.files() == before | {"objects/note.txt": b"Mine"}


def test_an_id_that_is_used_again_is_another_element(course):
    edited = course.agent.update("doors", text="Same words.")
    course.human.remove("doors")
    course.human.add("exits", text("doors", "Same words."))

    assert codes(course.human.undo(edited)) == {("doors", "removed-later")}
    assert course.block("doors")["text"] == "Same words."


def test_a_removed_element_waits_until_its_id_is_free(course):
    removed = course.agent.remove("doors")
    course.human.add("summary", text("doors", "Mine."))
    assert codes(course.human.undo(removed)) == {("doors", "id-taken")}

    course.human.rename("doors", "mine")

    assert course.human.undo(removed)["kept"] == []
    assert (course.ids("exits"), course.ids("summary")) == (["steps", "doors"], ["recap", "mine"])


def test_a_block_copied_in_an_editor_is_not_the_original(course):
    course.human.rename("doors", "shut")
    edited = course.agent.update("shut", text="Rewritten.")
    with course.editing("exits") as data:
        data["blocks"].insert(0, data["blocks"][1] | {"id": "copy"})

    course.human.undo(edited)

    assert (course.block("shut")["text"], course.block("copy")["text"]) == (
        "Close each door behind you.",
        "Rewritten.",
    )


def test_a_block_pasted_before_it_was_cut_is_still_the_same(course):
    edited = course.agent.update("doors", text="Rewritten.")
    block = course.block("doors")
    with course.editing("summary") as data:
        data["blocks"].append(block)
    assert ("duplicate-id", "doors") in course.errors()
    with course.editing("exits") as data:
        data["blocks"].remove(block)

    assert course.human.undo(edited)["kept"] == []
    assert course.block("doors")["text"] == "Close each door behind you."


def test_a_link_to_a_screen_that_was_removed_later_does_not_return(course):
    unlinked = course.agent.update("recap", text="No link.")
    course.human.remove("exits")

    assert codes(course.human.undo(unlinked)) == {("recap", "target-removed")}
    assert course.errors() == []


def test_an_image_does_not_return_without_its_file(course):
    removed = course.agent.remove("map")
    (course.root / "media/exits.svg").unlink()

    assert codes(course.human.undo(removed)) == {("map", "target-removed")}
    assert course.errors() == []


def test_a_new_file_stays_while_a_later_block_uses_it(course):
    written = course.agent.write("theme/logo.svg", "<svg/>")
    course.human.add("summary", {"id": "logo", "type": "image", "src": "theme/logo.svg", "alt": "Logo"})

    assert codes(course.human.undo(written)) == {("theme/logo.svg", "referred-to")}


def test_a_screen_that_mended_a_broken_link_can_go_again(course):
    course.human.update("intro", text="See [the drill](screen:drill).")
    added = course.agent.add("basics", screen("drill"))
    course.human.update("doors", text="Mine.")

    assert course.human.undo(added)["kept"] == []
    assert "drill" not in course.screens()


def test_the_right_answer_stays_where_a_person_put_it_last(course):
    with course.turn() as turn:
        turn.update("q1/a", correct=None)
        turn.update("q1/b", correct=True)
        turn.update("q1", prompt="What now?")
    course.human.update("q1/b", correct=None)
    course.human.update("q1/c", correct=True)

    course.human.undo(turn)

    assert (right_answers(course), course.block("q1")["prompt"]) == (["c"], "What comes first?")


def test_a_question_is_not_left_without_a_right_answer(course):
    with course.turn() as turn:
        turn.update("q1/b", correct=True)
    course.human.remove("q1/a")

    assert course.human.undo(turn)["kept"] != []
    assert (right_answers(course), course.errors()) == (["b"], [])


def test_a_new_question_keeps_all_its_options_when_one_is_edited(course):
    options = [{"id": "a", "text": "Yes", "correct": True}, {"id": "b", "text": "No"}]
    added = course.agent.add(
        "summary", {"id": "q2", "type": "choice", "prompt": "Ready?", "options": options}
    )
    course.human.update("q2/b", text="Not yet")

    course.human.undo(added)

    assert [each["text"] for each in course.block("q2")["options"]] == ["Yes", "Not yet"]


def test_options_that_were_set_as_a_list_are_undone_one_by_one(course):
    options = course.block("q1")["options"]
    edited = course.agent.update(
        "q1", options=[options[2], options[0] | {"text": "Shout"}, {"id": "d", "text": "Hide"}]
    )
    course.human.update("q1/c", text="Call your mother")

    assert course.human.undo(edited)["kept"] == []
    found = {each["id"]: each["text"] for each in course.block("q1")["options"]}
    assert list(found.items()) == [
        ("a", "Raise the alarm"),
        ("b", "Pack your bag"),
        ("c", "Call your mother"),
    ]


def test_a_new_screen_stays_while_it_holds_a_block_that_a_person_put_there(course):
    added = course.agent.add("basics", screen("drill", text("one")))
    course.human.move("doors", parent="drill")

    course.human.undo(added)

    assert course.ids("drill") == ["doors"]


def test_a_block_cannot_return_to_a_screen_that_is_gone(course):
    moved = course.agent.move("intro", parent="summary")
    course.human.remove("welcome")

    assert codes(course.human.undo(moved)) == {("intro", "removed-later")}
    assert course.parent_of("intro") == "summary"


def test_a_move_is_not_undone_after_a_later_move(course):
    moved = course.agent.move("intro", after="map")
    course.human.move("intro", after="q1")

    assert codes(course.human.undo(moved)) == {("intro", "moved-later")}
    assert course.ids("welcome") == ["map", "q1", "intro"]


def test_a_persons_edit_in_the_middle_of_a_turn_stays(course):
    with course.turn() as turn:
        turn.update("steps", text="Relax. Follow the green signs. Never use the lift.")
        turn.add("exits", text("one"))
        turn.add("exits", text("two"))
        course.human.update("steps", text="Relax. Follow the wardens. Never use the lift.")
        course.human.update("one", text="Mine.")
        turn.update("steps", text="Relax. Follow the wardens. Take the stairs.")
        turn.update("two", text="More words.")

    course.human.undo(turn)

    assert course.block("steps")["text"] == "Stay calm. Follow the wardens. Never use the lift."
    assert course.ids("exits") == ["steps", "doors", "one"]


def test_a_save_that_broke_a_file_can_be_undone_and_redone(course):
    before = course.files()
    (course.root / "screens/exits.json").write_bytes(b'{"id": "exits", half typed')
    (broken,) = course.history()
    course.human.update("intro", text="Mine.")

    course.human.undo(broken["id"])

    assert course.files()["screens/exits.json"] == before["screens/exits.json"]
    course.human.update("intro", text="Mine again.")
    course.human.redo()
    assert course.files()["screens/exits.json"] == b'{"id": "exits", half typed'


def test_a_rename_in_the_middle_of_a_turn_is_followed_too(course):
    with course.turn() as turn:
        turn.remove("recap")
        course.human.rename("exits", "ways-out")
        turn.update("intro", text="Rewritten.")

    course.human.undo(turn)

    assert course.block("recap")["text"] == "Read about [the exits](screen:ways-out) again."


def objective(id):
    return {"type": "objective", "id": id, "text": f"Do {id}."}


@pytest.mark.parametrize(
    ("fields", "objectives", "kept"),
    [
        ({"audience": "Staff"}, [], set()),
        ({}, ["later"], set()),
        ({"audience": "Staff"}, ["later"], set()),
        ({"goal": "Stay calm."}, [], {("plan.json", "edited-later")}),
    ],
)
def test_the_turn_that_began_the_plan_leaves_only_later_work_in_it(course, fields, objectives, kept):
    with course.turn() as turn:
        turn.update("plan", goal="Get out.", minutes=5)
        turn.add("plan", objective("first"))
    if fields:
        course.human.update("plan", **fields)
    for id in objectives:
        course.human.add("plan", objective(id))
    before = json.loads((course.root / "plan.json").read_text())

    undone = course.human.undo(turn)

    plan = json.loads((course.root / "plan.json").read_text())
    assert [each["id"] for each in plan.pop("objectives", [])] == objectives
    assert plan == {"format": 1, **fields}
    assert codes(undone) == kept
    course.human.run("redo")
    assert json.loads((course.root / "plan.json").read_text()) == before
