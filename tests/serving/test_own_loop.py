"""What a program needs to run its own model: turns, asyncio, and arguments as models give them."""

import asyncio
import shutil
import threading
import traceback

import pytest

from syllaba import EVERYTHING, Access, Arguments, Rejected, Scope, Toolbox, writing_tool
from tests.chats.puppetry import records
from tests.serving.scene import AGENT, code

CHATTING = Access(AGENT, EVERYTHING, chat="c")
RETITLE = {"id": "welcome", "set": {"title": "Hello"}}


@pytest.fixture
def toolbox(course):
    return Toolbox(course.engine, write=True)


def test_a_turn_keeps_its_changes_refusals_reply_and_tokens(course, toolbox):
    with toolbox.turn("Greet", CHATTING) as turn:
        assert code(turn.call("web_search", {"query": "private"})) == "refused"
        turn.refuse("Write", path="theme/a.css")
        turn.call("syllaba_update", RETITLE)
        turn.reply("Done.")
        turn.spent(input=10, output=1)
        turn.spent(input=20, output=2)

    assert [each["need"] for each in turn.summary["refusals"]] == ["tool:web_search", "*.css"]
    assert (turn.summary["changes"], turn.summary["tokens"]) == (1, {"input": 30, "output": 3})
    assert "Done." in (kept := str(records(course.root, "c"))) and "private" not in kept


@pytest.mark.parametrize(
    ("name", "advised"),
    [("syllaba_add_glossary", None), ("syllaba_update", "syllaba_update"), ("syllaba_mark", None)],
)
def test_a_tool_that_the_model_invents_or_was_not_given_is_advised(course, name, advised):
    toolbox = Toolbox(course.engine, write=True, tools=["syllaba_read"])
    for _ in range(6):
        with toolbox.turn("Greet", CHATTING) as turn:
            assert code(turn.call(name, RETITLE)) == "refused"

    month = toolbox.library.statistics(since="30d")
    assert (month["advice"]["need"], month["advice"]["tool"]) == (f"tool:{name}", advised)
    assert month["rejected"]["calls"] == 0


def test_a_misspelt_tool_is_answered_with_the_right_name_and_a_withheld_one_with_none(course):
    with Toolbox(course.engine, write=True, tools=["syllaba_remove"]).turn("Greet", CHATTING) as turn:
        assert "Did you mean 'syllaba_remove'" in turn.call("syllaba_remov", {})["error"]["hint"]
        assert "Did you mean 'syllaba_remove'" in turn.call("remove", {})["error"]["hint"]
        assert "syllaba_remove" not in turn.call("syllaba_move", {})["error"]["hint"]


def test_a_traceback_shows_the_next_step_too():
    with pytest.raises(Rejected) as rejection:
        Access(AGENT, EVERYTHING, chat="learner@example.org")
    assert "letters, digits" in "".join(traceback.format_exception(rejection.value))


@pytest.mark.parametrize(("error", "outcome"), [(OSError, "failed"), (asyncio.CancelledError, "cancelled")])
def test_a_turn_ends_however_it_is_left(toolbox, error, outcome):
    with pytest.raises(error), toolbox.turn("Greet", CHATTING) as turn:
        turn.spent(input=10, output=1)
        raise error
    assert (turn.summary["open"], turn.summary["outcome"], turn.summary["tokens"]) == (False, outcome, None)


def test_a_turn_needs_a_chat_and_keeps_to_one_course(folder):
    shutil.copytree(folder, folder.with_name("other"))
    with Toolbox(folder.parent, write=True) as toolbox:
        with pytest.raises(Rejected, match="belongs to a chat"):
            toolbox.turn("Greet", Access(AGENT, EVERYTHING), course="other")
        with toolbox.turn("Greet", CHATTING, course="other") as turn:
            assert code(turn.call("syllaba_update", RETITLE | {"course": "fire-safety"})) == "unknown-course"
            assert code(turn.call("syllaba_update", RETITLE)) is None


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ('{"screen": "welcome"}', None),
        ("", None),
        (None, None),
        ('{"screen": "wel', "invalid-arguments"),
        ('{"screen": "a", "screen": "b"}', "invalid-arguments"),
    ],
)
def test_arguments_may_come_as_a_models_api_gives_them(toolbox, given, expected):
    assert code(toolbox.call("syllaba_overview", given, CHATTING)) == expected


