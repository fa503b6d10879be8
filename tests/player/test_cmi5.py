"""A cmi5 package on the strict record store, when the network fails and the learner reloads or exits."""

from types import SimpleNamespace

import orjson
import pytest
from playwright.sync_api import expect

from syllaba.trial.cmi5 import PROGRESS, Registration
from syllaba.trial.package import unpack
from syllaba.trial.record_store import RecordStore
from tests.builders import FIXTURES
from tests.delivery.zips import package, quiz, statement
from tests.player.test_scorm import unpacked
from tests.render.sites import prose, write_course

pytestmark = pytest.mark.browser


@pytest.fixture
def enrol(visit, tmp_path):
    def start(*screens, **fields):
        root = write_course(tmp_path / "course", *screens, **fields)
        site = unpacked(root, "cmi5")
        (tmp_path / "unpacked").mkdir()
        registration = Registration(
            unpack(package(root, "cmi5"), tmp_path / "unpacked", lambda: None).manifest
        )

        def launch(**options):
            visits.append(visit(site, f"?{store.launch(registration)}", **options))
            # Playwright drops a request that outlives its page while it routes any.
            visits[-1].page.context.unroute_all()
            return visits[-1]

        return SimpleNamespace(launch=launch, store=store, registration=registration)

    visits = []
    with RecordStore() as store:
        yield start
    # A document that is not there yet is a 404, and some tests cut the line.
    for each in visits:
        each.problems[:] = [problem for problem in each.problems if "Failed to load resource" not in problem]


def leave(course, learner):
    learner.page.locator(".sy-exit").click()
    assert course.store.end(10) == []
    return [each["verb"]["display"]["en"] for each in course.registration.launches[-1].statements]


def sit(learner, start, reply):
    learner.button(start)
    learner.fill_in(learner.block("q"), {reply})
    learner.button("Submit the quiz")


def test_a_pattern_says_when_letter_case_matters(enrol):
    symbol = {"id": "q", "type": "short_answer", "prompt": "Cobalt?", "answers": ["Co"], "exact": ["case"]}
    learner = (course := enrol([symbol])).launch()
    learner.answer("q", ("CO",))

    verbs = leave(course, learner)

    answered = course.registration.launches[-1].statements[verbs.index("answered")]
    assert answered["object"]["definition"]["correctResponsesPattern"] == ["{case_matters=true}Co"]


def test_a_fail_that_is_made_good_in_the_same_session_is_never_sent(enrol):
    learner = (course := enrol([quiz(statement("q"))])).launch()

    sit(learner, "Start the quiz", "false")
    sit(learner, "Try again", "true")

    assert leave(course, learner) == [
        "initialized",
        "answered",
        "answered",
        "passed",
        "completed",
        "terminated",
    ]
    assert leave(course, course.launch()) == ["initialized", "terminated"]


def test_a_pass_that_could_not_be_sent_is_sent_by_the_next_session(enrol):
    learner = (course := enrol([quiz(statement("q"))])).launch()
    learner.page.route("**/statements", lambda route: route.abort())

    sit(learner, "Start the quiz", "true")
    expect(learner.page.locator(".sy-notice")).to_contain_text("has not been saved")
    learner.page.locator(".sy-exit").dblclick()
    expect(learner.page.get_by_text("You have left the course")).to_be_visible()
    course.store.end(0)

    assert leave(course, course.launch()) == ["initialized", "passed", "completed", "terminated"]


def test_statements_wait_out_a_lost_connection_and_arrive_once_and_in_order(enrol):
    learner = (course := enrol([statement("a"), statement("b")], tracking={"pass_mark": 50})).launch()
    learner.page.context.set_offline(True)
    learner.answer("a", {"true"})
    learner.answer("b", {"true"})
    expect(learner.page.locator(".sy-notice")).to_be_visible()

    learner.page.context.set_offline(False)

    expect(learner.page.locator(".sy-notice")).to_be_hidden()
    assert leave(course, learner) == [
        "initialized",
        "answered",
        "completed",
        "answered",
        "passed",
        "terminated",
    ]
    assert course.registration.record().score == 100


def test_a_session_goes_on_through_reloads_with_what_it_had_not_sent(enrol):
    learner = (course := enrol([prose("Hi.")], [quiz(statement("q"))])).launch()
    learner.go_on("s2")
    learner.reload()
    learner.page.evaluate("() => { fetch = () => Promise.reject() }")
    sit(learner, "Start the quiz", "true")
    expect(learner.page.locator(".sy-notice")).to_contain_text("has not been saved")

    for _ in range(2):
        learner.reload()
        expect(learner.block("quiz")).to_contain_text("Passed")

    assert leave(course, learner) == ["initialized", "answered", "passed", "completed", "terminated"]
    learner.page.reload()
    expect(learner.page.get_by_text("open the course again from your learning platform")).to_be_visible()
    assert leave(course, course.launch()) == ["initialized", "terminated"]


