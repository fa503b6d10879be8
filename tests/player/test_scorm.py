"""SCORM packages under scorm-again, on platforms that fail, forget, or hold the API in odd places."""

import json
import zipfile

import pytest
from playwright.sync_api import expect

from tests.delivery.zips import package, quiz, statement
from tests.player.test_state import choice, matching, reflection
from tests.render.sites import prose, write_course

pytestmark = pytest.mark.browser

BOTH = pytest.mark.parametrize("format", ["scorm12", "scorm2004"])
NAMES = {
    "scorm12": {
        "status": "cmi.core.lesson_status",
        "score": "cmi.core.score.raw",
        "mode": "cmi.core.lesson_mode",
    },
    "scorm2004": {"status": "cmi.success_status", "score": "cmi.score.raw", "mode": "cmi.mode"},
}
PLATFORM = """
const isOld = FORMAT === "scorm12";
const prefix = isOld ? "LMS" : "";
const real = new (isOld ? Scorm12API : Scorm2004API)({ logLevel: 5 });
real.loadFromFlattenedJSON(GIVEN);
Object.assign(window, { faults: [], committed: {}, calls: [], refuses: () => false });
const set = {};
const api = (window[isOld ? "API" : "API_1484_11"] = {});
const ends = isOld ? "Finish" : "Terminate";
for (const name of ["Initialize", ends, "GetValue", "SetValue", "Commit", "GetLastError"])
  api[prefix + name] = (...values) => {
    calls.push(name);
    if (refuses(name, ...values)) return "false";
    const answer = real[prefix + name](...values);
    const error = real[prefix + "GetLastError"]();
    const isUnset = error === "403" && !isOld && name === "GetValue";
    if (error !== "0" && !isUnset) faults.push(`${name} ${values}: ${error}`);
    else if (name === "SetValue") set[values[0]] = values[1];
    if (name === "Commit") Object.assign(committed, set);
    return answer;
  };
"""


def unpacked(root, format, **arguments):
    with zipfile.ZipFile(package(root, format, **arguments)) as archive:
        archive.extractall(site := root / "dist" / format)
    return site


def platform_script(node_modules, format, given):
    runtime = (node_modules / "scorm-again/dist/scorm-again.min.js").read_text("utf-8")
    return f"(0, eval)({json.dumps(runtime)});" + PLATFORM.replace("FORMAT", repr(format)).replace(
        "GIVEN", json.dumps(given)
    )


@pytest.fixture
def launch(visit, node_modules):
    """Opens a package on a platform that has the values given. No call may give an error."""
    visits = []

    def start(site, given=None, **options):
        visits.append(visit(site, before=platform_script(node_modules, site.name, given or {}), **options))
        return visits[-1]

    yield start
    assert [fault for each in visits for fault in each.page.evaluate("faults")] == []


def committed(learner):
    return learner.page.evaluate("committed")


def interactions(learner):
    """The type, response, first pattern and result of each, by id."""
    values = committed(learner)
    starts = [
        name.removesuffix("id")
        for name in values
        if name.startswith("cmi.interactions.") and name.endswith(".id")
    ]
    return {
        values[f"{each}id"]: (
            values[f"{each}type"],
            values.get(f"{each}student_response") or values.get(f"{each}learner_response"),
            values.get(f"{each}correct_responses.0.pattern"),
            values[f"{each}result"],
        )
        for each in starts
    }


def items(*ids):
    return [{"id": id, "text": id} for id in ids]


