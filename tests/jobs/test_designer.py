"""docs/guide-studio.md, step by step: a deck and a bank become a narrated course in two languages."""

import zipfile

import pytest
from playwright.sync_api import expect

from syllaba.trial.checks import check_package
from tests.builtin.conftest import model, without_keys
from tests.builtin.models import KEY
from tests.player.conftest import browser, node_modules
from tests.review.test_copy import Reviewer
from tests.speech import service as speech
from tests.studio.chatting import Puppets, call, choose_agent, rewrite
from tests.studio.conftest import serve, studio
from tests.translation.test_auto import asked

__all__ = ["browser", "model", "node_modules", "serve", "studio", "without_keys"]
pytestmark = pytest.mark.browser

DECK = "ms-workshop-pptx/full/intro-git-github-version-control/slides.pptx"
BANK = "fair-by-design-gift/resources/Stage 4*/08-*/Assessment/questions-Content-Design.txt"
TITLE = "Introduction to Git & GitHub & Version Control"
TIMED, OWN = "It’s time to get Git, in ten minutes.", "Working with GitHub."
SPOKEN, PARLE = "This concept of a safe point", "Ce point de sauvegarde"


@pytest.fixture
def voices():
    with speech.Service() as service:
        yield service
        service.shutdown()


class Translating:
    """A model's step, which answers all that has been asked so far. It knows one phrase of French."""

    def __init__(self, model):
        self._requests = model.requests

    @property
    def step(self):
        texts = [each for request in list(self._requests) for each in asked(request)]
        french = [{"id": each["id"], "text": each["source"].replace(SPOKEN, PARLE)} for each in texts]
        return "answer", {"translations": french}


def hand_over(designer, button, *files):
    with designer.page.expect_file_chooser() as chooser:
        designer.press(button)
    chooser.value.set_files(files)


def fetch(designer, button, file):
    with designer.page.expect_download() as download:
        designer.press(button)
    download.value.save_as(file)
    return file


