"""Whatever an editor can do to a file can be undone and redone, also after other work."""

import pytest


def list_again_later(course):
    course["sections"][1]["screens"].append("welcome")


def list_again_earlier(course):
    course["sections"][0]["screens"].append("summary")


def list_again_beside(course):
    course["sections"][0]["screens"].append("exits")


def add_a_null(course):
    course["description"] = None


def write_a_key_out(course):
    course["sections"][0]["key"] = "basics"


def undo_after_other_work(course, batch):
    course.human.write("theme/other.css", f"/* {batch} */")
    answer = course.human.undo(batch)
    assert answer["kept"] == []
    return answer["batch"]


@pytest.mark.parametrize(
    "edit", [list_again_later, list_again_earlier, list_again_beside, add_a_null, write_a_key_out]
)
def test_an_odd_edit_undoes_to_the_earlier_bytes(course, edit):
    before = course.files()["course.json"]
    with course.editing("course.json") as data:
        edit(data)

    undo_after_other_work(course, course.history()[0]["id"])

    assert course.files()["course.json"] == before


def test_a_pasted_copy_comes_back_with_redo(course):
    with course.editing("summary") as summary:
        summary["blocks"].append(course.block("q1"))
    pasted = course.files()["screens/summary.json"]

    undo_after_other_work(course, undo_after_other_work(course, course.history()[0]["id"]))

    assert course.files()["screens/summary.json"] == pasted


def test_a_new_screen_whose_file_was_deleted_leaves_the_outline(course):
    outline = course.outline()
    added = course.agent.add("basics", {"type": "screen", "id": "drill", "title": "Drill"})
    (course.root / "screens/drill.json").unlink()

    course.human.undo(added)

    assert (course.outline(), course.errors()) == (outline, [])


def test_a_screen_whose_id_was_changed_in_its_file_alone_is_in_the_outline_again(course):
    before = course.files()
    with course.editing("exits") as exits:
        exits["id"] = "ways-out"

    undo_after_other_work(course, course.history()[0]["id"])

    assert course.files().items() >= before.items()


@pytest.mark.parametrize("is_new", [True, False])
def test_no_listing_is_left_behind_of_a_screen_that_is_listed_twice(course, is_new):
    drill = {"type": "screen", "id": "drill", "title": "Drill"}
    batch = course.agent.add("basics", drill) if is_new else course.agent.rename("exits", "drill")
    with course.editing("course.json") as data:
        data["sections"][1]["screens"].append("drill")

    course.human.undo(batch)

    assert course.outline()["closing"] == (["summary"] if is_new else ["summary", "exits"])


def test_false_is_not_zero(course):
    course.human.add("course", {"type": "variable", "id": "score", "kind": "number", "initial": 0})
    changed = course.agent.update("score", kind="boolean", initial=False)
    course.human.update("course", title="Mine")

    assert {each["field"] for each in course.human.undo(changed)["reverted"]} == {"kind", "initial"}
    assert b'"initial": 0' in course.files()["course.json"]