WRITTEN = {
    "tenth": [("choice", "j", "l", "wrong"), ("choice", "o10", "o12", "incorrect")],
    "fortieth": [("fill-in", "o40", "o40", "correct"), ("choice", "o40", "o40", "correct")],
    "several": [("choice", "a", "{a,c}", "0.5"), ("choice", "w", "w[,]y", "0.5")],
    "claim": [("true-false", "f", "t", "wrong"), ("true-false", "false", "true", "incorrect")],
    "blanks": [
        ("fill-in", "one,{lang=x}[,]é", "one,two", "0.5"),
        ("fill-in", "one[,](lang=x}(,)é", "one[,]two", "0.5"),
    ],
    "symbol": [("fill-in", "CO", "Co", "wrong"), ("fill-in", "CO", "{case_matters=true}Co", "incorrect")],
    "small": [
        ("numeric", "0.0000005", "1500.5", "wrong"),
        ("numeric", "0.0000005", "1500.4[:]1500.6", "incorrect"),
    ],
    "huge": [("numeric", "1" + "0" * 21, "2", "wrong"), ("other", "1" + "0" * 21, "2[:]2", "incorrect")],
    "long": [("numeric", "-1", "300000", "wrong"), ("other", "-1", "300000[:]300000", "incorrect")],
    "pairs": [
        ("matching", "a.a,b.c", "{a.a,b.b}", "0.5"),
        ("matching", "x[.]x[,]y[.]_1", "x[.]x[,]y[.]y", "0.5"),
    ],
    "steps": [
        ("sequencing", "b,a", "a,b", "wrong"),
        ("sequencing", "last[,]first_step", "first_step[,]last", "incorrect"),
    ],
    "twins": [("choice", "a", "b", "wrong"), ("choice", "aHb", "a_b", "incorrect")],
    "essay": [("fill-in", "ب" * 255, None, "neutral"), ("long-fill-in", "ب" * 300, None, "neutral")],
}


@BOTH
def test_each_answer_is_written_as_its_standard_wants(launch, tmp_path, format):
    def many(id, count):
        return choice(id, [f"o{at}" for at in range(1, count + 1)], [f"o{count}"], shuffle=True)

    asked = {"prompt": "Well?"}
    questions = [
        many("tenth", 12),
        many("fortieth", 40),
        choice("several", "wxyz", "wy", points=1000),
        statement("claim"),
        asked | {"id": "blanks", "type": "fill_blanks", "text": "[[one|1]] and [[two]]"},
        asked | {"id": "symbol", "type": "short_answer", "answers": ["Co"], "exact": ["case"]},
        asked | {"id": "small", "type": "number", "answer": 1500.5, "tolerance": 0.1},
        asked | {"id": "huge", "type": "number", "answer": 2},
        asked | {"id": "long", "type": "number", "answer": 300_000},
        matching("pairs", "xy"),
        asked | {"id": "steps", "type": "ordering", "items": items("first-step", "last")},
        choice("twins", ["a-b", "a_b"], ["a_b"]),
        reflection("essay"),
    ]
    learner = launch(unpacked(write_course(tmp_path, questions), format))
    learner.block("essay").locator("textarea").fill("ب" * 300)
    replies = [
        {"o10"},
        {"o40"},
        {"w"},
        {"false"},
        ("one", "{lang=x}[,]é"),
        ("CO",),
        ("5e-7",),
        ("1e21",),
        ("-1",),
        {"x": "X", "y": "Z"},
        (),
        {"a-b"},
        (),
    ]
    for id, reply in zip(WRITTEN, replies, strict=True):
        learner.answer(id, reply)

    assert interactions(learner) == {id: each[format == "scorm2004"] for id, each in WRITTEN.items()}


@BOTH
def test_a_save_that_fails_is_told_of_holds_the_exit_once_and_is_made_up_for(launch, tmp_path, format):
    learner = launch(
        unpacked(write_course(tmp_path, [statement("q")], tracking={"pass_mark": 80}), format), width=360
    )
    notice = learner.page.locator(".sy-notice")
    learner.page.evaluate("() => { refuses = (name) => name === 'Commit' }")
    learner.answer("q", {"true"})
    learner.page.locator(".sy-exit").click()

    expect(notice).to_contain_text("has not been saved")
    expect(notice).to_be_in_viewport()
    assert learner.violations() == []

    learner.page.evaluate("() => { refuses = () => false; dispatchEvent(new Event('online')) }")
    expect(notice).to_be_hidden()
    assert committed(learner)[NAMES[format]["status"]] == "passed"

    learner.page.locator(".sy-exit").click()
    expect(learner.page.get_by_text("You have left the course")).to_be_visible()
    learner.page.evaluate("dispatchEvent(new Event('pagehide'))")
    assert learner.page.evaluate("calls.filter((each) => /Finish|Terminate/.test(each)).length") == 1


