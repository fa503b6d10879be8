"""A client with a review copy, opened from a file."""

import json
import os
import re
import shutil
import subprocess
import zipfile

import pytest
from playwright.sync_api import expect

from syllaba.course.models.basics import NOT_IMPORTED
from syllaba.delivery import review_copy
from syllaba.render import bundle
from syllaba.render.language import LABELS, built_in_labels
from tests.builders import FIXTURES, Workshop, text
from tests.review.reviews import comment, listed, take_in
from tests.studio.running import AUDIT

pytestmark = pytest.mark.browser

LAYER_LABELS = LABELS.parent / "review/labels"
PHONE = {"viewport": {"width": 360, "height": 720}, "has_touch": True}


class Reviewer:
    def __init__(self, context, file, axe):
        self.file, self._axe, self.problems = file, axe, []
        self.page = page = context.new_page()
        page.on("pageerror", lambda error: self.problems.append(error.message))
        page.on("console", lambda each: each.type == "error" and self.problems.append(each.text))
        page.goto(file.as_uri())
        page.wait_for_selector(".review-pin")
        self.words = built_in_labels(page.locator(".review-bar").get_attribute("lang"), LAYER_LABELS)

    def press(self, name):
        self.page.get_by_role("button", name=name).last.click()

    def begin(self, name="Client"):
        self.page.get_by_label(self.words["name"]).fill(name)
        self.page.keyboard.press("Enter")
        return self

    def block(self, id):
        return self.page.locator(f'.sy-block[data-id="{id}"]')

    def write(self, id, words):
        self.block(id).locator("> .review-pin button").click()
        self.page.get_by_label("Your comment").fill(words)
        self.press("Done")

    def go(self, screen):
        at = self.page.evaluate("id => syllabaCourse.screens.findIndex((each) => each.id === id)", screen)
        self.page.get_by_label("Go to a screen").select_option(str(at))
        self.page.wait_for_selector(f'.sy-screen[data-id="{screen}"]')

    def save(self):
        with self.page.expect_download() as download:
            self.press(self.words["save"])
        download.value.save_as(file := self.file.parent / download.value.suggested_filename)
        self.press(self.words["done"])
        return file

    def violations(self):
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(self._axe.read_text("utf-8") + ";0")
        return self.page.evaluate(AUDIT)


@pytest.fixture
def review(browser, node_modules, tmp_path):
    """Exports a course into an empty folder, and opens that. It may meet no error."""
    reviewers = []

    def start(course=None, *, beside=None, script="", export=None, **options):
        file = beside.file if beside else course
        if isinstance(file, Workshop):
            file = tmp_path / "mail" / "copy.html"
            course.human.run("review_export", out=str(file), **export or {})
        context = beside.page.context if beside else browser.new_context(reduced_motion="reduce", **options)
        context.set_default_timeout(20_000)
        context.add_init_script(script)
        reviewers.append(Reviewer(context, file, node_modules / "axe-core/axe.min.js"))
        return reviewers[-1]

    yield start
    for each in reviewers:
        each.page.context.close()
    assert [said for each in reviewers for said in each.problems if "ERR_NAME_NOT_RESOLVED" not in said] == []


@pytest.fixture
def food(food_safety):
    workshop = Workshop(food_safety)
    with workshop.engine:
        yield workshop


def test_a_note_for_authors_that_shows_nothing_has_no_bubble(course, review):
    course.human.add("welcome", text("gap", f"{NOT_IMPORTED} a drawing -->"))
    client = review(course).begin()
    assert [client.block(id).locator(".review-pin").count() for id in ("intro", "gap")] == [1, 0]


def test_a_client_comments_closes_the_tab_and_later_sends_one_file(course, review):
    client = review(course)
    assert client.violations() == []
    client.begin()
    client.block("intro").click()
    client.page.keyboard.type("Three <b>ways</b>?")
    assert client.violations() == []
    client.page.close()

    client = review(beside=client)
    expect(client.block("intro").locator("> .review-pin button")).to_have_text("1")
    client.write("map", "Blurred.")
    assert take_in(course, client.save())["added"] == 2

    client.write("intro", "Four ways?")
    client.block("map").locator("img").click()
    client.press("Delete")
    client.press("Done")
    answer = take_in(course, file := client.save())

    assert (answer["edited"], answer["withdrawn"]) == (1, 1)
    assert file.name == "fire-safety-comments-client.json"
    assert [(each["author"], each["text"], each["subject"]) for each in listed(course)] == [
        ("reviewer:Client", "Four ways?", "same")
    ]


