"""Which work an undo takes: the latest, a part, several batches, everything since, and whose."""

import os
import time

import pytest

from syllaba import Rejected
from tests.builders import screen, text


def states(course, **filters):
    return [
        "undone" if b["undone"] else "partly" if b["partly_undone"] else "" for b in course.history(**filters)
    ]


def rejection(call, *arguments, **options):
    with pytest.raises(Rejected) as raised:
        call(*arguments, **options)
    return raised.value.code


def test_repeating_undo_walks_backwards_and_redo_forwards(course):
    versions = [course.files()]
    for words in ("One.", "Two.", "Three."):
        course.human.update("intro", text=words)
        versions.append(course.files())

    for expected in reversed(versions[:-1]):
        course.human.undo()
        assert course.files() == expected
    assert rejection(course.human.undo) == "nothing-to-undo"
    for expected in versions[1:]:
        course.human.redo()
        assert course.files() == expected
    assert rejection(course.human.redo) == "nothing-to-redo"
    course.human.undo()
    assert course.files() == versions[2]


def test_the_answer_shows_the_batch_as_the_undo_left_it(course):
    course.human.update("intro", text="Rewritten.")
    assert [course.human.undo(dry_run=dry)["batches"][0]["undone"] for dry in (True, False)] == [False, True]


def test_undo_names_the_direct_edits_that_it_passes_over(course):
    edited = course.agent.update("intro", text="Rewritten.")
    with course.editing("summary") as data:
        data["title"] = "Mine"

    answer = course.human.undo()

    assert (answer["undid"], answer["passed_over"]) == (
        [edited["batch"]],
        [course.history(author="external")[0]["id"]],
    )


def test_a_batch_that_cannot_be_undone_is_reported_once_and_then_blocks_nothing(course):
    first = course.human.update("doors", text="First.")
    stuck = course.agent.update("intro", text="The agent's words.")
    with course.editing("welcome") as data:
        data["blocks"][0]["text"] = "My words."

    answer = course.human.undo()

    assert (answer["undid"], answer["reverted"], len(answer["kept"])) == ([stuck["batch"]], [], 1)
    assert course.human.undo()["undid"] == [first["batch"]]


def test_undoing_a_turn_that_changed_nothing_changes_nothing(course):
    with course.turn(chat="other") as other:
        other.update("doors", text="Another conversation.")
    with course.turn() as idle:
        course.human.update("intro", text="Mine.")
    before = course.files()

    assert course.human.undo(idle)["reverted"] == []
    assert rejection(idle.undo) == "nothing-to-undo"
    assert course.files() == before


def test_a_dry_run_gives_the_same_plan_and_writes_nothing(course):
    with course.turn() as turn:
        turn.update("intro", text="Rewritten.")
        turn.update("doors", text="Rewritten too.")
    course.human.update("doors", text="Mine.")
    before = course.files(), course.history()

    plan = course.human.undo(turn, dry_run=True)

    assert (course.files(), course.history()) == before
    done = course.human.undo(turn)
    assert [plan[name] for name in ("undid", "reverted", "kept")] == [
        done[name] for name in ("undid", "reverted", "kept")
    ]


def test_part_of_a_turn_goes_first_and_the_rest_can_follow(course):
    before = course.files()
    with course.turn() as turn:
        turn.update("intro", text="Rewritten.")
        turn.update("q1/a", text="Shout")
        turn.add("closing", screen("drill", text("why")))
        turn.write("theme/style.css", "p {}")

    course.human.undo(turn, only=["q1", "theme"])

    assert course.block("q1")["options"][0]["text"] == "Raise the alarm"
    assert course.files()["theme/style.css"] == before["theme/style.css"]
    assert (course.block("intro")["text"], states(course, chat="chat")) == ("Rewritten.", ["partly"])
    course.human.undo(turn, only=["closing"])
    assert "drill" not in course.screens()
    assert course.human.undo()["undid"] == [turn.batch]
    assert (course.files(), states(course, chat="chat")) == (before, ["undone"])
    course.human.redo()
    assert states(course, chat="chat") == ["partly"]


def test_a_part_that_the_batch_never_touched_is_rejected(course):
    edited = course.agent.update("intro", text="Rewritten.")
    assert rejection(course.human.undo, edited, only=["doors"]) == "not-in-batch"


