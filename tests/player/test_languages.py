"""One build in several languages."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from syllaba import Course
from tests.delivery.zips import files_in, manifest_of, package, quiz
from tests.player.test_scorm import committed, launch, unpacked
from tests.player.test_state import choice
from tests.render.sites import AUTHOR, DOT, build, prose, write_course

__all__ = ["launch"]
MARKS = {"fr": "Français", "ar": "نص بالعربية هنا للاختبار"}


def typed(id):
    return {"id": id, "type": "short_answer", "prompt": "Say it.", "answers": ["yes"]}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    picture = {"type": "image", "src": "media/dot.svg", "alt": "A dot"}
    tick = {"id": "tick", "type": "input", "variable": "agreed", "label": "Agreed"}
    root = write_course(
        tmp_path_factory.mktemp("course"),
        [prose("Hello"), picture],
        [
            typed("word"),
            quiz(typed("first"), choice("second")),
            choice("one"),
            choice("some", right="ab"),
            tick,
        ],
        files={"media/dot.svg": DOT},
        variables=[{"id": "agreed", "kind": "boolean"}],
    )
    with Course.open(root) as course:
        for tag, mark in MARKS.items():
            rows = course.run("syllaba_translation_table", {"language": tag}, AUTHOR, whole=True)["texts"]
            texts = [
                {"id": row["id"], "field": row["field"], "text": f"{mark} {at}"}
                for at, row in enumerate(rows)
            ]
            course.run("syllaba_translate_text", {"language": tag, "texts": texts}, AUTHOR)
    return root


def site(root, language):
    return Path(root, build(root, language=language, out=f"dist/{language}")["out"])


def switch(learner, tag):
    learner.page.locator(".sy-language").select_option(tag)
    expect(learner.page.locator("html")).to_have_attribute("lang", tag)


def test_one_package_holds_every_language_and_their_media_once(root):
    archive = package(root, "cmi5", language="en,fr,ar")

    assert archive.name == "cmi5-en-fr-ar.zip"
    assert [name for name in files_in(archive) if name.endswith((".svg", ".html"))] == [
        "media/dot.svg",
        "index.html",
    ]
    assert [each.get("lang") for each in manifest_of(archive).find("{*}course/{*}title")] == [
        "en",
        "fr",
        "ar",
    ]


def test_adding_a_language_keeps_the_identifier_and_a_translation_alone_has_its_own(root):
    alone, both, french = (
        build(root, format="scorm12", language=each)["identifier"] for each in ("en", "fr,en", "fr")
    )

    assert (both, french) == (alone, f"{alone}.fr")


@pytest.mark.browser
def test_a_switch_keeps_the_place_and_what_was_earned_and_is_remembered(visit, root):
    learner = visit(site(root, "en,fr,ar"), width=360)
    learner.go_on("s2")
    learner.answer("word", ("yes",))
    learner.button("Start the quiz")
    learner.fill_in(learner.block("first"), ("yes",))

    switch(learner, "fr")

    learner.is_at("s2")
    expect(learner.page.locator(".sy-language")).to_be_focused()
    expect(learner.page.locator(".sy-back")).to_have_text("Retour")
    expect(learner.block("word").locator(".sy-verdict")).to_have_attribute("data-mark", "right")
    learner.page.locator(".sy-onward").click()
    learner.fill_in(learner.block("second"), {"a"})
    learner.page.locator(".sy-onward").click()
    expect(learner.page.locator(".sy-ring")).to_contain_text("100")
    assert learner.violations() == []

    switch(learner, "ar")
    learner.reload()
    expect(learner.page.locator("html")).to_have_attribute("dir", "rtl")
    switch(learner, "en")
    expect(learner.page.locator("html")).to_have_attribute("dir", "ltr")
    learner.button("Back")
    expect(learner.page.get_by_text("Hello", exact=True)).to_be_visible()


@pytest.mark.browser
def test_a_switch_is_saved_before_its_screen_has_loaded(visit, root):
    learner = visit(site(root, "en,fr"))
    learner.page.evaluate("""() => new MutationObserver(() => {
      window.savedAtOnce ??= JSON.parse(Object.values(localStorage)[0]).language;
    }).observe(document.documentElement, { attributeFilter: ["lang"] })""")

    switch(learner, "fr")

    assert learner.page.evaluate("savedAtOnce") == "fr"


@pytest.mark.browser
def test_in_arabic_checkboxes_and_radios_are_mirrored_with_their_text(visit, root):
    sides = """labels => labels.map((label) => {
      const words = document.createRange();
      words.selectNodeContents(label.querySelector("span"));
      const [box, text] = [label.querySelector("input"), words].map((each) => each.getBoundingClientRect());
      const gap = Math.max(box.left - text.right, text.left - box.right);
      return gap > 30 ? "apart" : box.left > text.left ? "right" : "left";
    })"""
    learner = visit(site(root, "en,ar"), "#s2")
    labels = learner.page.locator("label:has([type=radio], [type=checkbox])")
    assert labels.evaluate_all(sides) == ["left"] * 9

    switch(learner, "ar")

    learner.is_at("s2")
    assert labels.evaluate_all(sides) == ["right"] * 9


@pytest.mark.browser
def test_a_platform_s_preference_picks_the_first_language_and_a_switch_keeps_the_session(launch, root):
    folder, prefers = (
        unpacked(root, "scorm2004", language="en,fr,ar"),
        {"cmi.learner_preference.language": "fr-CA"},
    )
    learner = launch(folder, prefers)
    expect(learner.page.locator("html")).to_have_attribute("lang", "fr")
    learner.go_on("s2")

    switch(learner, "ar")
    learner.is_at("s2")

    assert learner.page.evaluate("calls.filter((each) => /Initialize|Terminate/.test(each))") == [
        "Initialize"
    ]
    later = launch(folder, prefers | {"cmi.suspend_data": committed(learner)["cmi.suspend_data"]})
    expect(later.page.locator(".sy-exit")).to_have_text("خروج")
    later.is_at("s2")
