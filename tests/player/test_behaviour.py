"""What the player does, on courses made for the purpose."""

import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from syllaba import Course
from tests.render.sites import AUTHOR, DOT, built, prose, write_course

pytestmark = pytest.mark.browser

COUNT = [{"id": "count", "kind": "number"}]


def statement(id):
    return {"id": id, "type": "true_false", "prompt": f"Is {id} true?", "answer": True}


def test_progress_survives_renames_and_moves_in_a_new_version(visit, tmp_path):
    choice = {"id": "q", "type": "choice", "prompt": "Which?", "attempts": 1}
    choice["options"] = [
        {"id": "a", "text": "This", "correct": True, "do": [{"set": "count", "add": 1}]},
        {"id": "b", "text": "That"},
    ]
    root = write_course(
        tmp_path / "course", [prose("Hello")], [choice, prose("Count {var:count}")], variables=COUNT
    )
    learner = visit(built(root), "#s2")
    learner.answer("q", {"a"})

    with Course.open(root) as course:
        for old, new in (("q/a", "first"), ("q", "question"), ("s2", "moved"), ("count", "total")):
            course.run("syllaba_rename", {"id": old, "to": new}, AUTHOR)
        course.run("syllaba_move", {"id": "moved", "before": "s1"}, AUTHOR)
    built(root)
    learner.page.goto(learner.address)

    learner.is_at("moved")
    expect(learner.page.get_by_label("This")).to_be_checked()
    expect(learner.page.get_by_text("Count 1")).to_be_visible()
    learner.open("~results")
    expect(learner.page.locator(".sy-facts")).to_contain_text("1 of 1")


def test_a_quiz_resumes_midway_and_scores_the_same_after_a_resume(take):
    learner = take(
        [
            {
                "type": "quiz",
                "pass_mark": 67,
                "attempts": 1,
                "review": False,
                "questions": [*map(statement, "abc")],
            }
        ]
    )
    learner.button("Start the quiz")
    for id, reply in (("a", "true"), ("b", "true")):
        learner.fill_in(learner.block(id), {reply})
        learner.button("Next question")
    learner.fill_in(learner.block("c"), {"false"})

    learner.reload()
    learner.button("Previous question")
    expect(learner.page.get_by_label("True", exact=True)).to_be_checked()
    learner.button("Next question")
    learner.button("Submit the quiz")

    for _ in ("live", "resumed"):
        expect(learner.page.locator(".sy-outcome")).to_have_text("66%Not passed")
        expect(learner.page.locator(".sy-quiz :is(button, summary)")).to_have_count(0)
        learner.reload()


def test_a_decision_shows_its_feedback_before_it_leads_on_and_can_be_made_again(take):
    options = [
        {
            "id": "left",
            "text": "Left",
            "feedback": "It is dark.",
            "do": [{"set": "count", "add": 1}, {"go_to": "cave"}],
        },
        {"id": "right", "text": "Right", "do": [{"go_to": "s3"}]},
    ]
    cave = {"id": "cave", "role": "branch", "blocks": [prose("Visits: {var:count}. [Return](screen:s1)")]}
    learner = take(
        [{"id": "way", "type": "choice", "prompt": "Which way?", "points": 0, "options": options}],
        cave,
        [prose("Out")],
        variables=COUNT,
    )

    for visits in (1, 2):
        learner.answer("way", {"left"})
        learner.reload()
        expect(learner.page.get_by_text("It is dark.")).to_be_visible()
        learner.button("Continue")
        expect(learner.page.get_by_text(f"Visits: {visits}.")).to_be_visible()
        expect(learner.page.locator(".sy-next")).to_be_hidden()
        learner.page.get_by_role("link", name="Return").click()
    learner.answer("way", {"right"})
    learner.is_at("s3")
    learner.button("Back")
    learner.is_at("s1")


