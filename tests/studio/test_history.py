"""The History and Statistics views."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.builders import screen, text

pytestmark = pytest.mark.browser


def entry(designer, batch):
    return designer.page.locator(f'.entry[data-batch="{batch}"]')


def test_an_undo_shows_its_plan_and_says_when_that_has_changed(studio, course):
    designer = studio(course.root, "history")
    page = designer.page
    designer.sees("No changes yet")
    with course.turn("Be <b>brisk</b>") as turn:
        turn.update("intro", text="Know three ways out.")
        turn.update("doors", text="Shut doors.")
        turn.update("steps", text="Hurry.")
    row = entry(designer, turn.batch)

    row.get_by_role("button", name="Be <b>brisk</b>").press("Enter")
    expect(row.locator("del").first).to_have_text("two")
    expect(row.locator("ins").first).to_have_text("three")
    assert designer.violations() == []
    designer.press("Undo only this: the text “Hurry.”")
    designer.sees("Only the text “Hurry.”")
    designer.press("Undo")
    expect(row).to_contain_text("Partly undone")
    expect(row.get_by_role("button", name="Redo only this")).to_have_count(1)
    assert [course.block(id)["text"][:4] for id in ("steps", "doors")] == ["Stay", "Shut"]

    designer.press("Undo the rest")
    designer.sees("What will change")
    course.human.update("doors", text="Shut all doors.")
    designer.press("Undo")
    designer.sees("The course changed while you were looking")
    designer.sees("You changed the same part later.")
    assert course.block("intro")["text"] == "Know three ways out."
    assert designer.violations() == []
    designer.press("Undo")
    designer.sees("Undone, with 1 part kept")
    assert [course.block(id)["text"] for id in ("intro", "doors")] == [
        "Know two ways out.",
        "Shut all doors.",
    ]

    row.get_by_role("button", name="Redo", exact=True).click()
    designer.sees("What will change")
    designer.press("Redo")
    expect(page.locator("dialog")).to_have_count(0)
    assert [course.block(id)["text"] for id in ("intro", "steps")] == ["Know three ways out.", "Hurry."]


def test_what_an_undo_keeps_is_named_by_the_words_that_stay(studio, course):
    course.human.update("intro", text="Know two ways out. Meet outside.")
    with course.turn("Be loud") as turn:
        turn.update("intro", text="Boom! Know two ways out. Meet outside now!")
    course.human.update("intro", text="Boom! Know two ways out. Meet outside the gate!")
    designer = studio(course.root, "history")

    entry(designer, turn.batch).get_by_role("button", name="Undo", exact=True).click()

    expect(designer.page.locator(".undo-kept strong")).to_have_text("“Meet outside the gate!”")
    expect(designer.page.locator(".undo-kept p")).to_contain_text("In the text “Know two ways out.")


def test_once_only_a_persons_words_are_left_of_a_turn_the_rest_is_not_offered_for_undo(studio, course):
    course.human.update("intro", text="Know two ways out. Meet outside. Stay calm.")
    with course.turn("Be loud") as turn:
        turn.update("intro", text="Know two ways out! Meet outside now! Stay very calm!")
    course.human.update("intro", text="Know two ways out! Meet at the gate. Stay very calm! Wait there.")
    designer = studio(course.root, "history")
    row, kept = entry(designer, turn.batch), designer.page.locator(".undo-kept strong")
    row.get_by_role("button", name="Undo", exact=True).click()
    expect(kept).to_have_text("“Meet at the gate. … Wait there.”")
    designer.press("Undo")

    row.get_by_role("button", name="What was kept").click()

    expect(kept).to_have_text("“Meet at the gate. … Wait there.”")
    expect(row).not_to_contain_text("Undo the rest")


def test_the_timeline_pages_filters_and_brings_back_what_a_save_wiped(studio, course):
    screens = [screen(f"s{n}", text(f"t{n}"), title=f"Part {n}") for n in range(30)]
    with course.turn("Write a lot") as large:
        large.add("course", {"type": "section", "title": "More", "screens": screens})
    for n in range(32):
        course.human.update("intro", text=f"Version {n}.")
    earlier = (file := course.root / "screens/exits.json").read_bytes()
    course.agent.update("doors", text="Shut doors.")
    designer = studio(course.root, "history", scheme="dark", width=1024)
    page = designer.page
    expect(page.locator(".entry")).to_have_count(30)

    file.write_bytes(earlier)
    designer.sees("This wiped out work by Writer")
    assert designer.violations() == []
    designer.press("Bring it back")
    designer.sees("What will change")
    designer.press("Redo")
    designer.sees("Brought back work on “Finding the exits”")
    assert course.block("doors")["text"] == "Shut doors."

    page.get_by_role("link", name="Older").click()
    entry(designer, large.batch).get_by_role("button", name="30 screens").click()
    designer.press("Show more (21 left)")
    expect(page.locator(".diff-place")).to_have_count(31)
    designer.field("Who").select_option(label="File edits")
    expect(page.locator(".entry")).to_have_count(1)
    designer.field("Search requests").fill("LOT")
    designer.sees("No change matches")
    designer.field("Who").select_option(label="Everyone")
    expect(page.locator(".entry-title")).to_have_text(["Write a lot"])
    designer.go("history?batch=b9999")
    designer.sees("There is no batch")
    designer.press("Show everything")
    expect(page.locator(".entry")).to_have_count(30)


def test_the_statistics_follow_their_filters_and_a_need_leads_to_its_turns(studio, course):
    designer = studio(course.root, "statistics")
    page = designer.page
    designer.sees("Nothing to count yet")
    for n in range(8):
        name = "critic" if n > 5 else "writer"
        with course.turn(f"Request {n}", chat=name, author=f"agent:{name}") as turn:
            if n % 3 == 0:
                course.engine.record_refusal(turn.batch, turn.caller, "Write", path="theme/a.css")
            turn.write("theme/a.css", f"p {{ order: {n} }}")
            course.engine.end_turn(turn.batch, turn.caller)
    course.human.undo(turn)
    figures = page.locator(".stat-tile strong")

    expect(figures).to_have_text(["8", "13%", "38%", "Unknown"])
    designer.sees("The agent keeps needing something: Stylesheets")
    assert designer.violations() == []
    designer.field("Agent").select_option(label="Writer")
    expect(figures).to_have_text(["6", "0%", "33%", "Unknown"])
    designer.press("Download")
    with page.expect_download() as download:
        designer.choose("Figures (CSV)")
    assert "total,,,turns,6" in Path(download.value.path()).read_text("utf-8")

    page.get_by_role("link", name="See turns : Stylesheets").press("Enter")
    expect(page.locator(".entry-title")).to_have_text(["Request 3", "Request 0"])
    page.get_by_role("button", name="Request 3").click()
    designer.press("Open the chat")
    expect(page.locator(".chat-turn:focus")).to_contain_text("Request 3")
    designer.go("statistics")
    designer.field("When").select_option(label="Between dates…")
    designer.field("To").fill("2020-01-31")
    designer.sees("No turn matches")
    designer.field("From").fill("2021-01-31")
    designer.sees("There is no time between")
    assert designer.violations() == []
