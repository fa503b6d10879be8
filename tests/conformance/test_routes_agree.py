"""Every call here is made through the API, `tools call`, and `syllaba mcp` on stdio and over HTTP,
each on both protocol revisions."""

import json
import re
from contextlib import ExitStack

import pytest

from tests.conformance.routes import AUTHOR, REVISIONS, Api, Command, EveryRoute, over_http, over_mcp

# The servers are started once, so each test keeps to screens of its own.
SCREENS = ("welcome", "exits", "drill", "alarm", "broken", "sound")


def write_course(root):
    (root / "screens").mkdir()
    sections = [{"id": "basics", "title": "Basics", "screens": SCREENS}]
    (root / "course.json").write_text(json.dumps({"format": 1, "title": "Fire", "sections": sections}))
    for id in SCREENS:
        blocks = [{"id": f"{id}-{n}", "type": "text", "text": f"Text {n} of {id}."} for n in (1, 2)]
        screen = {"id": id, "title": id.title(), "blocks": blocks}
        (root / f"screens/{id}.json").write_text(json.dumps(screen, indent=2))
    return root


@pytest.fixture(scope="module")
def every(tmp_path_factory):
    def copy():
        return write_course(tmp_path_factory.mktemp("course"))

    with ExitStack() as servers:
        routes = {"api": Api(copy()), "command": Command(copy())}
        for revision in REVISIONS:
            for name, route in ((revision, over_mcp), (f"http {revision}", over_http)):
                server = route(copy(), revision, environment={"SYLLABA_AUTHOR": AUTHOR})
                routes[name] = servers.enter_context(server)
        yield EveryRoute(routes)


def step(tool, **arguments):
    return {"tool": f"syllaba_{tool}", "arguments": arguments}


def test_discovery_gives_the_same_tools_in_a_form_that_clients_take(every):
    tools = every.tools()

    read_only = {name.removeprefix("syllaba_"): hint for name, _, _, hint in tools}
    reads = ["overview", "read", "search", "diff", "schema", "validate", "history"]
    writes = [
        "add",
        "update",
        "move",
        "remove",
        "rename",
        "write_file",
        "apply",
        "undo",
        "redo",
        "mark",
        "import",
    ]
    assert read_only.items() >= (dict.fromkeys(reads, True) | dict.fromkeys(writes, False)).items()
    for name, description, schema, _ in tools:
        assert re.fullmatch(r"syllaba_[a-z_]{1,30}", name)
        assert description
        assert schema["type"] == "object"
        assert not schema.keys() & {"anyOf", "oneOf", "allOf"}
        assert "$ref" not in json.dumps(schema)


def test_reads_give_the_same_results(every):
    assert every.call("overview")["title"] == "Fire"
    assert every.call("read", id="welcome-1")["element"]["text"] == "Text 1 of welcome."
    assert "welcome-2" in str(every.call("search", query="2 of welcome"))
    assert "prompt" in str(every.call("schema", type="choice"))


def test_a_turn_of_every_kind_of_write_is_undone_to_the_same_bytes_and_redone(every):
    before = every.files()
    batch = every.call("mark", request="Rework the exits")["batch"]
    question = {"id": "q", "type": "choice", "prompt": "Où? 🔥", "options": [{"id": "a", "text": "Here"}]}

    added = every.call("add", parent="exits", element=question)
    applied = every.call(
        "apply",
        operations=[
            step("update", id="q/a", set={"correct": True}),
            step("move", id="exits-1", parent="drill"),
            step("rename", id="exits", to="ways-out"),
            step("remove", id="drill-2"),
            step("write_file", path="theme/style.css", text="p { margin: 0 }\n"),
        ],
    )

    after = every.files()
    assert (added["batch"], applied["batch"]) == (batch, batch)
    assert "no-right-answer" in {each["code"] for each in added["diagnostics"]}
    assert after.keys() - before.keys() == {"screens/ways-out.json", "theme/style.css"}
    assert "ways-out" in str(every.call("diff", batch=batch))
    [turn] = every.call("history", limit=1)["batches"]
    assert (turn["id"], turn["author"], turn["request"], turn["changes"]) == (
        batch,
        AUTHOR,
        "Rework the exits",
        2,
    )

    undone = every.call("undo")
    assert (undone["undid"], undone["kept"], every.files()) == ([batch], [], before)
    every.call("redo")
    assert every.files() == after