@BOTH
def test_a_pass_made_offline_reaches_a_platform_that_sends_each_change_only_once(launch, tmp_path, format):
    """As Moodle does."""
    learner = launch(unpacked(write_course(tmp_path, [statement("q")], tracking={"pass_mark": 80}), format))
    learner.page.evaluate("""() => {
      const [api, prefix] = window.API ? [API, "LMS"] : [API_1484_11, ""];
      const commit = api[prefix + "Commit"];
      Object.assign(window, { isOnline: false, server: { ...committed } });
      api[prefix + "Commit"] = () => {
        const tried = { ...committed };
        commit("");
        const changes = Object.entries(committed).filter(([name, value]) => tried[name] !== value);
        if (isOnline) Object.assign(server, Object.fromEntries(changes));
        return String(isOnline);
      };
    }""")
    learner.answer("q", {"true"})
    learner.page.evaluate("dispatchEvent(new Event('online'))")

    server = learner.page.evaluate("isOnline = true, dispatchEvent(new Event('online')), server")

    assert (server[NAMES[format]["status"]], server[NAMES[format]["score"]]) == ("passed", "100")
    assert server["cmi.suspend_data"] == committed(learner)["cmi.suspend_data"]


@pytest.mark.parametrize(("error", "ids"), [("0", ["earlier", "a", "b"]), ("401", ["earlier"])])
def test_answers_go_after_those_of_a_platform_that_keeps_no_count_of_them(visit, tmp_path, error, ids):
    """As Open edX, which is only a table of values. An error says that it keeps no answers."""
    table = f"""window.values = {{ "cmi.interactions.0.id": "earlier" }};
    window.API = {{ LMSInitialize: () => "true", LMSCommit: () => "true", LMSGetLastError: () => "{error}",
      LMSGetValue: (name) => values[name], LMSSetValue: (name, value) => (values[name] = value, "true") }}"""
    learner = visit(
        unpacked(write_course(tmp_path, [statement("a"), statement("b")]), "scorm12"), before=table
    )

    learner.answer("a", {"true"})
    learner.answer("b", {"true"})

    assert [value for name, value in learner.page.evaluate("values").items() if name.endswith(".id")] == ids


@BOTH
@pytest.mark.parametrize("state", ['{"visited":[1,2]}', "S1-zz-AAAA-"])
def test_state_that_cannot_be_read_is_told_of_and_costs_no_recorded_pass(launch, tmp_path, format, state):
    names = NAMES[format]
    given = {"cmi.suspend_data": state, names["status"]: "passed", names["score"]: "90"}
    given |= (
        {"cmi.completion_status": "completed", "cmi.score.scaled": "0.9"} if format == "scorm2004" else {}
    )
    learner = launch(
        unpacked(write_course(tmp_path, [statement("q")], tracking={"pass_mark": 80}), format), given
    )

    expect(learner.page.locator(".sy-notice")).to_contain_text("earlier progress could not be read")
    learner.answer("q", {"false"})
    assert (committed(learner)[names["status"]], committed(learner)[names["score"]]) == ("passed", "90")