def test_entering_counts_once_however_often_the_page_is_reloaded(take):
    events = [
        {"when": "enter", "do": [{"set": "count", "add": 1}]},
        {"when": "leave", "do": [{"set": "count", "add": 10}]},
    ]
    learner = take(
        {"blocks": [prose("Count {var:count}.")], "events": events}, [prose("Two")], variables=COUNT
    )

    learner.reload()
    expect(learner.page.get_by_text("Count 1.")).to_be_visible()
    learner.go_on("s2")
    learner.page.go_back()
    expect(learner.page.get_by_text("Count 12.")).to_be_visible()


def test_an_address_opens_no_locked_screen_but_a_preview_does_and_records_nothing(take):
    learner = take([prose("One")], [prose("Two")], navigation="linear")

    learner.page.goto(learner.address + "?preview#s2")
    learner.is_at("s2")
    learner.page.goto(learner.address + "#s2")

    learner.is_at("s1")
    expect(learner.page.locator(".sy-percent")).to_have_text("50%")


def test_search_finds_what_the_learner_may_see_and_no_answer(take):
    question = statement("q") | {"feedback_correct": "Café", "hints": ["Café"]}
    first = [
        question,
        prose("Café", hidden=True),
        {"type": "fill_blanks", "prompt": "Fill", "text": "[[café]]"},
    ]
    learner = take(
        first, {"blocks": [prose("A **CAFÉ** nearby")], "requires": {"answered": "q"}}, [prose("Locked café")]
    )

    learner.page.get_by_role("searchbox").fill("cafe")

    expect(learner.page.locator(".sy-hits li")).to_have_text(["Screen 2A CAFÉ nearby"])
    learner.page.locator(".sy-hits a").click()
    learner.is_at("s2")


def test_without_storage_the_course_works_and_says_so(visit, tmp_path):
    site = built(write_course(tmp_path / "course", [statement("q")]))
    learner = visit(
        site, before="Object.defineProperty(window, 'localStorage', {get() { throw Error('denied') }})"
    )

    assert learner.answer("q", {"true"}) == "Correct Points: 1 of 1"
    expect(learner.page.get_by_text("cannot be saved here")).to_be_visible()


def test_starting_over_asks_first(take):
    learner = take([statement("q")])
    learner.answer("q", {"true"})
    learner.go_on("~results")

    learner.button("Start over")
    learner.button("Cancel")
    expect(learner.page.get_by_text("Course complete")).to_be_visible()
    learner.button("Start over")
    learner.button("Start over", learner.page.get_by_role("dialog"))

    expect(learner.page.get_by_label("True", exact=True)).not_to_be_checked()


@pytest.fixture
def served(food_safety):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=food_safety)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_on_a_web_server_two_windows_lose_none_of_each_other_s_answers(visit, served):
    learner = visit(served, "#danger-zone")
    other = learner.page.context.new_page()
    other.goto(served + "#cooking")
    other.frame_locator("iframe").locator("html[style] #cook").click()
    expect(other.get_by_text("52 °C")).to_be_visible()
    learner.page.wait_for_function("() => Object.values(localStorage)[0].includes('core-temperature')")

    learner.answer("freezing", {"false"})

    other.reload()
    expect(other.get_by_text("52 °C")).to_be_visible()
    other.goto(served + "#danger-zone")
    expect(other.locator(".sy-verdict")).to_contain_text("Correct")


def test_sorting_and_ordering_need_no_drag_even_with_a_mouse(visit, food_safety):
    learner = visit(food_safety, "#hazards")
    learner.button("An earring in the dough")
    learner.button("Place in Object")
    expect(learner.page.get_by_role("group", name="Object", exact=True)).to_contain_text("An earring")
    learner.button("Submit")
    expect(learner.page.get_by_role("alert")).to_have_text("Finish your answer first.")

    learner.open("hands")
    first = learner.page.locator(".sy-words").first.inner_text()
    learner.button(f"Move down: {first}")
    expect(learner.page.locator(".sy-words").nth(1)).to_have_text(first)
    expect(learner.page.locator("main > .sy-announcer")).to_have_text(f"{first}: 2 of 6")


def test_a_video_has_its_captions_from_a_file_and_its_end_is_an_event(visit, food_safety):
    learner = visit(food_safety, "#hands")
    learner.page.wait_for_function("() => document.querySelector('video').textTracks[0].cues?.length > 0")

    learner.page.locator("video").evaluate(
        "video => { video.muted = true; video.playbackRate = 16; video.play() }"
    )

    expect(learner.block("hands-missed")).to_be_visible(timeout=20_000)


