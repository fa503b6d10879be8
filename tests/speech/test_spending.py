import json
import os
import shutil
import sys
import time
from contextlib import suppress

import pytest

from syllaba import Caller, settings
from syllaba.media import services, spending
from syllaba.media.services import Client, Order
from tests.builders import Workshop, syllaba
from tests.speech.service import KEY
from tests.speech.takes import refusal


def order(words="Leave by the stairs."):
    return Order("/audio/speech", {"input": words, "voice": "nova"}, len(words), "welcome")


def client(course, *orders):
    chosen = services.service("speech", Caller("human:author"))
    return Client(course.root, course.agent.caller, chosen, "Narrating", "characters", orders)


def approved(course, *orders):
    course.human.run("approve", id=refusal(client, course, *orders).details["approval"]["id"])
    return client(course, *orders)


def test_nothing_is_sent_until_a_person_has_seen_the_amount_and_approved(course, service):
    asked = refusal(client, course, order())

    assert asked.code == "needs-approval"
    assert f"20 characters with some-model at {service.url}" in asked.message
    assert course.human.run("approvals")["waiting"] == [asked.details["approval"]]
    assert service.keys == []
    assert approved(course, order()).send(order()).startswith(b"ID3")
    assert course.human.run("approvals")["waiting"] == []


def test_an_agent_cannot_approve(course, service):
    id = refusal(client, course, order()).details["approval"]["id"]
    step = {"tool": "syllaba_approve", "arguments": {"id": id}}

    assert refusal(course.agent.run, "approve", id=id).code == "person-only"
    refusal(course.agent.run, "apply", operations=[step])
    assert refusal(client, course, order()).code == "needs-approval"


@pytest.mark.slow
def test_the_command_approves_for_a_person_alone(course, service):
    id = refusal(client, course, order()).details["approval"]["id"]

    assert "person's decision" in syllaba("approve", id, cwd=course.root, author=None).stderr
    assert "20 characters" in syllaba("approve", cwd=course.root).stderr
    assert syllaba("approve", id, cwd=course.root).returncode == 0
    client(course, order())


def test_an_approval_covers_what_was_shown_once(course, service, monkeypatch, tmp_path):
    first, second = approved(course, order()), client(course, order())
    copy = Workshop(shutil.copytree(course.root, tmp_path / "copy"))

    with copy.engine:
        assert refusal(client, copy, order()).code == "needs-approval"
    assert refusal(client, course, order("Leave by the window.")).code == "needs-approval"
    assert refusal(client, course, order(), order()).code == "needs-approval"
    assert refusal(first.send, order("Other words.")).code == "approval-spent"
    with monkeypatch.context() as patch:
        patch.setenv("SYLLABA_SPEECH_SERVICE", f"dearer-model@{service.url}")
        assert refusal(client, course, order()).code == "needs-approval"
    first.send(order())
    assert refusal(second.send, order()).code == "approval-spent"
    assert len(service.served) == 1


def test_an_approval_lapses_and_a_request_can_be_declined(course, service, monkeypatch):
    approved(course, order())
    later = time.time() + spending.LIFETIME + 1
    monkeypatch.setattr(time, "time", lambda: later)

    course.human.run("approve", id=refusal(client, course, order()).details["approval"]["id"], decline=True)

    assert refusal(client, course, order()).code == "needs-approval"


def test_settings_inside_the_course_approve_nothing(course, service, monkeypatch):
    monkeypatch.setenv("SYLLABA_CONFIG", str(course.root / "theme"))
    settings.folder().mkdir(exist_ok=True)
    settings.file().write_text(f"[services]\nfree = ['{service.url}']")

    assert refusal(client, course, order()).code == "bad-settings"


def test_only_an_address_that_the_settings_call_free_needs_no_approval(course, service, monkeypatch):
    settings.folder().mkdir(parents=True)
    settings.file().write_text(f"[services]\nfree = ['{service.url}/']")

    client(course, order()).send(order())

    monkeypatch.setenv("SYLLABA_SPEECH_SERVICE", f"some-model@{service.url}/other")
    assert refusal(client, course, order()).code == "needs-approval"


