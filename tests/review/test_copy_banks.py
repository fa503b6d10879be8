"""A quiz whose questions are in banks, as every imported one is."""

import json

import pytest
from playwright.sync_api import expect

from tests.builders import screen
from tests.review.test_copy import review  # noqa: F401

pytestmark = pytest.mark.browser


@pytest.fixture
def banked(course):
    section = next(iter(course.outline()))
    for name, count in (("small", 2), ("large", 99)):
        questions = (
            {"id": f"{name}-{at}", "type": "true_false", "prompt": "Safe?", "answer": True}
            for at in range(count)
        )
        course.human.add(section, screen(name, *questions) | {"role": "bank", "title": name.title()})
    course.human.add("welcome", {"id": "exam", "type": "quiz", "banks": ["small", "large"]})
    return course


def test_a_reviewer_sees_the_questions_at_their_quiz(banked, review):  # noqa: F811
    client = review(banked).begin()
    client.press("Show hidden parts")

    client.write("small-1", "Too easy.")

    expect(client.block("large-0")).to_have_count(0)
    client.page.get_by_role("link", name="Large (question bank)").click()
    expect(client.block("large-0")).to_be_visible()
    (comment,) = json.loads(client.save().read_text("utf-8"))["comments"]
    assert (comment["key"], comment["text"]) == ("small-1", "Too easy.")


def test_the_preview_leads_from_a_quiz_to_its_questions(banked, studio):
    designer = studio(banked.root)

    designer.preview.get_by_role("button", name="Edit the questions in the bank “Small”").click()

    expect(designer.block("small-1")).to_be_visible()
