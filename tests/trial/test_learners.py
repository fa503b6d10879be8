"""The test learners find their way through courses of every shape, and say where they cannot."""

import shutil

import pytest

from tests.builders import FIXTURES
from tests.render.sites import prose, write_course
from tests.trial.trials import (
    EVERY_TYPE,
    button,
    decision,
    outcomes,
    played,
    problems,
    quiz,
    statement,
    tried,
)

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("chromium")]

END = [prose("The end.")]


def number(id):
    return {"id": id, "kind": "number"}


def passing(root):
    return played(root, "scorm2004", lambda journeys: journeys.passing({}))


def test_the_fixture_course_is_sound_on_a_phone_and_its_object_is_worked(tmp_path):
    answer = tried(
        shutil.copytree(FIXTURES / "food-safety", tmp_path / "food safety"), "scorm2004", widths=[360]
    )

    assert problems(answer) == []
    assert outcomes(answer) == [
        [("completed, passed", 100), ("incomplete, failed", 0), ("completed, passed", 100)]
    ]
    assert [each["passed"] for each in answer["runs"][0]["object_tests"]] == [True, True]


@pytest.mark.parametrize(("format", "language"), [("scorm12", "de"), ("cmi5", "ar")])
def test_every_type_of_question_is_answered_rightly_and_wrongly(tmp_path, format, language):
    weighted = [{"text": "Yes", "correct": True}, {"text": "Nearly", "weight": 50}]
    extra = [
        {"type": "number", "prompt": "How much?", "answer": 1.125, "points": 5},
        {"type": "choice", "prompt": "Is it?", "options": weighted, "points": 2},
    ]
    root = write_course(tmp_path / "course", EVERY_TYPE, extra, language=language, tracking={"pass_mark": 50})

    answer = tried(root, format)

    assert problems(answer) == []
    assert [score for _, score in outcomes(answer)[0]][:2] == [100, 6]


def test_where_every_option_is_right_the_failing_learner_ticks_only_one(tmp_path):
    options = [{"text": text, "correct": True, "weight": 33.33333} for text in ("Red", "Green", "Blue")]
    question = {"type": "choice", "prompt": "Which are colours?", "options": options}

    answer = tried(write_course(tmp_path / "course", [quiz(question, pass_mark=80)]), "scorm12")

    assert (problems(answer), outcomes(answer)[0][:2]) == ([], [("passed", 100), ("failed", 33)])
    (recorded,) = answer["runs"][0]["learners"][1]["recorded"]["interactions"]
    assert (recorded["response"], recorded["is_right"]) == ("a", False)


def test_a_course_with_no_question_is_only_completed(tmp_path):
    answer = tried(write_course(tmp_path / "course", END, END), "scorm12")

    assert (problems(answer), outcomes(answer)) == ([], [[("completed", None)] * 3])
    assert answer["notes"] == [
        "Nothing in the course is scored, so a platform records only that it was completed."
    ]


def test_a_learner_who_is_held_at_a_quiz_is_no_fault(tmp_path):
    practice = {"requires": {"correct": "first"}, "blocks": [statement("first")]}
    gate = {
        "requires": {"passed": "quiz"},
        "blocks": [quiz(statement("a"), banks=["bank"], draw=2, shuffle=True)],
    }
    bank = {"id": "bank", "role": "bank", "blocks": [statement("b", points=3), statement("c", answer=False)]}

    answer = tried(
        write_course(tmp_path / "course", practice, gate, bank, END, navigation="linear"), "scorm12"
    )

    assert (problems(answer), outcomes(answer)) == (
        [],
        [[("passed", 100), ("incomplete", 0), ("passed", 100)]],
    )
    assert 'barred on the screen s2, which requires {"passed":"quiz"}' in answer["notes"][0]


def test_gates_are_opened_by_inputs_buttons_layers_links_and_recordings(tmp_path):
    def gate(variable, *blocks, **rest):
        comparison = rest.pop("needs", {"at_least": 1})
        return {"requires": {"variable": variable} | comparison, "blocks": list(blocks)} | rest

    def add(variable, amount=1):
        return {"set": variable, "add": amount}

    panel = {"title": "More", "text": "See [this](screen:aside)."}
    root = write_course(
        tmp_path / "course",
        gate("word", {"type": "input", "variable": "word", "label": "Say it"}, needs={"equals": "agreed"}),
        gate("presses", button(add("presses")), button(add("presses", -1)), needs={"above": 4}),
        {
            "requires": {"correct": "inner"},
            "blocks": [button({"show": "layer"})],
            "layers": [
                {"id": "layer", "title": "Layer", "blocks": [button({"hide": "layer"}), statement("inner")]}
            ],
        },
        {"requires": {"visited": "aside"}, "blocks": [{"type": "accordion", "panels": [panel]}]},
        {"id": "aside", "role": "branch", "blocks": END},
        gate(
            "heard",
            {"id": "sound", "type": "audio", "src": "media/sound.mp3", "transcript": "Words."},
            events=[{"when": "end", "on": "sound", "do": [add("heard")]}],
        ),
        files={"media/sound.mp3": (FIXTURES / "food-safety/media/voicemail.mp3").read_bytes()},
        variables=[{"id": "word", "kind": "text"}, number("presses"), number("heard")],
        navigation="linear",
    )

    journey = passing(root)

    assert (journey.all_problems(), journey.enrolment.record().status) == ([], "completed")
    assert len(journey.learner.diary.visited) == 6