def test_in_arabic_the_controls_and_the_arrow_keys_are_mirrored(take):
    tabs = {"type": "tabs", "panels": [{"title": title, "text": "نص"} for title in ("أول", "ثان", "ثالث")]}
    learner = take([tabs, statement("q") | {"prompt": "هل هذا صحيح؟"}], language="ar")
    page = learner.page

    page.get_by_role("tab", name="أول").press("ArrowLeft")

    expect(page.get_by_role("tab", selected=True)).to_have_text("ثان")
    assert page.get_by_label("صواب").bounding_box()["x"] > page.get_by_text("صواب").first.bounding_box()["x"]
    assert page.locator(".sy-menu").bounding_box()["x"] > page.locator("main").bounding_box()["x"]
    assert learner.violations() == []


def test_a_free_object_has_its_files_and_only_its_variables(take):
    script = """
      import { word } from "./word.js";
      await syllaba.ready;
      let isApart = false;
      try { parent.document } catch { isApart = true }
      parent.postMessage({ syllaba: "set", name: "other", value: 9 }, "*");
      parent.postMessage({ syllaba: "set", name: "count", value: "text" }, "*");
      syllaba.set("count", syllaba.get("count") + 2);
      syllaba.score(0.25);
      syllaba.resize(123);
      syllaba.onChange((name, value) => document.body.append(`${word} ${isApart} ${name}=${value}`));
      syllaba.complete();
    """
    page = '<img src="../../media/a%20dot.svg"><script type="module" src="js/main.js"></script>'
    files = {
        "objects/game/index.html": page,
        "objects/game/js/main.js": script,
        "objects/game/js/word.js": "export const word = 'é';",
        "media/a dot.svg": DOT,
    }
    game = {
        "id": "game",
        "type": "object",
        "name": "game",
        "title": "Game",
        "variables": ["count"],
        "points": 2,
    }
    screen = {
        "blocks": [game, prose("Other {var:other}.")],
        "events": [{"when": "end", "on": "game", "do": [{"set": "count", "add": 1}]}],
    }
    learner = take(screen, files=files, variables=[*COUNT, {"id": "other", "kind": "number"}])
    frame = learner.page.frame_locator("iframe")

    expect(frame.locator("body")).to_contain_text("é true count=3")
    assert frame.locator("img").evaluate("image => image.naturalWidth") > 0
    expect(learner.page.locator("iframe")).to_have_attribute("height", "123")
    expect(learner.page.get_by_text("Other 0.")).to_be_visible()
    learner.go_on("~results")
    expect(learner.page.locator(".sy-facts")).to_contain_text("0.5 of 2")


def test_a_component_s_styles_stay_within_it_and_the_theme_s_win(take):
    files = {
        "components/box/template.html": "<p>{{words}}</p>",
        "components/box/style.css": "p { color: rgb(1, 2, 3) } } p { font-style: italic }",
        "theme/style.css": "h1 { font-size: 11px }",
    }
    learner = take(
        [{"type": "component", "name": "box", "props": {"words": "Inside"}}, prose("Outside")], files=files
    )

    expect(learner.page.get_by_text("Inside")).to_have_css("color", "rgb(1, 2, 3)")
    expect(learner.page.get_by_text("Outside")).not_to_have_css("color", "rgb(1, 2, 3)")
    expect(learner.page.get_by_text("Outside")).to_have_css("font-style", "normal")
    expect(learner.page.locator("h1")).to_have_css("font-size", "11px")


