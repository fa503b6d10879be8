"""What the transports add to the engine. That they change none of its answers is in tests/conformance."""

import asyncio
import json
import signal
import subprocess
import sys
import threading
import time

import httpx2
import pytest
from mcp import Client
from mcp_types import Implementation

from syllaba import EVERYTHING, Access, Caller, Course, Rejected, Toolbox, limits
from syllaba.serving.jobs import AT_ONCE, run_job
from syllaba_cli.mcp import course_server, create_server, serve_on_loopback
from tests.builders import files_of, syllaba
from tests.conformance.routes import SERVE, connected, over_mcp

pytestmark = pytest.mark.anyio
PERSON, AGENT = Caller("human:author"), Caller("agent:writer")
RETITLE = {"id": "welcome", "set": {"title": "Hello"}}


@pytest.fixture
def course(tmp_path):
    with Course.create(tmp_path / "course", title="Fire") as course:
        for section, screen in (("basics", "welcome"), ("extras", "quiz")):
            element = {"type": "section", "id": section, "screens": [{"id": screen, "title": "Old"}]}
            course.run("syllaba_add", {"parent": "course", "element": element}, PERSON)
        yield course


def newest_batch(course):
    return course.run("syllaba_history", {}, PERSON)["batches"][0]


def named(name):
    return Implementation(name=name, version="1")


async def code_of(client, tool, arguments):
    return (await client.call_tool(tool, arguments)).structured_content.get("error", {}).get("code")


async def test_a_call_is_always_an_agents(course, mode):
    server = course_server(course, PERSON)
    async with Client(server, mode=mode, client_info=named("Zed")) as client:
        await client.call_tool("syllaba_update", RETITLE)

    assert newest_batch(course)["author"] == "agent:author"


@pytest.mark.parametrize(("name", "code"), [("gemini-cli-mcp-client", None), ("other", "unknown-argument")])
async def test_only_gemini_may_send_its_extra_argument(course, mode, name, code):
    async with Client(course_server(course, AGENT), mode=mode, client_info=named(name)) as client:
        assert await code_of(client, "syllaba_overview", {"wait_for_previous": True}) == code


async def test_an_agent_in_a_chat_is_warned_and_cannot_bracket_its_own_turn(course):
    caller = Caller("agent:writer", chat="c1")
    turn = course.run("syllaba_mark", {"request": "Go"}, caller)["batch"]
    async with Client(course_server(course, caller)) as client:
        assert "Only these tools can write" in client.instructions
        assert "syllaba_mark" not in [tool.name for tool in (await client.list_tools()).tools]
        assert await code_of(client, "syllaba_mark", {"request": "Mine"}) == "not-allowed"
        assert await code_of(client, "syllaba_end_turn", {"batch": turn}) == "not-allowed"


async def test_a_read_only_server_offers_and_runs_only_reads(course):
    async with Client(course_server(course, Caller("agent:writer", read_only=True))) as client:
        assert {tool.annotations.read_only_hint for tool in (await client.list_tools()).tools} == {True}
        assert await code_of(client, "syllaba_update", RETITLE) == "read-only"


async def test_the_tools_that_can_reach_a_service_are_marked_as_open_world(course):
    async with Client(course_server(course, AGENT)) as client:
        marked = {tool.name for tool in (await client.list_tools()).tools if tool.annotations.open_world_hint}

    assert marked == {"syllaba_narrate", "syllaba_transcribe"}


async def test_an_idle_server_looks_for_direct_edits(course, monkeypatch):
    looked = threading.Event()
    monkeypatch.setattr(course, "notice_edits", looked.set)
    async with Client(course_server(course, AGENT)):
        assert await asyncio.to_thread(looked.wait, 30)


async def test_loopback_serves_a_job_with_its_progress_and_tells_the_host(course, mode, capfd):
    (course.root / "a.md").write_text("# A\n\nText.")
    calls, steps = [], []
    handler = signal.getsignal(signal.SIGINT)

    async def on_progress(done, total, message):
        steps.append((done, message))

    async with (
        serve_on_loopback(course, AGENT, lambda *call: calls.append(call)) as endpoint,
        connected(endpoint.url, endpoint.token, mode) as client,
    ):
        result = await client.call_tool("syllaba_import", {"paths": ["a.md"]}, progress_callback=on_progress)
        assert signal.getsignal(signal.SIGINT) is handler

    assert calls == [("syllaba_import", result.structured_content)]
    assert result.structured_content["sections"][0]["title"] == "A"
    assert {"Reading a.md", "Adding screens"} <= {message for _, message in steps}
    assert [done for done, _ in steps] == sorted({done for done, _ in steps})
    assert capfd.readouterr() == ("", "")


