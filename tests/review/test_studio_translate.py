"""The studio's Translate view."""

import csv
import threading

import pytest
from playwright.sync_api import expect

from tests.builtin.conftest import model, without_keys
from tests.translation.test_auto import asked

__all__ = ["model", "without_keys"]
pytestmark = pytest.mark.browser


def row_of(designer, source):
    return designer.page.locator(".translate-row").filter(has_text=source)


def test_a_language_is_added_translated_approved_and_kept_in_step(course, studio):
    designer = studio(course.root, "translate")
    page = designer.page
    designer.sees("No translations yet")
    assert designer.violations() == []
    page.get_by_role("button", name="Add a language").first.click()
    designer.field("Language").select_option("ar")
    designer.press("Add")

    row = row_of(designer, "ways out")
    box = row.get_by_role("textbox")
    expect(box).to_have_attribute("dir", "rtl")
    box.fill("اعرف مخرجين.")
    page.keyboard.press("Control+Shift+Enter")
    expect(row).to_contain_text("Approved")
    expect(box).not_to_be_focused()

    course.agent.update("intro", text="Know three ways out.")
    expect(row.locator("ins")).to_have_text("three")
    assert designer.violations() == []
    designer.press("Out of date")
    expect(page.locator(".translate-row textarea")).to_have_count(1)
    designer.press("Still right")
    designer.press("Approve")
    designer.sees("1 approved")
    assert course.human.run("translation_status")["languages"][0]["approved"] == 1


def test_a_refused_translation_is_explained_and_outlasts_a_reload(course, studio):
    course.human.update("intro", text="See [the ways out](screen:summary).")
    designer = studio(course.root, "translate?language=fr")
    row = row_of(designer, "ways out")
    row.get_by_role("textbox").fill("Voir les sorties.")
    designer.page.keyboard.press("Tab")
    expect(row.get_by_role("alert")).to_contain_text("summary")

    designer.page.reload()

    expect(row.get_by_role("textbox")).to_have_value("Voir les sorties.")
    expect(row.get_by_role("alert")).to_be_visible()
    assert designer.violations() == []


def test_the_count_of_texts_left_as_in_the_original_says_which_it_counts(course, studio, tmp_path):
    sheet = tmp_path / "fr.csv"
    course.human.run("translate_export", language="fr", out=str(sheet))
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if {"Welcome", "Know two ways out."} & {*row.values()}]
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"Translation (fr)": row["Source (en)"]} for row in rows)
    designer = studio(course.root, "translate?language=fr")

    with designer.page.expect_file_chooser() as chooser:
        designer.press("Import")
    chooser.value.set_files(sheet)

    designer.sees("Saved 2 texts in French")
    designer.sees("1 text of three words or more left as in the original.")


def test_a_translators_file_goes_out_and_comes_back_and_pages_turn(food_safety, studio, tmp_path):
    designer = studio(food_safety, "translate?language=fr", scheme="dark")
    page = designer.page
    designer.press("Export")
    designer.field("Kind of file").select_option("csv")
    with page.expect_download() as download:
        designer.press("Export")
    returned = tmp_path / download.value.suggested_filename
    returned.write_bytes(download.value.path().read_bytes().replace(b"Bienvenue", b"Salut", 1))

    with page.expect_file_chooser() as chooser:
        designer.press("Import")
    chooser.value.set_files(returned)
    designer.sees("Saved 1 text in French")
    designer.press("Next")
    designer.sees("Page 2")
    designer.field("Search texts").fill("salut")
    expect(page.locator(".translate-row textarea")).to_have_count(1)
    assert designer.violations() == []


class Slow:
    """A model's step, which answers only when it is let."""

    def __init__(self, model):
        self._requests, self.let = model.requests, threading.Event()

    @property
    def step(self):
        self.let.wait(60)
        texts = asked(self._requests[0])
        return "answer", {"translations": [{"id": each["id"], "text": each["source"]} for each in texts]}


def test_a_models_translation_shows_again_on_return_and_is_not_started_twice(course, studio, model):
    slow = model()
    slow.steps.append(step := Slow(slow))
    designer = studio(course.root, "translate?language=fr", SYLLABA_MODEL=slow.name)
    designer.press("Translate with a model")
    designer.press("Translate")
    designer.until(lambda: slow.requests)
    designer.go("history")
    designer.sees("Undo any change")
    designer.go("translate?language=fr")

    meter = designer.page.get_by_role("progressbar", name="Translating")
    expect(meter).to_be_visible()
    designer.press("Translate with a model")
    designer.sees("under way")
    step.let.set()
    designer.sees("texts in French")
    expect(meter).to_have_count(0)
    assert len(slow.requests) == 1
