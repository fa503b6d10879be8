"""The food safety course from start to finish. Every score here was worked out from the rules."""

import json

import pytest
from playwright.sync_api import expect

from tests.builders import FIXTURES
from tests.player.learners import KeyboardVisit, Visit

pytestmark = pytest.mark.browser

HAZARDS = {
    "juice": "microbe",
    "sneeze": "microbe",
    "bleach": "chemical",
    "spray": "chemical",
    "earring": "object",
}
QUIZ = {
    "quiz-allergy": {"check"},
    "quiz-hot-holding": ("63 °C",),
    "bank-shelf": {"bottom"},
    "bank-wash": {"eggs", "bin", "phone"},
    "bank-smell": {"false"},
    "bank-illness": ("20", "Forty-eight"),
    "bank-tahini": ("sesame",),
    "bank-temperatures": {"freezer": "−18 °C", "fridge": "4 °C", "burger": "75 °C"},
    "bank-cleaning": ["scraps", "detergent", "disinfect", "dry"],
    "bank-serve": {"stew": "serve", "crackers": "serve", "rice": "bin", "salad": "bin"},
}


def lessons(learner):
    """Yields wherever the screen is in a state worth auditing."""
    page = learner.page
    learner.type(page.get_by_label("What should we call you"), "<b>Chef</b>")
    learner.go_on("why-it-matters")
    expect(learner.block("greeting")).to_have_text("Good to have you here, <b>Chef</b>.")
    assert learner.answer("experience", {"new"}) == "Answered"
    learner.go_on("hazards")
    # Five of six.
    assert (
        learner.answer("sort-hazards", HAZARDS | {"glass": "chemical"}) == "Partly correct Points: 0.83 of 1"
    )
    yield
    learner.go_on("bacteria")
    learner.button("Hint")
    expect(page.get_by_text("three lots of 20 minutes")).to_be_visible()
    expect(page.get_by_text("Double 500 three times")).to_be_hidden()
    assert learner.answer("doubling", ("4,000",)) == "Correct Points: 1 of 1"
    yield
    learner.go_on("danger-zone")
    assert learner.answer("freezing", {"true"}) == "Incorrect Points: 0 of 1"
    expect(page.locator(".sy-solution")).to_contain_text("False")
    expect(page.get_by_role("button", name="Try again")).to_have_count(0)
    yield
    learner.go_on("hands")
    expect(learner.block("hands-missed")).to_be_hidden()
    # Four of six are in their places.
    order = ["wet", "soap", "rub", "rinse", "tap", "dry"]
    assert learner.answer("hands-order", order) == "Partly correct Points: 0.67 of 1"
    expect(learner.block("hands-missed")).to_be_visible()
    yield
    learner.go_on("fit-to-work")
    learner.press(page.locator("summary", has_text="A cut or a sore"))
    expect(page.get_by_text("blue waterproof plaster")).to_be_visible()
    assert learner.answer("return-to-work", {"wednesday"}) == "Incorrect Points: 0 of 1"
    expect(page.get_by_text("only about 38 hours")).to_be_visible()
    expect(page.locator(".sy-solution")).to_have_count(0)
    learner.button("Try again")
    assert learner.answer("return-to-work", {"thursday"}) == "Correct Points: 1 of 1"
    learner.go_on("cleaning")
    assert learner.answer("two-stages", ("  SOAP", "bleach")) == "Partly correct Points: 0.5 of 1"
    learner.button("contact time")
    expect(page.get_by_role("dialog")).to_contain_text("must stay wet")
    yield
    learner.button("Close")
    learner.go_on("boards")
    learner.press(page.get_by_role("button", name="Enlarge: A blue"))
    learner.button("Next picture", page.get_by_role("dialog"))
    expect(page.get_by_role("dialog")).to_contain_text("cooked meat")
    yield
    learner.button("Close")
    boards = {"chicken": "Red", "salmon": "Blue", "ham": "Brown", "lettuce": "Green"}
    assert learner.answer("match-boards", boards) == "Partly correct Points: 0.75 of 1"
    yield
    learner.go_on("fridge")
    learner.press(page.get_by_role("button", name="Turn the card").first)
    expect(page.get_by_text("have no smell")).to_be_visible()
    learner.button("Raw meat and fish")
    expect(page.get_by_role("dialog")).to_contain_text("Always at the bottom")
    expect(learner.block("fridge-chicken")).to_be_visible()
    learner.button("Close")
    yield
    learner.go_on("dates")
    assert learner.answer("which-date", ("Use  BY",)) == "Correct Points: 1 of 1"
    learner.go_on("cooking")
    learner.button("How do I use a probe?")
    yield
    learner.button("Got it")
    probe = page.frame_locator("iframe")
    for celsius in (52, 68, 77):
        learner.button("Cook, then probe", probe)
        expect(learner.block("probe-result")).to_contain_text(f"{celsius} °C")
    learner.button("Serve it", probe)
    page.wait_for_function("() => Object.values(localStorage)[0].includes('\"probe-practice\",{')")
    learner.go_on("cooling")
    # Both right options less one of two wrong ones: (2/2 - 1/2) of 2 points.
    assert learner.answer("cool-faster", {"trays", "ice", "overnight"}) == "Partly correct Points: 1 of 2"
    yield
    learner.go_on("records")
    # 1.6 - 1.5 is exactly the tolerance, though not in floating point.
    assert learner.answer("over-limit", ("1,6",)) == "Correct Points: 1 of 1"
    expect(learner.block("fridge-action")).to_be_visible()
    learner.go_on("allergens")
    assert learner.answer("pick-off", {"false"}) == "Correct Points: 1 of 1"
    learner.go_on("shift")