async def test_loopback_needs_its_token_and_its_own_host_name(course):
    async with serve_on_loopback(course, AGENT) as endpoint, httpx2.AsyncClient(trust_env=False) as http:

        async def status(**headers):
            return (await http.post(endpoint.url, json={}, headers=headers)).status_code

        assert endpoint.url.startswith("http://127.0.0.1:")
        assert await status() == 401
        assert await status(Authorization="Bearer wrong") == 401
        assert await status(Authorization=b"Bearer \xe9") == 401
        assert await status(Authorization=f"Bearer {endpoint.token}", Origin="https://example.org") == 403


@pytest.mark.parametrize(("revision", "other"), [("legacy", "one"), ("2026-07-28", "two")])
async def test_each_connection_is_stopped_from_overwriting_what_it_has_not_read(course, revision, other):
    one, two = (Implementation(name=name, version="1") for name in ("one", other))
    async with (
        serve_on_loopback(course, AGENT) as endpoint,
        connected(endpoint.url, endpoint.token, revision, client_info=one) as first,
        connected(endpoint.url, endpoint.token, revision, client_info=two) as second,
    ):
        await first.call_tool("syllaba_read", {"id": "welcome"})
        assert await code_of(second, "syllaba_update", RETITLE) is None
        assert await code_of(first, "syllaba_update", {"id": "welcome", "set": {"title": "Hi"}}) == "stale"


async def test_an_error_in_the_hosts_block_comes_out_as_it_is(course):
    with pytest.raises(KeyError):
        async with serve_on_loopback(course, AGENT):
            raise KeyError


async def test_progress_rises_though_a_job_counts_each_stage_anew():
    told = []

    async def report(done, total, _message):
        told.append((done, total))

    steps = [(0, 2), (2, 2), (2, 2), (0, None), (1, 3), (0, 1)]
    await run_job(lambda progress: [progress(*each, "Working") for each in steps], report, None)

    assert told == [(0, 2), (2, 2), (3, None), (4, 6), (5, 6)]


async def test_a_cancelled_job_stops_at_its_next_step():
    started, answers = asyncio.Event(), []
    pause = threading.Event()

    def job(progress):
        try:
            for step in range(10_000):
                progress(step, None, "Working")
                pause.wait(0.005)
        except Rejected as rejection:
            return rejection.answer()
        return {"ok": True}

    async def report(*_):
        started.set()

    running = asyncio.create_task(run_job(job, report, answers.append))
    await started.wait()
    running.cancel()

    with pytest.raises(asyncio.CancelledError):
        await running
    assert [answer["error"]["code"] for answer in answers] == ["cancelled"]


async def test_jobs_hold_up_no_edit_and_one_that_is_cancelled_as_it_waits_never_runs(course):
    release, ran = threading.Event(), []
    jobs = [asyncio.create_task(run_job(lambda _: release.wait(60), None, None)) for _ in range(AT_ONCE)]
    waiting = asyncio.create_task(run_job(ran.append, None, None))
    toolbox, access = Toolbox(course, write=True), Access(AGENT.author, EVERYTHING)
    try:
        async with asyncio.timeout(30), Client(create_server(toolbox, access)) as client:
            assert await code_of(client, "syllaba_update", RETITLE) is None
            assert (await toolbox.call_async("syllaba_read", {"id": "welcome"}, access))["ok"]
            waiting.cancel()
            await asyncio.wait([waiting])
    finally:
        release.set()

    assert all(await asyncio.gather(*jobs))
    assert waiting.cancelled() and ran == []


