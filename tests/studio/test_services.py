"""Naming a service in the studio, with nothing in the settings or the environment."""

import pytest
from playwright.sync_api import expect

from syllaba import Rejected, settings
from syllaba_cli.studio.keyring import Keyring
from tests.builtin.conftest import without_keys  # noqa: F401
from tests.media.made import MEDIA, put
from tests.media.painter import Painter
from tests.speech.service import KEY, Service
from tests.studio.chatting import Puppets, Talk, call


@pytest.fixture
def service():
    with Service() as running:
        yield running
        running.shutdown()


@pytest.fixture
def scripted(course, tmp_path, monkeypatch):
    monkeypatch.setenv("SYLLABA_MODELS", str(tmp_path / "models"))
    course.human.update("course", voices={"en": {"voice": "service:nova"}})
    course.human.update("welcome", narration="Look at the floor plan.")
    return course


def files_with(key, *folders):
    files = (each for folder in folders for each in folder.rglob("*") if each.is_file())
    return [each for each in files if key.encode() in each.read_bytes()]


def test_a_pasted_key_goes_to_its_own_server_alone_and_to_all_that_use_it():
    keyring = Keyring()
    keyring.keep("voice@http://localhost:8880/v1", "one", purpose="speech")
    keyring.keep("ear@http://localhost:9000/v1", "", purpose="transcription")
    keyring.keep("openai:painter", "old", purpose="images")
    keyring.keep("writer@HTTPS://API.openai.com:443/v1", " new\n")

    keys = {purpose: each.key for purpose, each in keyring.services.items()}
    assert keys == {"speech": "one", "transcription": None, "images": "new"}
    assert keyring.described() == {
        "has_key": {"anthropic": False, "openai": True},
        "keyed_origins": ["http://localhost:8880", "https://api.openai.com"],
    }


@pytest.mark.parametrize(
    ("model", "key", "code"),
    [
        ("openai:voice", "", "missing-key"),
        ("voice@http://localhost/v1", "a secret", "bad-key"),
        ("voice@http://me:secret@localhost/v1", "", "bad-model"),
        ("voice@localhost", "secret", "bad-model"),
    ],
)
def test_a_service_that_cannot_be_used_is_not_kept_and_its_key_is_not_quoted(model, key, code):
    keyring = Keyring()
    with pytest.raises(Rejected) as raised:
        keyring.keep(model, key, purpose="speech")
    assert (raised.value.code, keyring.keys, keyring.services) == (code, {}, {})
    assert "secret" not in str(raised.value.answer())


@pytest.mark.slow
def test_an_open_chats_agent_uses_the_service_once_approved_and_never_has_its_key(serve, scripted, service):
    puppets, talk = Puppets(), Talk(server := serve(scripted.root))

    def turn(*steps):
        talk.send(puppets.on("Go", *steps))
        return str(talk.until())

    turn(call("narrate"))
    naming = {"purpose": "speech", "model": f"voice@{service.url}", "key": KEY}
    assert server.http.post("/api/services/named", json=naming).json()["ok"]
    told = turn(call("narrate"), ("show", "environment"))
    (waiting,) = server.run("approvals")["waiting"]
    assert service.keys == []
    server.run("approve", id=waiting["id"])
    told += turn(call("narrate"))

    assert service.spoken == ["Look at the floor plan."]
    assert "SYLLABA_CHAT" in told and KEY not in told + server.http.get("/api/services/named").text
    assert files_with(KEY, scripted.root, settings.folder()) == []


@pytest.mark.browser
def test_a_designer_is_asked_for_the_service_and_again_for_a_wrong_or_forgotten_key(
    studio, scripted, service
):
    designer = studio(scripted.root, "narration")

    designer.press("Generate audio")
    designer.sees("Your speech service")
    assert designer.violations() == []
    designer.names_service(service.url, "mistyped")
    designer.sees("Use a paid service?")
    assert service.keys == []
    designer.press("Approve")
    designer.sees("did not accept the key")
    designer.field("API key").fill(KEY)
    designer.press("Use this service")
    designer.sees("1 of 1 script with audio.")
    assert KEY not in designer.page.content() + str(designer.page.context.storage_state())

    designer.server.stop()
    scripted.human.update("welcome", narration="Take the stairs.")
    designer.server.start()
    designer = designer.another_tab("narration")
    designer.press("Generate audio")
    expect(designer.field("Address")).to_have_value(service.url)
    designer.field("API key").fill(KEY)
    designer.press("Use this service")
    designer.sees("Use a paid service?")
    designer.press("Approve")
    designer.sees("1 screen updated")
    assert service.spoken == ["Look at the floor plan.", "Take the stairs."]
    assert files_with(KEY, scripted.root, settings.folder()) == []


@pytest.mark.browser
def test_a_designer_names_services_that_transcribe_and_draw(studio, course, service):
    pytest.importorskip("av")
    put(course, "media/call.mp3", (MEDIA / "voicemail.mp3").read_bytes())
    service.heard = "Call me back."
    designer = studio(course.root, "media?file=media/call.mp3")

    def name_and_approve(url):
        designer.press("Name the service")
        designer.names_service(url, KEY)
        designer.sees(f"is some-model at {url}.")
        assert designer.violations() == []
        designer.press("Continue")
        designer.sees("Use a paid service?")
        designer.press("Approve")

    designer.press("Use a service")
    name_and_approve(service.url)
    expect(designer.field("Words of cue 1")).to_have_value("Call me back.")

    with Painter() as painter:
        designer.go("media")
        designer.press("Generate an illustration")
        designer.field("What should it show?").fill("A fire door")
        name_and_approve(painter.url)
        designer.sees("Generated by some-model")
        painter.shutdown()
    assert files_with(KEY, course.root, settings.folder()) == []
