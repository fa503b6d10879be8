"""The history says that a batch is undone exactly while its work is gone, however it went or came back."""

import pytest


def undone(course, *answers):
    states = {each["id"]: each["undone"] for each in course.history()}
    return [states[each["batch"]] for each in answers]


@pytest.fixture
def edits(course):
    return course.human.update("intro", text="One."), course.human.update("doors", text="Two.")


def test_one_of_two_batches_that_went_together_is_redone_and_undone_again(course, edits):
    course.human.undo(*edits)

    course.human.redo(edits[0])
    assert (course.block("intro")["text"], undone(course, *edits)) == ("One.", [False, True])

    course.human.undo(edits[0])
    assert (course.block("intro")["text"], undone(course, *edits)) == ("Know two ways out.", [True, True])


def test_undoing_such_a_redo_leaves_the_batch_undone(course, edits):
    course.human.undo(*edits)
    course.human.undo(course.human.redo(edits[0]))

    assert undone(course, *edits) == [True, True]


def test_a_batch_that_was_undone_and_one_that_was_overwritten_are_redone_together(course, edits):
    course.human.undo(edits[0])
    course.human.update("doors", text="Close each door behind you.")

    course.human.redo(*edits)

    assert [course.block(id)["text"] for id in ("intro", "doors")] == ["One.", "Two."]


@pytest.mark.parametrize("id", ["course", "intro"])
def test_work_that_a_restore_brought_back_can_be_undone_again(course, edits, id):
    course.human.undo(edits[0])
    course.human.run("restore", id=id, at=edits[0]["batch"])
    assert undone(course, *edits) == [False, id == "course"]

    course.human.undo(edits[0])

    assert course.block("intro")["text"] == "Know two ways out."


def test_the_plan_is_restored_and_listed_by_its_short_name(course):
    added = course.human.add("course", {"type": "objective", "id": "leave", "text": "Leave safely."})
    course.human.update("leave", text="Run.")

    course.human.run("restore", id="plan", at=added["batch"])

    assert b"Leave safely." in course.files()["plan.json"]
    assert len(course.history(element="plan")) == 3


def test_restoring_a_folder_that_has_not_changed_does_nothing(course, edits):
    assert course.human.run("restore", id="media", at=edits[0]["batch"])["files"] == []


def test_a_screens_history_follows_it_and_not_its_id(course):
    removed, renamed = course.human.remove("doors"), course.human.rename("exits", "ways-out")
    added = course.human.add("basics", {"type": "screen", "id": "exits", "title": "Another"})

    assert [each["id"] for each in course.history(element="ways-out")] == [renamed["batch"], removed["batch"]]
    assert [each["id"] for each in course.history(element="exits")] == [added["batch"]]


@pytest.mark.parametrize("only", [[], ["intro"]])
def test_a_turn_of_one_text_that_keeps_a_later_sentence_is_partly_undone_until_it_is_redone(course, only):
    def is_partly():
        return next(each for each in course.history() if each["id"] == turn.batch)["partly_undone"]

    course.human.update("intro", text="Know two ways out. Meet outside.")
    with course.turn() as turn:
        turn.update("intro", text="Know two ways out! Meet outside now!")
    course.human.update("intro", text="Know two ways out! Meet at the gate.")

    for _ in range(2):
        course.human.undo(turn)
        assert (course.block("intro")["text"], is_partly()) == ("Know two ways out. Meet at the gate.", True)

    course.human.run("redo", batch=turn.batch, only=only)
    assert (course.block("intro")["text"], is_partly()) == ("Know two ways out! Meet at the gate.", False)