@BOTH
def test_a_review_shows_what_was_saved_and_records_nothing(launch, tmp_path, format):
    site = unpacked(write_course(tmp_path, [prose("Hi.")], [statement("q")]), format)
    (first := launch(site)).go_on("s2")
    given = {"cmi.suspend_data": committed(first)["cmi.suspend_data"], NAMES[format]["mode"]: "review"}

    (learner := launch(site, given)).is_at("s2")
    learner.answer("q", {"true"})

    expect(learner.page.locator(".sy-notice")).to_contain_text("Nothing that you do now is recorded")
    assert committed(learner) == {}


def test_an_answer_that_was_shed_keeps_its_result_and_its_used_attempts(launch, tmp_path):
    typed = {"id": "word", "type": "short_answer", "prompt": "Say it.", "answers": ["yes"]}
    site = unpacked(
        write_course(tmp_path, [typed | {"attempts": 1}, quiz(statement("q"), attempts=1)]), "scorm12"
    )
    first = launch(site)
    first.answer("word", ("yes",))
    first.button("Start the quiz")
    first.button("Submit the quiz")
    first.button("Submit the quiz")
    essentials = committed(first)["cmi.suspend_data"].rpartition("-")[0]

    learner = launch(site, {"cmi.suspend_data": essentials})

    expect(learner.block("word")).to_contain_text("Correct")
    expect(learner.block("word")).to_contain_text("Your answer was not kept")
    expect(learner.block("quiz")).to_contain_text("Not passed")
    expect(learner.page.locator(".sy-screen button:visible")).to_have_count(0)
    learner.go_on("~results")
    expect(learner.page.get_by_text("Start over")).to_have_count(0)


def test_skipping_every_question_passes_no_quiz(launch, tmp_path):
    learner = launch(unpacked(write_course(tmp_path, [quiz(statement("q"), pass_mark=0)]), "scorm12"))
    for words in ("Start the quiz", "Submit the quiz", "Submit the quiz"):
        learner.button(words)

    assert committed(learner)["cmi.core.lesson_status"] == "failed"


@pytest.mark.parametrize(
    ("tracking", "shown", "status"),
    [({}, "Answered", "completed"), ({"completion": "pass"}, "Passed", "passed")],
)
def test_a_quiz_without_a_mark_shows_what_the_platform_is_told(launch, tmp_path, tracking, shown, status):
    course = write_course(tmp_path, [quiz(statement("q"), pass_mark=0)], tracking=tracking)
    learner = launch(unpacked(course, "scorm12"))
    screen = learner.page.locator(".sy-screen")
    expect(screen).to_contain_text("Start the quiz")
    expect(screen).not_to_contain_text("Pass mark")
    learner.button("Start the quiz")
    screen.get_by_text("True", exact=True).click()
    learner.button("Submit the quiz")

    expect(screen.locator(".sy-outcome h3")).to_have_text(shown)
    expect(screen).not_to_contain_text("Pass mark")
    learner.go_on("~results")
    expect(learner.page.locator(".sy-scores .sy-aside")).to_have_text(shown)
    assert committed(learner)["cmi.core.lesson_status"] == status


def test_the_author_s_rule_outranks_a_complete_action(launch, tmp_path):
    finish = {"type": "button", "text": "Done", "do": [{"complete": True}]}
    learner = launch(
        unpacked(write_course(tmp_path, [finish], [], tracking={"completion": "pages"}), "scorm12")
    )

    learner.button("Done")
    assert committed(learner)["cmi.core.lesson_status"] == "incomplete"
    learner.go_on("s2")
    assert committed(learner)["cmi.core.lesson_status"] == "completed"


def test_what_is_being_typed_is_saved_when_the_page_is_hidden(launch, tmp_path):
    field = {"type": "input", "variable": "name", "label": "Name"}
    site = unpacked(write_course(tmp_path, [field], variables=[{"id": "name", "kind": "text"}]), "scorm12")
    first = launch(site)
    state, commits = first.page.evaluate("""() => {
      const commits = () => calls.filter((each) => each === "Commit").length;
      const before = commits();
      document.querySelector(".sy-input input").focus();
      for (const letter of "Amina") document.execCommand("insertText", false, letter);
      Object.defineProperty(document, "hidden", { value: true });
      document.dispatchEvent(new Event("visibilitychange"));
      return [committed["cmi.suspend_data"], commits() - before];
    }""")

    assert commits == 1
    expect(launch(site, {"cmi.suspend_data": state}).page.get_by_label("Name")).to_have_value("Amina")


