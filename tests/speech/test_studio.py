import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from playwright.sync_api import expect

from syllaba import settings
from tests.speech.takes import refusal, states

pytestmark = pytest.mark.browser
NEEDS_PIPER = pytest.mark.skipif(not find_spec("piper"), reason="needs the piper extra")


@pytest.fixture
def offline(tmp_path):
    """Without the list of voices that an earlier download has cached, too."""
    return {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hub")}


def test_a_designer_writes_a_script_approves_its_cost_listens_and_cues(narrated, service, studio):
    settings.file().unlink()
    served = {name: value for name, value in os.environ.items() if name.startswith("SYLLABA_")}
    designer = studio(narrated.root, "narration", width=1024, **served)
    page = designer.page
    script = page.get_by_label("Script of Welcome")

    script.fill("Look at the floor plan.")
    designer.press("Generate audio")
    expect(page.get_by_role("dialog")).to_contain_text("58 characters")
    expect(page.get_by_role("dialog")).to_contain_text("“Welcome” (23 characters)")
    assert service.served == []
    designer.press("Approve")
    designer.sees("2 screens updated")
    page.get_by_label("Narration of Welcome").evaluate("(audio) => audio.play()")
    script.evaluate("(field) => field.setSelectionRange(14, 14)")
    page.get_by_role("button", name="Cue at the cursor").first.click()
    page.get_by_role("dialog").get_by_text("Floor plan").click()

    expect(script).to_have_value("Look at the {cue:map}floor plan.")
    assert states(narrated) == {"welcome": "untimed", "exits": "untimed"}
    narrated.agent.update("exits", narration="Take the stairs.")
    refusal(narrated.agent.run, "narrate")
    designer.sees("asks for your approval")
    assert designer.violations() == []
    designer.press("Approve")
    designer.sees("Tell the agent")
    assert narrated.agent.run("narrate")["made"] == [{"screen": "exits", "language": "en"}]


def test_a_voice_is_heard_before_it_is_chosen(narrated, service, studio, offline):
    served = {name: value for name, value in os.environ.items() if name.startswith("SYLLABA_")}
    designer = studio(narrated.root, "narration", **offline, **served)
    dialog = designer.page.get_by_role("dialog")

    designer.press("Choose a voice")
    dialog.get_by_label("Its name at the service").fill("onyx")
    dialog.get_by_role("button", name="Hear a sample").click()
    expect(dialog).to_contain_text("Look at the floor plan.")
    designer.press("Use this voice")

    designer.sees("service:onyx")
    assert [each["voice"] for each in service.served] == ["onyx"]


@NEEDS_PIPER
def test_with_no_network_the_voice_in_use_stays_chosen_and_the_short_list_says_why(
    narrated, service, studio, offline
):
    narrated.human.update("course", voices={"en": {"voice": "en_GB-alba-medium"}})
    served = {name: value for name, value in os.environ.items() if name.startswith("SYLLABA_")}
    designer = studio(narrated.root, "narration", **offline, **served)

    designer.press("Choose a voice")

    expect(designer.field("Voice")).to_have_value("en_GB-alba-medium")
    designer.sees("The list of voices could not be fetched")
    expect(designer.page.get_by_role("dialog")).not_to_contain_text("service:NAME")


def test_the_history_tells_of_a_screens_audio_as_one_thing_and_undoes_it_alone(narrated, studio):
    narrated.human.run("narrate")
    narrated.human.update("welcome", narration="Hello.")
    narrated.human.update("exits", narration="Take the stairs.")
    narrated.human.run("narrate")
    designer = studio(narrated.root, "history")

    designer.page.get_by_text("Generated Narration audio").first.click()
    expect(designer.page.locator(".diff-place")).to_have_count(2)
    expect(designer.page.locator(".diff")).not_to_contain_text(".mp3")
    designer.press("Undo only this: English audio of “Welcome”")
    expect(designer.page.locator("dialog .diff-place strong")).to_have_text("English audio of “Welcome”")
    designer.page.get_by_role("dialog").get_by_role("button", name="Undo", exact=True).click()

    designer.sees("Partly undone")
    assert states(narrated) == {"welcome": "stale", "exits": "untimed"}


def test_a_translated_script_is_not_saved_over_someone_elses(narrated, studio):
    def translate(text):
        narrated.agent.run(
            "translate_text", language="fr", texts=[{"id": "exits", "field": "narration", "text": text}]
        )

    translate("Suivez les panneaux.")
    designer = studio(narrated.root, "narration?language=fr")
    script = designer.page.get_by_role("textbox").last
    expect(script).to_have_value("Suivez les panneaux.")
    script.fill("Suivez les flèches.")
    translate("Prenez l'escalier.")
    script.blur()

    designer.sees("Prenez l'escalier.")
    assert designer.violations() == []
    designer.press("Keep mine")
    expect(designer.page.get_by_text("Someone else changed")).to_have_count(0)
    (saved,) = narrated.human.run("narration_status", ids=["exits"], language="fr")["screens"]
    assert saved["script"] == "Suivez les flèches."


def test_a_script_that_was_being_typed_outlasts_a_crash(narrated, studio):
    designer = studio(narrated.root, "narration")
    designer.sees("0 of 2 scripts")
    designer.server.stop(kill=True)
    designer.field("Script of Welcome").fill("Half a script")
    designer.page.close()

    designer.server.start()
    designer = designer.another_tab("narration")

    designer.until(
        lambda: narrated.human.run("read", id="welcome")["element"]["narration"] == "Half a script"
    )


@NEEDS_PIPER
def test_a_language_with_no_voice_to_be_had_says_why(narrated, studio, offline):
    narrated.human.run(
        "translate_text", language="ja", texts=[{"id": "exits", "field": "narration", "text": "出口へ。"}]
    )
    designer = studio(narrated.root, "narration?language=ja", SYLLABA_SPEECH_SERVICE="", **offline)

    designer.press("Generate audio")

    designer.sees("No voice was found for Japanese")
    designer.sees("Only the voices on this machine are listed.")


@NEEDS_PIPER
def test_the_address_of_a_voices_licence_is_a_link(narrated, studio, offline):
    cached, commit = Path(offline["HF_HOME"], "hub/models--rhasspy--piper-voices"), "0" * 40
    listed = '{"en_GB-other-medium": {"files": {}}}'
    for name, content in {"refs/main": commit, f"snapshots/{commit}/voices.json": listed}.items():
        (cached / name).parent.mkdir(parents=True)
        (cached / name).write_text(content, "utf-8")
    designer = studio(narrated.root, "narration", **offline)
    designer.press("Choose a voice")

    designer.field("Voice").select_option("en_GB-other-medium")

    link = designer.page.get_by_role("dialog").get_by_role("link")
    assert link.get_attribute("href").endswith("/en/en_GB/other/medium/MODEL_CARD")