def test_it_works_by_keyboard_alone(course, review):
    client = review(course)
    keys = client.page.keyboard

    def tab_to(name):
        control = client.page.get_by_role("button", name=name).first
        for _ in range(40):
            if control.evaluate("control => control.matches(':focus')"):
                return keys.press("Enter")
            keys.press("Tab")
        pytest.fail(f"Tab never reached {name}")

    keys.press("Enter")
    tab_to("Comment on this text")
    keys.type("By keyboard.")
    keys.press("Escape")
    expect(client.block("intro").locator("> .review-pin button")).to_be_focused()
    tab_to("Save comments")
    keys.type("Client")
    with client.page.expect_download() as download:
        keys.press("Enter")

    saved = json.loads(download.value.path().read_bytes())
    assert (saved["reviewer"], [each["text"] for each in saved["comments"]]) == ("Client", ["By keyboard."])


def test_every_block_of_every_screen_can_be_commented_on_with_its_media_loaded(food, review):
    client = review(food).begin()
    client.press("Show hidden parts")
    pinned = {"course"}
    for screen in food.screens():
        client.go(screen)
        pinned |= {screen, *client.page.evaluate(_PINNED)}

    subjects = client.page.evaluate("syllabaReview.subjects")
    assert {key for key, (type, *_) in subjects if type != "layer"} == pinned
    assert len(pinned) > 100


_PINNED = """async () => {
  for (const image of document.images) image.loading = "eager";
  await Promise.all([...document.images].map((each) => each.decode()));
  for (const each of document.querySelectorAll("video, audio"))
    await new Promise((resolve, reject) => {
      if (each.readyState) resolve();
      Object.assign(each, { onloadedmetadata: resolve, onerror: reject }).load();
    });
  const blocks = [...document.querySelectorAll(".sy-block:has(> .review-pin)")];
  return blocks.filter((each) => each.checkVisibility()).map((each) => each.dataset.key);
}"""


def test_a_free_object_runs_and_cannot_reach_the_comments(food, review):
    (screen,) = (id for id, each in food.screens().items() if '"type": "object"' in json.dumps(each))
    client = review(food).begin()
    client.go(screen)
    frame = client.page.locator("iframe[srcdoc]").element_handle().content_frame()
    frame.wait_for_function("window.syllaba")

    assert frame.evaluate("syllaba.ready.then(() => origin)") == "null"


def test_on_a_phone_in_arabic_the_list_leads_to_a_hidden_question(food, review):
    question = next(each for each in food.screen("final")["blocks"] if each["type"] == "quiz")["questions"][0]
    comment(food, question["id"], "<img src=x onerror=alert(1)> Too easy?")
    client = review(food, export={"language": "ar", "with_comments": True}, **PHONE).begin()
    assert client.violations() == []

    client.page.get_by_role("button", name="التعليقات 0").tap()
    assert client.violations() == []
    client.press("Too easy?")
    client.page.get_by_label("تعليقك", exact=True).fill("لا")
    expect(client.page.get_by_text("<img src=x onerror=alert(1)> Too easy?")).to_be_visible()
    client.press(client.words["done"])
    expect(client.block(question["id"])).to_be_in_viewport()
    assert client.violations() == []

    take_in(food, client.save())
    assert [(each["text"], each["subject"]) for each in listed(food) if "language" in each] == [
        ("لا", "same")
    ]


def test_a_block_in_an_open_layer_takes_a_comment(course, review):
    layer = {
        "type": "layer",
        "id": "why",
        "blocks": [{"id": "reason", "type": "text", "text": "Lifts stop."}],
    }
    course.human.add("welcome", layer)
    course.human.add("welcome", {"type": "button", "text": "Why?", "do": [{"show": "why"}]})
    client = review(course).begin()
    client.page.get_by_role("button", name="Why?", exact=True).click()

    client.write("reason", "Say more.")

    expect(client.block("reason").locator("> .review-pin button")).to_have_text("1")


def test_narration_plays_and_what_it_cues_can_be_shown_at_once(course, review):
    shutil.copy(FIXTURES / "food-safety/media/voicemail.mp3", course.root / "media/own.mp3")
    course.human.update("welcome", narration="Look at {cue:now}this.", recording="media/own.mp3")
    course.human.add("welcome", {"type": "layer", "cue": "now", "blocks": [text("cued")]})
    client = review(course).begin()

    client.press("Show hidden parts")

    expect(client.block("cued")).to_be_visible()
    assert "cued" in client.page.evaluate(_PINNED)
    assert client.page.locator(".sy-narration audio").evaluate("audio => audio.duration") > 1