def scenario(learner):
    learner.button("Start the shift")
    learner.is_at("shift-delivery")
    expect(learner.page.locator(".sy-next")).to_be_disabled()
    learner.answer("delivery-decision", {"smell"})
    yield
    learner.go_on("shift-warm-chicken")
    learner.go_on("shift-allergy")
    learner.answer("allergy-decision", {"guess"})
    learner.is_at("shift-reaction")
    assert learner.answer("reaction-decision", {"adrenaline"}) == "Correct"
    learner.go_on("shift-closing")
    learner.answer("closing-decision", {"trays"})
    learner.go_on("shift-review")
    expect(learner.block("shift-score")).to_contain_text("1 of 3")
    expect(learner.block("shift-perfect")).to_be_hidden()
    expect(learner.block("shift-allergy-note")).to_be_visible()
    assert learner.answer("pressure", ("At closing time.",)) == "Answered"
    yield
    learner.go_on("final")


def sitting(learner, skips):
    asked = []
    for number in range(1, 9):
        expect(learner.page.locator(".sy-quiz h3")).to_have_text(f"Question {number} of 8")
        block = learner.page.locator(".sy-quiz .sy-block")
        asked.append(id := block.get_attribute("data-id"))
        onward = "Submit the quiz" if number == 8 else "Next question"
        # An ordering always has an answer, which may by chance earn something.
        if skips and id != "bank-cleaning":
            skips -= 1
            learner.button(onward)
            expect(block).to_contain_text("not finished")
        else:
            learner.fill_in(block, QUIZ[id])
        if number == 5:
            yield
        learner.button(onward)
    assert len(set(asked)) == 8


def final_quiz(learner):
    outcome = learner.page.locator(".sy-outcome")
    learner.button("Start the quiz")
    yield from sitting(learner, skips=3)
    # Five of eight is 62.5%.
    expect(outcome).to_contain_text("62%Not passed")
    expect(learner.block("quiz-advice")).to_be_visible()
    learner.press(learner.page.get_by_text("Review your answers"))
    yield
    learner.button("Try again")
    yield from sitting(learner, skips=2)
    expect(outcome).to_contain_text("75%Passed")
    yield
    learner.go_on("next-steps")
    expect(learner.block("passed-note")).to_be_visible()
    learner.button("Read about HACCP on Wikipedia")
    yield
    learner.go_on("~results")
    yield


def checked_results(learner):
    # The lessons' questions are practice, so the score is the quiz's.
    results = learner.page.locator(".sy-results")
    expect(results).to_contain_text("75%Course complete")
    expect(results).to_contain_text("Score6 of 8Progress100%")
    earned = [float(each.split()[0]) for each in results.locator(".sy-scores strong").all_inner_texts()]
    assert earned == [0.83, 1, 0, 0.67, 1, 0.5, 0.75, 1, 1, 1, 1, 1, 6]
    return results


@pytest.mark.parametrize(
    ("kind", "width", "scheme"),
    [(Visit, 1280, "light"), (KeyboardVisit, 360, "dark")],
    ids=["mouse", "keyboard"],
)
def test_a_learner_takes_the_whole_course_and_gets_the_worked_out_score(
    visit, food_safety, kind, width, scheme
):
    learner = visit(food_safety, kind=kind, width=width, color_scheme=scheme)

    for part in (lessons, scenario, final_quiz):
        for _ in part(learner):
            assert learner.violations() == []

    results = checked_results(learner)
    live = results.inner_text()
    learner.page.goto(learner.address)
    learner.is_at("~results")
    assert results.inner_text() == live


@pytest.mark.parametrize("width", [360, 1280])
def test_no_screen_has_an_accessibility_violation(visit, food_safety, width):
    screens = [json.loads(path.read_bytes()) for path in (FIXTURES / "food-safety/screens").glob("*.json")]
    learner = visit(food_safety, "?preview", width=width)
    found = {}

    for id in [each["id"] for each in screens if each.get("role") != "bank"]:
        learner.open(id)
        found[id] = learner.violations()
    learner.page.get_by_role("button", name="Menu").click()
    found["menu"] = learner.violations()

    assert len(found) > 20
    assert {id: violations for id, violations in found.items() if violations} == {}