def test_flags_and_environment_fill_the_caller(course, tmp_path):
    turn = course.run("syllaba_mark", {"request": "Go"}, Caller("agent:Zed", chat="c1"))["batch"]
    flags = ["--tools", "syllaba_update, syllaba_read", "--tools", "syllaba_import", "--section", "basics"]
    flags += ["--allow-read", str(tmp_path)]

    with over_mcp(
        course.root, "2026-07-28", *flags, environment={"SYLLABA_CHAT": "c1"}, client_info=named("Zed")
    ) as mcp:

        def code(tool, **arguments):
            return mcp.call(f"syllaba_{tool}", arguments)["error"]["code"]

        assert [name for name, *_ in mcp.tools()] == ["syllaba_read", "syllaba_update"]
        assert mcp.call("syllaba_update", RETITLE)["batch"] == turn
        assert code("remove", id="welcome") == "not-allowed"
        assert code("read", id="quiz") == "unknown-id"
        assert code("import", paths=[str(tmp_path / "absent.md")]) == "out-of-scope"
        assert code("update", id="welcome", set={"title": "x" * limits.JSON_BYTES}) == "limit"

    assert newest_batch(course)["author"] == "agent:Zed"


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--tools", "syllaba_raed"], "syllaba_read"),
        (["--section", "basic"], "basic"),
        (["--allow-read", "absent"], "absent"),
    ],
)
def test_a_mistaken_flag_aborts_the_start(course, flags, said):
    done = syllaba("mcp", *flags, cwd=course.root)

    assert done.returncode == (1 if "--section" in flags else 2)
    assert (done.stdout, said in done.stderr) == ("", True)


def test_stdio_works_when_its_output_is_no_pipe_and_outlives_a_bad_line(course, tmp_path):
    before = files_of(course.root)
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "x", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "syllaba_update", "arguments": RETITLE}},
    ]
    lines = "{not json\n" + "".join(json.dumps({"jsonrpc": "2.0"} | each) + "\r\n" for each in messages)
    output = tmp_path / "output"

    with (
        output.open("wb") as file,
        subprocess.Popen(
            [*SERVE, "--read-only"], cwd=course.root, stdin=subprocess.PIPE, stdout=file
        ) as server,
    ):
        server.stdin.write(lines.encode())
        server.stdin.flush()
        while output.read_bytes().count(b"\n") < 2 and server.poll() is None:
            time.sleep(0.02)

    answer = json.loads(output.read_bytes().splitlines()[1])["result"]["structuredContent"]
    assert (server.returncode, answer["error"]["code"], files_of(course.root)) == (0, "read-only", before)


@pytest.mark.parametrize("from_file", [True, False])
def test_every_request_is_answered_when_the_input_ends_at_once(course, tmp_path, from_file):
    (course.root / "a.md").write_text("# A\n\nText.")
    client = {"name": "x", "version": "1"}
    hello = {"protocolVersion": "2025-11-25", "capabilities": {"elicitation": {}}, "clientInfo": client}
    calls = {"remove": {"id": "quiz"}, "import": {"paths": ["a.md"]}, "update": RETITLE}
    messages = [{"id": 1, "method": "initialize", "params": hello}, {"method": "notifications/initialized"}]
    for tool, arguments in calls.items():
        call = {"name": f"syllaba_{tool}", "arguments": arguments}
        messages.append({"id": tool, "method": "tools/call", "params": call})
    requests = tmp_path / "requests.jsonl"
    requests.write_text("\n".join(json.dumps({"jsonrpc": "2.0"} | each) for each in messages))

    with requests.open("rb") as file:
        source = {"stdin": file} if from_file else {"input": file.read()}
        command = [*SERVE, "--confirm", "syllaba_remove"]
        done = subprocess.run(command, cwd=course.root, capture_output=True, timeout=60, **source)

    results = {each.get("id"): each.get("result") for each in map(json.loads, done.stdout.splitlines())}
    assert [results[tool]["structuredContent"]["ok"] for tool in calls] == [False, True, True]
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_ctrl_c_stops_a_server_that_is_waiting_for_a_line(course, tmp_path):
    output = tmp_path / "output"
    with (
        output.open("wb") as file,
        subprocess.Popen([*SERVE, "course"], cwd=tmp_path, stdin=subprocess.PIPE, stdout=file) as server,
    ):
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        server.stdin.flush()
        while not output.read_bytes() and server.poll() is None:
            time.sleep(0.02)
        server.send_signal(signal.SIGINT)

        assert server.wait(30) == -signal.SIGINT


def test_the_envelope_does_not_import_the_sdk():
    check = "import sys, syllaba_cli.mcp.envelope; sys.exit('mcp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