def test_a_script_in_an_author_s_words_or_picture_does_not_run(visit, tmp_path):
    words = "\"'></title></script><img src=x onerror=window.ran=1><script>window.ran=1</script>"
    svg = DOT.replace("<circle", "<script>window.ran=1</script><circle")
    blocks = [
        prose(f"{words}\n\n[link](javascript:window.ran=1) $\\text{{{words}}}$"),
        {"type": "image", "src": "media/dot.svg", "alt": words, "caption": words},
        {"type": "choice", "prompt": words, "options": [{"text": words, "correct": True}, {"text": "No"}]},
        {
            "type": "matching",
            "prompt": "Match",
            "pairs": [{"text": "A", "match": words}, {"text": "B", "match": "b"}],
        },
    ]
    root = write_course(
        tmp_path / "course",
        {"title": words, "blocks": blocks},
        title=words,
        labels={"submit": words},
        files={"media/dot.svg": svg},
    )
    site = built(root)
    # Without the page's policy, so that escaping is what is tested.
    learner = visit(site, bypass_csp=True)

    learner.page.get_by_text("link", exact=True).click()

    expect(learner.page.locator("h1")).to_have_text(words)
    assert (
        learner.page.locator(".sy-figure img").evaluate("image => image.decode().then(() => image.alt)")
        == words
    )
    assert learner.page.evaluate("window.ran") is None
    learner.page.goto((site / "media/dot.svg").as_uri())
    assert learner.page.evaluate("window.ran") is None


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("preset", ["clear", "warm", "bold"])
def test_every_preset_has_enough_contrast(visit, tmp_path, preset, scheme):
    blocks = [
        prose('[A link](screen:s1)\n\n```python\ndef f(): return "a" * 2  # note\n```'),
        *(
            {"type": "callout", "tone": tone, "text": "[Words](screen:s1)"}
            for tone in ("note", "tip", "warning", "danger")
        ),
        *map(statement, "ab"),
    ]
    learner = visit(
        built(write_course(tmp_path / "course", blocks, theme={"preset": preset})), color_scheme=scheme
    )
    learner.answer("a", {"true"})
    learner.answer("b", {"false"})

    assert learner.violations() == []


def test_imported_lessons_fit_a_phone(visit, samples, tmp_path):
    lessons = [
        samples / "carpentries-shell/episodes/01-intro.md",
        samples / "arcus-liascript/intro_to_nhst/intro_to_nhst.md",
    ]
    with Course.create(tmp_path / "course", "Lessons") as course:
        course.run(
            "syllaba_import",
            {"paths": list(map(str, lessons))},
            replace(AUTHOR, allow_read=(samples.resolve(),)),
        )
    learner = visit(built(tmp_path / "course"), width=360)
    ids = [path.stem for path in (tmp_path / "course/screens").iterdir()]

    for id in ids:
        learner.open(id)
        assert learner.violations() == []
    assert len(ids) > 10


def test_next_does_not_step_past_where_an_answer_leads(take):
    decision = {"id": "q", "type": "choice", "prompt": "Which?", "points": 0, "attempts": 1}
    decision["options"] = [
        {"id": "a", "text": "The lift", "feedback": "Oh dear.", "do": [{"go_to": "s3"}]},
        {"id": "b", "text": "The stairs"},
    ]
    learner = take([decision], [prose("Out")], {"role": "branch", "next": "s1", "blocks": [prose("Stuck")]})
    learner.answer("q", {"a"})
    learner.reload()

    for screen in ("s3", "s1", "s2"):
        learner.go_on(screen)


def test_a_long_unit_fits_a_phone(visit, tmp_path):
    number = {"type": "number", "prompt": "How many?", "answer": 1, "unit": "Kilowattstundenäquivalente"}
    page = visit(built(write_course(tmp_path / "course", [number])), width=360).page
    expect(page.get_by_text("How many?")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_leaving_a_field_replaces_no_text_that_is_being_clicked(take):
    """Safari would drop the click."""
    field = {"type": "input", "variable": "name", "label": "Name"}
    greeting = prose("[I am {var:name}](screen:s2)")
    learner = take([field, greeting], [], variables=[{"id": "name", "kind": "text"}])
    learner.type(learner.page.get_by_label("Name"), "Chef")

    kept = learner.page.evaluate("""() => {
      const labels = document.querySelectorAll(".sy-next span, [data-variable]");
      const texts = [...labels].map((label) => label.firstChild);
      document.activeElement.blur();
      return texts.map((text) => text.isConnected && text.data);
    }""")

    assert kept == ["Chef", "Next"]