def test_one_block_of_a_removed_screen_brings_its_screen_along(course):
    removed = course.agent.remove("welcome")

    course.human.undo(removed, only=["q1"])

    assert (course.ids("welcome"), len(course.block("q1")["options"])) == (["q1"], 3)
    course.human.undo(removed)
    assert course.ids("welcome") == ["intro", "map", "q1"]


def test_interleaved_batches_go_together_as_one_change(course):
    before = course.files()
    with course.turn(chat="one") as one, course.turn(chat="two") as two:
        one.add("summary", text("new", "First."))
        two.update("new", text="Second.")
        two.update("intro", text="A.")
        one.update("intro", text="B.")
        two.update("intro", text="C.")

    answer = course.human.undo(one, two)

    assert (answer["kept"], course.files(), states(course)) == ([], before, ["", "undone", "undone"])
    course.human.redo()
    assert states(course, author="agent") == ["", ""]


def test_an_agent_undoes_only_its_own_work(course):
    with course.turn() as turn:
        turn.update("intro", text="Rewritten.")
    mine = course.human.update("doors", text="Mine.")
    elsewhere = course.author("agent:writer", chat="other")

    assert rejection(turn.undo, mine) == "not-your-work"
    assert rejection(turn.undo, since=turn.batch) == "not-your-work"
    assert rejection(elsewhere.undo, turn) == "not-your-work"
    assert rejection(turn.run, "restore", id="course", at=turn.batch) == "person-only"
    assert turn.undo()["undid"] == [turn.batch]


def edit_files_like_a_coding_agent(course):
    mark = course.human.run("mark", request="Tidy up")["batch"]
    with course.editing("welcome") as data:
        data["blocks"][0]["text"] = "By the agent."
    course.history()
    (course.root / "screens/exits.json").write_bytes(b"{ broken")
    (course.root / "theme/extra.css").write_bytes(b"p {}")
    (course.root / "media/exits.svg").unlink()
    course.agent.update("summary", title="By a tool")
    return mark


def test_since_takes_direct_edits_too_as_one_change(course):
    course.human.update("recap", text="Earlier work.")
    before = course.files()
    mark = edit_files_like_a_coding_agent(course)
    after = course.files()

    course.human.undo(since=mark)

    assert (course.files(), set(states(course, author="external"))) == (before, {"undone"})
    course.human.redo()
    assert (course.files(), set(states(course, author="external"))) == (after, {""})


def test_since_leaves_the_files_that_it_is_told_to(course):
    before = course.files()
    mark = edit_files_like_a_coding_agent(course)
    mine = course.files()["screens/welcome.json"]

    course.human.undo(since=mark, leave=["screens/welcome.json"])

    assert course.files() == before | {"screens/welcome.json": mine}


def test_since_takes_nothing_that_came_after_the_preview(course):
    mark = edit_files_like_a_coding_agent(course)
    plan = course.human.undo(since=mark, dry_run=True)
    course.human.update("q1", prompt="Typed while the preview was open?")

    course.human.undo(since=mark, through=plan["through"])

    assert (course.block("intro")["text"], course.block("q1")["prompt"]) == (
        "Know two ways out.",
        "Typed while the preview was open?",
    )


def test_since_a_time_goes_by_when_a_file_was_saved_and_not_by_when_that_was_noticed(course):
    with course.editing("summary") as data:
        data["title"] = "Saved yesterday"
    os.utime(course.root / "screens/summary.json", (time.time() - 86_400,) * 2)
    with course.editing("exits") as data:
        data["title"] = "Saved now"

    course.human.undo(since="10m")

    assert (course.screen("summary")["title"], course.screen("exits")["title"]) == (
        "Saved yesterday",
        "Finding the exits",
    )


def test_a_version_that_the_store_lost_is_reported_and_deletes_nothing(course):
    first = course.human.update("intro", text="First.")
    with course.turn() as turn:
        turn.write("theme/style.css", "p {}")
        turn.move("doors", parent="summary")
    store = course.engine._executor.journal.store
    store.run(
        "DELETE FROM blobs WHERE hash IN"
        " (SELECT before FROM versions WHERE path IN ('theme/style.css', 'screens/exits.json'))"
    )
    before = course.files()

    answer = course.human.undo()

    assert (answer["reverted"], {each["code"] for each in answer["kept"]}) == ([], {"no-copy"})
    assert (course.files(), states(course, chat="chat")) == (before, [""])
    assert course.human.undo()["undid"] == [first["batch"]]