def test_a_click_outside_the_blocks_comments_on_the_screen_or_the_course(course, review):
    course.human.update("welcome", narration="Listen closely.")
    client = review(course).begin()
    client.page.locator(".sy-transcript summary").click()

    client.page.locator(".sy-transcript p").click()
    client.page.get_by_label("Your comment").fill("Too stern.")
    client.press("Done")

    for part in (".sy-screen > h1", ".sy-eyebrow"):
        client.page.locator(part).click()
        expect(client.page.get_by_label("Your comment")).to_have_value("Too stern.")
        client.press("Done")
    client.page.locator(".sy-cover-title").click()
    client.page.get_by_label("Your comment").fill("Rename it.")
    client.press("Done")

    comments = json.loads(client.save().read_text("utf-8"))["comments"]
    assert {each["key"]: each["text"] for each in comments} == {
        "welcome": "Too stern.",
        "course": "Rename it.",
    }


def test_two_tabs_lose_nothing_and_another_browser_goes_on_from_the_file(course, review):
    one = review(course).begin()
    other = review(beside=one)
    one.write("intro", "From one.")
    other.write("map", "From the other.")
    expect(one.page.get_by_role("button", name="Comments 2")).to_be_visible()
    file = one.save()

    elsewhere = review(one.file).begin("")
    elsewhere.press("Comments 0")
    elsewhere.page.locator("input[type=file]").set_input_files(file)

    expect(elsewhere.page.get_by_text("From the other.")).to_be_visible()
    expect(elsewhere.page.get_by_label("Your name")).to_have_value("Client")


def test_a_browser_that_keeps_nothing_says_so_and_still_saves(course, review):
    client = review(course, script="Storage.prototype.setItem = () => { throw new Error('full'); }").begin()
    expect(client.page.get_by_text("cannot keep your comments")).to_be_visible()
    client.write("intro", "Still here.")

    assert take_in(course, client.save())["added"] == 1


def test_a_zip_shows_its_media_and_a_light_copy_names_the_gap(course, review, tmp_path, monkeypatch):
    shutil.copy(next((FIXTURES / "food-safety/media").rglob("*.webm")), course.root / "media/talk.webm")
    course.human.add("welcome", {"type": "video", "src": "media/talk.webm", "title": "A talk"})
    (course.root / "media/large.bin").write_bytes(os.urandom(1_000_000))
    course.human.add("welcome", {"type": "download", "src": "media/large.bin"})
    monkeypatch.setattr(review_copy, "EMAIL_BYTES", 1_000_000)
    with zipfile.ZipFile(course.root / course.human.run("review_export")["out"]) as archive:
        archive.extractall(tmp_path / "unpacked")

    assert "intro" in review(tmp_path / "unpacked/Open the course.html").page.evaluate(_PINNED)
    expect(review(course, export={"light": True}).page.get_by_text("was left out")).to_have_count(1)


def test_its_scripts_have_sound_types_and_the_layout_that_joining_expects(node_modules):
    folder = bundle.PLAYER.parent / "review"
    for command in (("tsc", "--project"), ("prettier", "--print-width", "110", "--check")):
        done = subprocess.run([node_modules / ".bin" / command[0], *command[1:], folder], capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("language", "spoken", "direction"), [("fr-CA", "fr", "ltr"), ("ar", "ar", "rtl"), ("he", "en", "ltr")]
)
def test_the_layer_speaks_the_courses_language_or_else_english(course, review, language, spoken, direction):
    course.human.update("course", language=language)
    words = built_in_labels(spoken, LAYER_LABELS)
    reviewer = review(course, **PHONE).begin()
    reviewer.press(words["on_screen"])

    sheet = reviewer.page.get_by_role("dialog", name=words["on_screen"])
    assert sheet.evaluate("(sheet) => getComputedStyle(sheet).direction") == direction
    expect(reviewer.page.locator(".review-sheet")).to_have_attribute("lang", spoken)
    assert reviewer.violations() == []


def test_the_layer_has_all_its_words_in_each_of_the_players_languages():
    def gaps(tag):
        return {
            name: re.findall(r"\{\w+\}", words) for name, words in built_in_labels(tag, LAYER_LABELS).items()
        }

    assert [each.stem for each in LABELS.glob("*.json") if gaps(each.stem) != gaps("en")] == []
