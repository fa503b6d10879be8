"""The embedding API, with the rate limit and confirmations."""

import json

import pytest

from syllaba import EVERYTHING, Access, Rejected, Scope, Toolbox, definitions
from syllaba.serving.confirmation import Question, Reply
from syllaba.serving.resources import Resources
from tests.builders import files_of, syllaba
from tests.serving.scene import AGENT, code, step

ANYONE = Access(AGENT, EVERYTHING)
RETITLE = {"id": "welcome", "set": {"title": "Hello"}}


@pytest.fixture
def clock(monkeypatch):
    now = [1000.0]
    for module in ("rate_limit", "confirmation"):
        monkeypatch.setattr(f"syllaba.serving.{module}.monotonic", lambda: now[0])
    return now


@pytest.fixture
def guarded(course):
    return Toolbox(course.engine, write=True, confirm=["syllaba_update"])


def test_author_and_scope_are_required(course):
    for make in (lambda: Access(AGENT), lambda: Access(AGENT, None), lambda: Scope(tools="syllaba_read")):
        with pytest.raises(TypeError):
            make()
    with pytest.raises(Rejected, match="not an author"):
        Access("", EVERYTHING)


@pytest.mark.parametrize("option", ["tools", "confirm"])
def test_a_typo_or_an_unlisted_tool_is_rejected_at_once(course, option):
    for name in ("syllaba_remov", "syllaba_restore"):
        with pytest.raises(Rejected, match=name):
            Toolbox(course.engine, **{option: [name]})


def test_an_empty_selection_leaves_nothing(course):
    toolbox = Toolbox(course.engine, write=True, tools=[])
    assert toolbox.definitions(ANYONE) == []
    assert code(toolbox.call("syllaba_overview", {}, ANYONE)) == "not-allowed"
    assert [part.name for part in Resources(toolbox, ANYONE).parts] == ["AGENTS.md"]


def test_a_guarded_read_cannot_be_had_as_a_resource(course):
    resources = Resources(Toolbox(course.engine, confirm=["syllaba_history"]), ANYONE)
    with pytest.raises(Rejected, match="no resource"):
        resources.read("syllaba://course/fire-safety/history")


def test_changing_a_definition_changes_no_other():
    definitions()[0].input_schema["properties"].clear()
    assert definitions()[0].input_schema["properties"]


def test_two_scopes_leave_what_both_reach(tmp_path):
    wide = Scope(courses=[tmp_path], tools=["syllaba_read", "syllaba_add"])
    both = wide & Scope(courses=[tmp_path / "a", tmp_path.parent / "b"], tools=["syllaba_read"], section="s")

    assert (both.roots, both.tools, both.section) == ({tmp_path / "a"}, {"syllaba_read"}, "s")
    with pytest.raises(Rejected):
        both & Scope(section="other")


def test_tools_list_takes_the_servers_flags(tmp_path):
    done = syllaba(
        "tools", "list", "--tools", "syllaba_add,syllaba_read", "--read-only", "--json", cwd=tmp_path
    )
    assert [each["name"] for each in json.loads(done.stdout)["tools"]] == ["syllaba_read"]


def test_the_rate_limit_is_for_each_author_and_tool_over_any_minute(course, clock):
    toolbox = Toolbox(course.engine, write=True, rate_limit=2)

    def update(after=0, access=ANYONE):
        clock[0] += after
        return toolbox.call("syllaba_update", RETITLE, access).get("error")

    assert (update(), update(after=40)) == (None, None)
    error = update(after=10)
    assert (error["code"], error["retry_after"]) == ("rate-limit", 10)
    assert "syllaba_apply" in error["message"]
    assert toolbox.call("syllaba_apply", {"operations": [step("update", **RETITLE)] * 5}, ANYONE)["ok"]
    assert update(access=Access("agent:other", EVERYTHING)) is None
    assert update(after=10) is None
    assert update()["retry_after"] == 40


def test_the_person_is_shown_who_would_run_what_and_no_hidden_character(guarded, course):
    steps = [step("update", id="welcome", set={"title": "Héllo\u202e\x1b[2J"})]

    question = guarded.attempt("syllaba_apply", {"operations": steps}, ANYONE)

    heading, _, arguments = question.text.partition("\n")
    assert all(each in heading for each in (AGENT, "syllaba_apply", "syllaba_update", str(course.root)))
    assert json.loads(arguments) == {"operations": steps}
    assert question.text.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("arguments", "access", "wait"),
    [
        ({"id": "welcome", "set": {"title": "Other"}}, ANYONE, 0),
        (RETITLE, Access("agent:other", EVERYTHING), 0),
        (RETITLE, ANYONE, 600),
    ],
)
def test_a_yes_covers_no_other_call_or_caller_and_lapses(guarded, course, clock, arguments, access, wait):
    before, question = course.files(), guarded.attempt("syllaba_update", RETITLE, ANYONE)
    clock[0] += wait

    assert (
        code(guarded.attempt("syllaba_update", arguments, access, Reply(question.id, True)))
        == "not-confirmed"
    )
    assert course.files() == before


def test_a_yes_is_used_once_and_a_no_is_final(guarded, clock):
    def replies(*answers):
        question = guarded.attempt("syllaba_update", RETITLE, ANYONE)
        clock[0] += 599
        return [
            code(guarded.attempt("syllaba_update", RETITLE, ANYONE, Reply(question.id, a))) for a in answers
        ]

    assert replies(True, True) == [None, "not-confirmed"]
    assert replies(False, True) == ["not-confirmed", "not-confirmed"]
    assert replies("no") == ["not-confirmed"]


def test_nobody_is_asked_about_a_call_that_is_invalid_or_too_long_to_show(guarded):
    assert code(guarded.attempt("syllaba_update", {"id": "welcome"}, ANYONE)) == "invalid-arguments"
    long = {"id": "welcome", "set": {"title": "x" * 40_000}}
    assert code(guarded.attempt("syllaba_update", long, ANYONE)) == "limit"


def test_these_rejections_reach_the_statistics_and_a_question_is_none(course):
    toolbox = Toolbox(course.engine, write=True, confirm=["syllaba_update"], rate_limit=2)
    assert isinstance(toolbox.attempt("syllaba_update", RETITLE, ANYONE), Question)
    for _ in range(2):
        toolbox.call("syllaba_update", RETITLE, ANYONE)

    lines = (course.root / ".syllaba/rejected.jsonl").read_text().split("\n")
    assert [json.loads(line)["code"] for line in lines if line] == ["cannot-confirm", "rate-limit"]


def test_an_import_reaches_only_the_allowed_folder(course, tmp_path):
    for name in ("allowed", "private"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "lesson.md").write_text(f"# The {name} lesson\n\nText.")
    (tmp_path / "allowed/link.md").symlink_to(tmp_path / "private/lesson.md")
    toolbox = Toolbox(course.engine, write=True, allow_read=[tmp_path / "allowed"])

    def imports(path):
        return toolbox.call("syllaba_import", {"paths": [str(tmp_path / path)]}, ANYONE)["ok"]

    paths = ("private/lesson.md", "allowed/../private/lesson.md", "allowed/link.md", "allowed/lesson.md")
    assert list(map(imports, paths)) == [False, False, False, True]
    assert b"private" not in b"".join(files_of(course.root).values())