def test_a_scope_stays_as_it_was_made_and_says_when_it_is_wrong(course, toolbox, monkeypatch):
    monkeypatch.chdir(course.root.parent)
    access = Access(AGENT, Scope(courses=["fire-safety"]))
    monkeypatch.chdir(course.root)

    assert toolbox.call("syllaba_overview", {}, access)["ok"]
    astray = toolbox.call("syllaba_overview", {}, Access(AGENT, Scope(courses=["fire-safety"])))
    assert "within your scope" in astray["error"]["message"]
    with pytest.raises(Rejected, match="syllaba_raed"):
        toolbox.definitions(Access(AGENT, Scope(tools=["syllaba_raed"])))


@pytest.mark.anyio
async def test_an_asynchronous_call_awaits_the_persons_reply(course):
    toolbox, given = Toolbox(course.engine, write=True, confirm=["syllaba_update"]), [False, True]

    async def ask(_text):
        return given.pop(0)

    answers = [await toolbox.call_async("syllaba_update", RETITLE, CHATTING, ask=ask) for _ in range(2)]
    assert list(map(code, answers)) == ["not-confirmed", None]


@pytest.mark.anyio
async def test_a_cancelled_call_leaves_the_loop_free_and_makes_no_change(course):
    started, go_on = asyncio.Event(), threading.Event()

    @writing_tool
    def slow(bench, request: Arguments):
        """Takes its time."""
        bench.edit("syllaba_update", **RETITLE)
        bench.progress(0, None, "Thinking")
        go_on.wait(30)

    async def report(*_step):
        started.set()

    before, toolbox = course.files(), Toolbox(course.engine, write=True, own_tools=[slow])
    running = asyncio.create_task(toolbox.call_async("syllaba_slow", {}, CHATTING, progress=report))
    await started.wait()
    running.cancel()
    await asyncio.sleep(0)
    go_on.set()

    with pytest.raises(asyncio.CancelledError):
        await running
    assert course.files() == before


@pytest.mark.parametrize(
    ("scope", "name"),
    [(Scope(section="basics"), "syllaba_import_media"), (Scope(read_only=True), "syllaba_update")],
)
def test_a_tool_that_the_scope_withholds_is_a_need_and_is_never_suggested(toolbox, scope, name):
    with toolbox.turn("Greet", Access(AGENT, scope, chat="c")) as turn:
        assert code(turn.call(name, {})) == "refused"
        assert name not in turn.call(name[:-1], {})["error"]["hint"]
        guide = turn.call("syllaba_agent_guide", {})

    assert turn.summary["refusals"][0]["need"] == f"tool:{name}"
    told = {tool for workflow in guide["workflows"] for tool in workflow["tools"]}
    assert told == {each.name for each in toolbox.definitions(turn.access)}


@writing_tool
def add_recap(bench, request: Arguments):
    """End the first screen with a recap."""
    bench.edit("syllaba_add", parent="welcome", element={"type": "text", "text": "In short."})


def advice_after(course, turns, *calls, own=(), author=AGENT):
    toolbox = Toolbox(course.engine, write=True, own_tools=own)
    for _ in range(turns):
        with toolbox.turn("Recap", Access(author, EVERYTHING, chat="c")) as turn:
            for name in calls:
                turn.call(name, {})
    return toolbox.library.statistics()["advice"]


def test_once_a_tool_is_added_the_advice_is_of_what_is_still_missing(course):
    assert advice_after(course, 8, "summarise")["need"] == "tool:summarise"

    early = advice_after(course, 1, "syllaba_add_recap", own=[add_recap])
    later = advice_after(course, 5, "glossary", own=[add_recap])

    assert not early["open_tool"] and "8 turns from before syllaba_add_recap" in early["reason"]
    assert (later["need"], later["tool"]) == ("tool:glossary", None) and "5 of 6 turns" in later["reason"]


@pytest.mark.parametrize("calls", [["add_recap"], ["summarise", "syllaba_add_recap"]])
def test_advice_names_an_own_tool_that_the_model_misnames_or_turns_to(course, calls):
    advice = advice_after(course, 6, *calls, own=[add_recap])

    assert advice["tool"] == "syllaba_add_recap" and "No existing tool" not in advice["reason"]


def test_one_agents_new_tool_hides_no_need_of_another(course):
    advice_after(course, 6, "glossary", author="agent:other")

    assert advice_after(course, 1, own=[add_recap])["need"] == "tool:glossary"