def test_a_scenario_is_tried_again_until_the_decisions_that_finish_it_are_found(tmp_path):
    def moment(at, onward):
        choice = decision(f"d{at}", [{"go_to": "lost"}], [{"go_to": onward}])
        return {"id": f"m{at}", "role": "branch" if at > 1 else "page", "blocks": [choice]}

    won = {
        "id": "won",
        "role": "branch",
        "blocks": END,
        "events": [{"when": "enter", "do": [{"complete": True}]}],
    }
    lost = {"id": "lost", "role": "branch", "blocks": END, "next": "last"}
    root = write_course(
        tmp_path / "course", moment(1, "m2"), moment(2, "won"), won, lost, {"id": "last", "blocks": END}
    )

    journey = passing(root)

    assert (journey.all_problems(), journey.enrolment.record().status) == ([], "completed")
    assert journey.learner.choices.plan == {"d1": 1, "d2": 1}


def test_gates_that_need_one_of_a_thousand_sequences_are_opened_in_turn(tmp_path):
    def lock(name, code):
        dials = [
            decision(f"{name}{at}", *([{"set": name, "add": digit * 10**at}] for digit in range(10)))
            for at in range(3)
        ]
        return {"blocks": dials}, {"blocks": END, "requires": {"variable": name, "equals": code}}

    screens = *lock("door", 427), *lock("safe", 180), END
    journey = passing(write_course(tmp_path / "course", *screens, variables=[number("door"), number("safe")]))

    assert (journey.all_problems(), journey.enrolment.record().status) == ([], "completed")


def when(trigger, on, condition, *actions, **fields):
    return {"when": trigger, "if": condition, "do": list(actions)} | ({"on": on} if on else {}) | fields


def combination(code, *wrongly):
    """Four keys, and the events that count in `n` how much of the code is right."""
    events = []
    for key in "abcd":
        right = [{"variable": "n", "equals": at} for at, each in enumerate(code) if each == key]
        events += [
            when("click", key, {"not": {"any": right}}, {"set": "n", "to": -1}, *wrongly),
            when("click", key, {"variable": "n", "below": len(code)}, {"set": "n", "add": 1}),
        ]
    return {"blocks": [button(id=key) for key in "abcd"], "events": events}


OPEN = {"variable": "n", "equals": 6}
UNSPOILT = {"all": [OPEN, {"variable": "slips", "equals": 0}]}
SLIP = {"set": "slips", "add": 1}
KEYS = combination("cadbbd")
IN_ORDER = {
    "a slip is for good": [combination("cadbbd", SLIP) | {"requires": UNSPOILT}, END],
    "the gate comes later": [KEYS, {"blocks": END, "requires": OPEN}, END],
    "it completes the course": [
        KEYS | {"events": [*KEYS["events"], when("change", "n", OPEN, {"complete": True})]}
    ],
    "the keys are in a layer, and it starts from an answer": [
        [decision("start", [{"set": "n", "to": 2}], [{"set": "n", "to": 2}])],
        combination("cadbbd", SLIP)
        | {"requires": UNSPOILT, "blocks": [button({"show": "pad"})]}
        | {"layers": [{"id": "pad", "title": "Keys", "blocks": KEYS["blocks"]}]},
        END,
    ],
    "Next leads back until then": [
        END,
        KEYS | {"events": [*KEYS["events"], when("next", None, {"not": OPEN}, {"go_to": "s1"})]},
        {"blocks": END, "requires": OPEN},
    ],
}


@pytest.mark.parametrize("case", IN_ORDER)
def test_buttons_that_must_be_pressed_in_a_certain_order_are(tmp_path, case):
    root = write_course(tmp_path / "course", *IN_ORDER[case], variables=[number("n"), number("slips")])

    def both(journeys):
        return (first := journeys.passing({})), journeys.returning(first)

    for journey in played(root, "scorm2004", both):
        assert (journey.all_problems(), journey.enrolment.record().status) == ([], "completed")


def test_a_learner_with_no_way_through_says_where(tmp_path):
    gate = {
        "requires": {"variable": "n", "equals": 3},
        "blocks": [button({"set": "n", "to": 2}, {"set": "n", "add": 0})],
    }

    journey = passing(write_course(tmp_path / "course", END, gate, END, variables=[number("n")]))

    ((code, message),) = journey.all_problems()
    assert code == "no-way-through"
    assert 'barred on the screen s2, which requires {"variable":"n","equals":3}' in message


def test_a_control_that_is_covered_at_one_width_fails_there(tmp_path):
    cover = """@media (max-width: 400px) {
      .sy-pager { position: relative }
      .sy-pager::after { content: ""; position: absolute; inset: 0; z-index: 9 }
    }"""
    root = write_course(tmp_path / "course", END, files={"theme/style.css": cover})

    narrow, wide = tried(root, "scorm12", widths=[360, 1280])["runs"]

    assert 'cannot reach "Finish" on the screen s1' in narrow["problems"][0]["message"]
    assert wide["problems"] == []


@pytest.mark.parametrize(
    ("format", "tracking", "status"),
    [("scorm12", {}, "completed"), ("cmi5", {}, "completed"), ("scorm12", {"completion": "pass"}, "passed")],
)
def test_a_quiz_with_no_mark_passes_nobody_unless_the_course_waits_for_it(tmp_path, format, tracking, status):
    answer = tried(write_course(tmp_path, [quiz(statement("q"), pass_mark=0)], tracking=tracking), format)

    assert problems(answer) == []
    assert outcomes(answer) == [[(status, 100), (status, 0), (status, 100)]]