def test_undo_keeps_and_lists_what_the_author_changed_later(every):
    batch = every.call("mark", request="Reword the alarm")["batch"]
    every.call(
        "apply", operations=[step("update", id=f"alarm-{n}", set={"text": f"Agent {n}"}) for n in (1, 2)]
    )
    every.save("screens/alarm.json", every.files()["screens/alarm.json"].replace(b"Agent 2", b"Author"))

    [kept] = every.call("undo", batch=batch)["kept"]

    blocks = json.loads(every.files()["screens/alarm.json"])["blocks"]
    assert [block["text"] for block in blocks] == ["Text 1 of alarm.", "Author"]
    assert (kept["element"], kept["field"], kept["author"]) == ("alarm-2", "text", "external")


@pytest.mark.parametrize(
    ("code", "tool", "arguments"),
    [
        ("unknown-tool", "updte", {}),
        ("unknown-argument", "read", {"id": "welcome", "wait_for_previous": True}),
        ("invalid-arguments", "remove", {"id": 7}),
        ("unknown-id", "update", {"id": "welcom", "set": {"title": "Hello"}}),
        ("unknown-field", "update", {"id": "welcome", "set": {"titel": "Hello"}}),
        ("duplicate-id", "add", {"parent": "basics", "element": {"type": "screen", "id": "welcome-1"}}),
        ("path-outside-course", "write_file", {"path": "theme/../../escaped.css", "text": ""}),
        ("path-outside-course", "import", {"paths": ["../lesson.md"]}),
        (
            "unknown-id",
            "apply",
            {"operations": [step("remove", id="welcome-1"), step("remove", id="nothing")]},
        ),
    ],
)
def test_a_bad_call_is_rejected_with_a_hint_and_writes_nothing(every, code, tool, arguments):
    before = every.files()

    answer = every.call(tool, **arguments)

    assert (answer["ok"], answer["error"]["code"]) == (False, code)
    assert answer["error"]["message"]
    assert answer["error"]["hint"]
    assert every.files() == before
    assert not (every.routes["api"].root.parent / "escaped.css").exists()


def test_a_broken_screen_is_named_with_its_line_and_the_others_stay_editable(every):
    whole = every.files()["screens/broken.json"]
    every.save("screens/broken.json", whole.replace(b'"Broken"', b"Broken"))

    found = [each for each in every.call("validate")["diagnostics"] if each["file"] == "screens/broken.json"]
    error = every.call("update", id="broken-1", set={"text": "Lost"})["error"]
    edit = every.call("update", id="sound-1", set={"text": "Still editable"})

    assert [each["line"] for each in found] == [3]
    assert (error["file"], error["line"]) == ("screens/broken.json", 3)
    assert edit["ok"]
    assert b"Still editable" in every.files()["screens/sound.json"]


def test_malformed_json_is_bad_usage(every):
    before = every.files()

    done = every.routes["command"].run("tools", "call", "syllaba_remove", "--args", '{"id": "welcome"')

    assert done.returncode == 2
    assert json.loads(done.stdout)["error"]["code"] == "malformed-json"
    assert every.files() == before


def test_a_raw_answer_is_what_the_server_sends(every):
    server = every.routes["2025-11-25"]
    result = server.portal.call(server.client.call_tool, "syllaba_read", {"id": "welcom"})

    done = every.routes["command"].run("tools", "call", "syllaba_read", "--args", '{"id": "welcom"}', "--raw")

    assert json.loads(done.stdout) == result.model_dump(by_alias=True, exclude_unset=True)