def test_a_busy_service_is_tried_again_and_a_refusal_leaves_the_approval(course, service, monkeypatch):
    monkeypatch.setattr(services, "_FIRST_WAIT", 0.001)
    sender = approved(course, order())
    service.troubles = [lambda it: it.refuse(429, f"No credit for {KEY}", "insufficient_quota")]
    broke = refusal(sender.send, order())
    service.troubles = [lambda it: it.refuse(503, "Busy")] * 4
    busy = refusal(sender.send, order())
    service.troubles = [
        lambda it: it.refuse(429, "Slow down", Retry_After="0.01"),
        lambda it: it.answer(500, b"<p>"),
    ]

    assert sender.send(order()).startswith(b"ID3")
    assert (broke.code, busy.code, len(service.keys)) == ("service-quota", "service-error", 8)
    assert KEY not in broke.message


def test_an_answer_that_breaks_off_is_not_paid_for_twice(course, service):
    sender = approved(course, order())
    service.troubles = [lambda it: it.answer(200, b"ID3", **{"Content-Length": 900})]

    assert "broke off" in refusal(sender.send, order()).message
    assert refusal(sender.send, order()).code == "approval-spent"


@pytest.mark.parametrize("status", [504, 524])
def test_a_request_that_a_gateway_gave_up_on_is_not_paid_for_twice(course, service, status):
    sender = approved(course, order())
    service.troubles = [lambda it: it.answer(status, b"<p>")]

    assert "may have charged" in refusal(sender.send, order()).hint
    assert (refusal(sender.send, order()).code, len(service.keys)) == ("approval-spent", 1)


@pytest.mark.parametrize(
    "header",
    [
        {"Retry_After": "Fri, 01 Jan 2100 00:00:00 GMT"},
        {"Retry_After_Ms": "90000"},
        {"X_Should_Retry": "false"},
    ],
)
def test_a_service_that_asks_for_a_long_wait_or_no_other_try_is_left_alone(course, service, header):
    sender = approved(course, order())
    service.troubles = [lambda it: it.refuse(429, "Slow down", **header)]

    assert (refusal(sender.send, order()).code, len(service.keys)) == ("service-error", 1)
    assert sender.send(order()).startswith(b"ID3")


def test_a_key_goes_only_to_its_own_address(course, service, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-openai")
    monkeypatch.delenv("SYLLABA_KEY_127_0_0_1")
    sender = approved(course, order())

    assert "SYLLABA_KEY_127_0_0_1" in refusal(sender.send, order()).hint
    service.troubles = [lambda it: it.answer(307, b"", Location=f"{service.url}/elsewhere")]
    assert "307" in refusal(sender.send, order()).message
    assert service.keys == [None, None]


@pytest.mark.slow
def test_no_call_over_mcp_approves_even_from_a_persons_shell(course, service):
    import anyio
    from mcp import Client, MCPError, StdioServerParameters

    course.human.update("course", voices={"en": {"voice": "service:nova"}})
    course.human.update("welcome", narration="Leave by the stairs.")
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", "syllaba_cli", "mcp", str(course.root)],
        env=os.environ | {"SYLLABA_AUTHOR": "human:author"},
    )

    async def converse():
        async with Client(server, mode="legacy") as agent:
            asked = await agent.call_tool("syllaba_narrate", {})
            id = json.loads(asked.content[0].text)["error"]["approval"]["id"]
            with suppress(MCPError):
                await agent.call_tool("syllaba_approve", {"id": id})
            assert (await agent.call_tool("syllaba_narrate", {})).is_error
            assert service.keys == []
            course.human.run("approve", id=id)
            assert not (await agent.call_tool("syllaba_narrate", {})).is_error

    anyio.run(converse)
    assert service.spoken == ["Leave by the stairs."]