def test_a_designer_makes_a_narrated_course_in_two_languages_with_a_client_and_an_agent(
    studio, samples, voices, model, node_modules, tmp_path
):
    agent = Puppets()
    designer = studio(tmp_path, HF_HUB_OFFLINE="1", SYLLABA_MODELS=str(tmp_path / "models"))
    page, server = designer.page, designer.server

    def view(name):
        page.get_by_role("navigation", name="Course").get_by_role("link", name=name).click()

    def narrate(voice, *, names_service=False):
        designer.press("Choose a voice")
        designer.field("Voice").select_option(label="A voice of your speech service")
        if names_service:
            designer.press("Name the service")
            designer.names_service(voices.url, speech.KEY)
        designer.sees(f"Your speech service is some-model at {voices.url}.")
        designer.field("Its name at the service").fill(voice)
        designer.press("Use this voice")
        designer.sees(f"service:{voice}")
        designer.press("Generate audio")
        page.get_by_role("dialog").get_by_role("button", name="Approve").click()
        designer.sees("2 of 2 scripts with audio.")

    # 1. Import
    designer.press("Import files")
    hand_over(designer, "Choose files", *samples.glob(BANK), samples / DECK)
    expect(designer.field("Title")).to_have_value(TITLE)
    expect(page.get_by_text("ticking every option")).to_have_count(1)
    designer.sees("questions-Content-Design.txt, lines 2, 12, 20, 36")
    designer.press("Create the course")
    designer.sees("The files were imported")
    server.handle = page.url.split("#/")[1].split("/")[0]
    assert [each["title"] for each in server.run("outline")["sections"]] == [
        TITLE,
        "Questions Content Design",
    ]

    # 2. Scripts
    view("Narration")
    designer.press("Use the notes…")
    designer.press("Tick none")
    designer.press("Tick all")
    expect(page.get_by_role("dialog").get_by_role("checkbox", checked=False)).to_have_count(0)
    designer.press("Tick none")
    page.get_by_role("dialog").get_by_role("listitem").filter(has_text=SPOKEN).get_by_role("checkbox").check()
    designer.press("Use as scripts")
    designer.sees("0 of 1 script with audio.")
    designer.field("Script of Agenda").fill("Today we make a first commit.")
    narrate("nova", names_service=True)

    # 3. The client
    view("Review")
    page.get_by_role("button", name="Export a review copy").first.click()
    page.get_by_role("dialog").wait_for()
    copy = fetch(designer, "Export", tmp_path / "copy.html")
    client = Reviewer(page.context, copy, node_modules / "axe-core/axe.min.js").begin()
    client.press("Next screen")
    client.press("Comment on this text: What is Version Control?")
    client.page.get_by_label("Your comment").fill("Say how long the installing takes.")
    client.press("Done")
    returned = client.save()
    assert client.problems == []
    client.page.close()
    hand_over(designer, "Import comments", returned)
    designer.sees("1 new comment from Client")

    # 4. The agent
    (comment,) = server.run("comments")["comments"]
    agenda = server.run("read", id=comment["element"])["element"]["text"]
    timed = agenda.replace("It’s time to get Git.", TIMED)
    designer.press("Ask the agent about all")
    expect(designer.field("Message")).to_be_focused()
    expect(page.get_by_role("button", name="Add the selection")).to_be_visible()
    agent.on(
        designer.field("Message").input_value(),
        rewrite(comment["element"], timed),
        call("comment_link", comment=comment["id"]),
    )
    choose_agent(designer, "Writer")
    designer.press("Send")
    designer.sees("Changed “Agenda” and Comments")
    designer.field("Message").fill(
        agent.on("Liven it up.", rewrite(comment["element"], timed.replace("Control?", "Control?!!")))
    )
    designer.press("Send")
    expect(page.locator(".chat-turn").get_by_role("button", name="Undo")).to_have_count(2)

    # 5. An edit by hand, and an undo around it
    designer.row("Agenda").click()
    page.get_by_role("tab", name="Details").click()
    designer.edit(comment["element"])
    text = page.get_by_role("textbox", name="Text", exact=True)
    text.fill(text.input_value().replace("Working with remotes.", OWN))
    designer.save()
    page.get_by_role("tab", name="Chat").click()
    page.locator(".chat-turn").last.get_by_role("button", name="Undo").click()
    expect(page.locator("dialog .diff del")).to_have_text("!!")
    designer.press("Undo")
    expect(designer.block(comment["element"])).not_to_contain_text("!!")
    final = timed.replace("Working with remotes.", OWN)
    assert server.run("read", id=comment["element"])["element"]["text"] == final
    view("Review")
    designer.sees("made a change for this")
    designer.press("Resolve")
    designer.sees("Every comment is resolved")

    # 6. French
    view("Translate")
    page.get_by_role("button", name="Add a language").first.click()
    designer.field("Language").select_option("fr")
    designer.press("Add")
    texts = server.run("translation_table", language="fr")["texts"]
    translator = model()
    translator.steps.append(Translating(translator))
    designer.press("Translate with a model")
    designer.field("Provider").select_option("server")
    designer.field("Model").fill("scripted")
    designer.field("Address").fill(f"{translator.url}/v1")
    designer.field("API key").fill(KEY)
    designer.press("Translate")
    designer.sees(f"Saved {len(texts)} texts in French")
    assert {each["authorization"] for each in translator.headers} == {f"Bearer {KEY}"}
    designer.press("Translate with a model")
    expect(designer.field("API key")).to_have_attribute("placeholder", "Already set")
    designer.field("Address").fill("http://127.0.0.1:11434/v1")
    expect(designer.field("API key")).to_have_attribute("placeholder", "Only if the server wants one")
    designer.press("Cancel")

    # 7. Deliver
    view("Deliver")
    designer.sees("French has 2 scripts with no audio")
    page.get_by_role("link", name="Narrate in French").click()
    narrate("echo")
    assert any(each["voice"] == "echo" and PARLE in each["input"] for each in voices.served)
    view("Deliver")
    designer.sees("Translated")
    expect(page.get_by_text("with no audio")).to_have_count(0)
    designer.press("Build")
    package = fetch(designer, "Download", tmp_path / "package.zip")

    assert check_package(package) == []
    with zipfile.ZipFile(package) as archive:
        assert b"<schemaversion>1.2<" in archive.read("imsmanifest.xml")
        assert len([name for name in archive.namelist() if name.endswith(".mp3")]) == 4
        content = b"".join(map(archive.read, archive.namelist())).decode(errors="replace")
    assert [each for each in (TIMED, OWN, SPOKEN, PARLE, "Pass mark") if each not in content] == []
    unused_notes = "three different places or virtual places"
    assert [each for each in ("Control?!!", unused_notes, "Say how long") if each in content] == []