STATE = "activities/state", "syllaba.state"


def left_open(course, work):
    """A device that opened the course before another did `work`."""
    leave(course, course.launch())
    documents = course.registration.documents
    early = documents[STATE]
    work(other := course.launch())
    leave(course, other)
    late, documents[STATE] = documents[STATE], early
    learner = course.launch()
    # It saves once as it opens.
    for _ in range(400):
        if documents[STATE] is early:
            learner.page.wait_for_timeout(50)
    documents[STATE] = late
    return learner


def test_work_on_a_device_that_was_left_open_is_added_to_the_other_device_s(enrol):
    course = enrol([quiz(statement("q")), statement("practice")], [prose("End.")])

    def finish(other):
        sit(other, "Start the quiz", "true")
        other.go_on("s2")

    learner = left_open(course, finish)
    learner.answer("practice", {"true"})

    expect(learner.block("quiz")).to_contain_text("Passed")
    assert leave(course, learner) == ["initialized", "answered", "terminated"]
    again = course.launch()
    again.open("s1")
    expect(again.block("quiz")).to_contain_text("Passed")
    expect(again.block("practice")).to_contain_text("Correct")
    assert leave(course, again) == ["initialized", "terminated"]


def test_a_result_that_another_device_has_sent_is_not_sent_again(enrol):
    course = enrol([statement("q")], tracking={"pass_mark": 80})
    learner = left_open(course, lambda other: other.answer("q", {"true"}))

    learner.answer("q", {"true"})

    assert leave(course, learner) == ["initialized", "answered", "terminated"]


def test_a_device_that_is_only_looked_at_catches_up_and_writes_nothing(enrol):
    course = enrol([statement("q")], [prose("End.")])
    learner = left_open(course, lambda other: (other.answer("q", {"true"}), other.go_on("s2")))
    saved = course.registration.documents[STATE]

    learner.page.evaluate("dispatchEvent(new Event('focus'))")

    expect(learner.block("q")).to_contain_text("Correct")
    assert leave(course, learner) == ["initialized", "terminated"]
    assert course.registration.documents[STATE] is saved


def test_a_session_with_no_verdict_still_tells_its_score_and_its_progress(enrol):
    learner = (course := enrol([statement("a"), statement("b")], [prose("End.")])).launch()
    learner.answer("a", {"true"})

    assert leave(course, learner) == ["initialized", "answered", "scored", "terminated"]
    assert course.registration.record().score == 50
    assert course.registration.statements()[-1]["result"]["extensions"] == {PROGRESS: 50}


def test_a_saved_state_that_cannot_be_fetched_is_not_saved_over(enrol):
    course = enrol([statement("q")])
    fails = """const own = fetch;
    fetch = async (url, how) => /syllaba.state/.test(url) ? new Response("", {status: 500}) : own(url, how)"""

    learner = course.launch(before=fails)

    expect(learner.page.locator(".sy-notice")).to_contain_text("not connected")
    assert course.registration.launches[-1].statements == []


def test_the_page_obeys_the_launch_and_can_reach_nothing_else(enrol):
    sound = {"type": "audio", "src": "media/a.mp3", "transcript": "A voice."}
    course = enrol(
        [sound], files={"media/a.mp3": (FIXTURES / "food-safety/media/voicemail.mp3").read_bytes()}
    )
    preferences = orjson.dumps({"audioPreference": "off"}), "application/json"
    course.registration.documents["agents/profile", "cmi5LearnerPreferences"] = preferences
    back = f"{course.store.origin}/back"
    gives_return = f"""const own = fetch; fetch = async (url, how) => {{
      const answer = await own(url, how);
      if (!/LMS.LaunchData/.test(url)) return answer;
      return Response.json({{ ...(await answer.json()), returnURL: "{back}" }});
    }}"""
    learner = course.launch(before=gives_return)
    learner.page.route(back, lambda route: route.fulfill(body="Welcome back"))

    learner.page.locator("audio").evaluate("audio => audio.load()")
    expect(learner.page.locator("audio")).to_have_js_property("muted", True)
    with RecordStore() as other:
        assert (
            learner.page.evaluate(
                "url => fetch(url, {mode: 'no-cors'}).then(() => 'reached', () => 'barred')", other.origin
            )
            == "barred"
        )
    assert all("Content Security Policy" in each or "Failed to load" in each for each in learner.problems)
    learner.problems.clear()

    assert leave(course, learner)[-1] == "terminated"
    expect(learner.page).to_have_url(back)