@pytest.mark.parametrize("format", ["scorm12", "scorm2004", "cmi5"])
def test_a_package_opened_with_no_platform_works_and_says_so(visit, tmp_path, format):
    learner = visit(unpacked(write_course(tmp_path, [statement("q")]), format))

    assert learner.answer("q", {"true"}).startswith("Correct")
    expect(learner.page.get_by_role("alert").first).to_contain_text("not connected to a learning platform")


def test_the_api_is_found_past_another_origin_and_around_the_opener(browser, node_modules, tmp_path):
    site = unpacked(write_course(tmp_path, [prose("Hi.")]), "scorm12")
    script = platform_script(node_modules, "scorm12", {}).replace("</", "<\\/")
    pages = {
        "platform": f'<meta charset="utf-8"><script>{script}</script><iframe src="launcher"></iframe>',
        "launcher": """<button onclick="window.open('http://other.test/window')">Launch</button>""",
        "window": '<iframe name="API"></iframe><iframe name="course" src="http://platform.test/index.html"></iframe>',
    }

    def serve(route):
        name = route.request.url.split("/", 3)[3]
        route.fulfill(
            **{"body": pages[name], "content_type": "text/html"} if name in pages else {"path": site / name}
        )

    with browser.new_context() as context:
        # Every request is answered here, so nothing is listening at these addresses or is sent to them.
        context.route("**", serve)
        (page := context.new_page()).goto("http://platform.test/platform")
        page.frame_locator("iframe").get_by_role("button").click()

        page.wait_for_function("committed['cmi.core.lesson_status'] === 'completed'")


@pytest.mark.parametrize(("key", "is_ended"), [("F5", False), ("r", False), ("w", True)])
def test_without_pageswap_the_keys_for_a_reload_keep_the_session(
    visit, node_modules, tmp_path, key, is_ended
):
    """As in Firefox."""
    script = "delete window.onpageswap;" + platform_script(node_modules, "scorm12", {})
    learner = visit(unpacked(write_course(tmp_path, [statement("q")]), "scorm12"), before=script)

    calls = learner.page.evaluate(f"""() => {{
      dispatchEvent(new KeyboardEvent("keydown", {{ key: "{key}", ctrlKey: true }}));
      dispatchEvent(new Event("pagehide"));
      return calls;
    }}""")

    assert ("Finish" in calls) == is_ended


@BOTH
@pytest.mark.parametrize("mode", ["normal", "review"])
def test_a_tab_gives_way_to_a_newer_one_that_records(browser, node_modules, tmp_path, format, mode):
    site = unpacked(write_course(tmp_path, [statement("q")]), format)

    with browser.new_context() as context:
        # Every request is answered here, so nothing is listening at this address or is sent to it.
        context.route("**", lambda route: route.fulfill(path=site / route.request.url.split("/", 3)[3]))
        older, newer = context.new_page(), context.new_page()
        for page, given in ((older, {}), (newer, {NAMES[format]["mode"]: mode})):
            page.add_init_script(platform_script(node_modules, format, given))
            page.goto("http://platform.test/index.html")
            page.wait_for_selector(".sy-screen[data-id]")
        expect(older.get_by_text("You have left the course")).to_have_count(int(mode == "normal"))
        calls = older.evaluate("calls.length = 0, dispatchEvent(new Event('pagehide')), calls")

        assert ("Commit" in calls) == (mode == "review")
        expect(newer.locator(".sy-question")).to_be_visible()
