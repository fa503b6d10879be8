def undone(chats, key, **filters):
    return {
        row[key]: (row["undone"], row["turns"]) for row in chats.summary(**filters)["undone"][f"by_{key}"]
    }


def test_undone_turns_are_counted_by_agent_and_operation(course, chats):
    with course.turn("Restyle it", author="agent:a") as first:
        first.write("theme/style.css", "h1 { color: red; }")
        first.update("intro", text="One.")
    with course.turn(author="agent:a") as second:
        second.update("welcome", title="Hello")
    with course.turn(author="agent:b", chat="other") as third:
        third.update("summary", title="End")
    with course.turn("Only a question", author="agent:b"):
        pass

    course.human.undo(first)

    assert undone(chats, "agent") == {"agent:a": (1, 2), "agent:b": (0, 1)}
    assert undone(chats, "operation") == {"syllaba_write_file": (1, 1), "syllaba_update": (1, 3)}
    (latest,) = chats.summary()["undone"]["latest"]
    assert (latest["batch"], latest["request"], latest["wholly"]) == (first.batch, "Restyle it", True)
    assert undone(chats, "agent", chat="other") == undone(chats, "agent", agent="b") == {"agent:b": (0, 1)}
    assert undone(chats, "agent", until="2020-01-01") == {}


def test_a_partial_undo_counts_only_the_operations_that_went(course, chats):
    with course.turn() as turn:
        turn.write("theme/style.css", "h1 { color: red; }")
        turn.update("intro", text="One.")

    course.human.undo(turn, only=["theme/style.css"])

    assert undone(chats, "operation") == {"syllaba_write_file": (1, 1), "syllaba_update": (0, 1)}
    assert chats.summary()["undone"]["partly"] == 1


def test_a_redone_undo_and_an_agents_own_undo_do_not_count(course, chats):
    with course.turn() as turn:
        turn.update("intro", text="One.")
    course.human.undo(turn)
    course.human.redo()
    assert chats.summary()["undone"]["undone"] == 0

    turn.undo(turn)
    assert course.history(author="agent")[-1]["undone"]
    assert chats.summary()["undone"]["undone"] == 0


def test_a_turn_that_went_on_after_its_undo_is_one_turn_undone_in_part(course, chats):
    with course.turn() as turn:
        turn.update("intro", text="One.")
        course.human.undo(turn)
        turn.update("intro", text="Two.")
    found = chats.summary()["undone"]
    assert (found["turns"], found["undone"], found["partly"]) == (1, 1, 1)


def test_a_turn_marked_outside_a_chat_counts_too(course, chats):
    with course.turn(chat=None) as turn:
        turn.update("intro", text="One.")
    course.human.undo(turn)
    assert (chats.summary()["turns"], undone(chats, "agent")) == (0, {"agent:writer": (1, 1)})
