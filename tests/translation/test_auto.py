"""A model translates what is missing or stale."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import time

import pytest

from tests.builders import screen, syllaba, text
from tests.builtin.conftest import model, without_keys
from tests.builtin.models import Cut, Error
from tests.translation.translators import refused, row, states, translate, translate_all

__all__ = ["model", "without_keys"]
pytestmark = pytest.mark.slow


def answer(**texts):
    translations = [{"id": id.replace("__", ":"), "text": text} for id, text in texts.items()]
    return "answer", {"translations": translations}


def asked(request):
    return json.loads(request["messages"][-1]["content"])["texts"]


def auto(course, scripted, progress=None):
    arguments = {"language": "fr", "models": [scripted.name]}
    return course.engine.run("syllaba_translate_auto", arguments, course.human.caller, progress)


def test_only_missing_and_stale_texts_are_sent_with_the_glossary_first(course, model):
    translate_all(course.agent)
    course.human.add("course", {"type": "term", "id": "way", "term": "Way out", "definition": "$x$"})
    course.human.update("intro", text="Know a way out.")
    before, told = course.files(), []
    scripted = model(answer(way__term="Issue"), answer(intro__text="Repérez une issue."))
    done = auto(course, scripted, lambda *progress: told.append(progress[:2]))
    assert asked(scripted.requests[1]) == [
        {
            "id": "intro:text",
            "source": "Know a way out.",
            "context": "text of text block, in screen “Welcome”.",
            "terms": {"Way out": "Issue"},
            "old_source": "Know two ways out.",
            "old_translation": "Know two ways out. é",
        }
    ]
    assert (done["imported"], done["tokens"], told[-1]) == (2, scripted.billed, (2, 2))
    assert auto(course, scripted)["change"] is None
    assert len(scripted.requests) == 2
    course.human.undo(done)
    assert course.files() == before


def test_it_can_be_called_where_an_event_loop_is_running(course, model):
    translate_all(course.agent)
    course.human.update("intro", text="Know a way out.")

    async def in_a_notebook():
        return auto(course, model(answer(intro__text="Repérez une issue.")))

    assert asyncio.run(in_a_notebook())["imported"] == 1


@pytest.mark.parametrize("meanwhile", ["nothing", "move", "rename"])
def test_a_part_is_translated_even_if_it_is_rearranged_while_the_model_works(course, model, meanwhile):
    translate_all(course.agent)
    course.human.update("intro", text="Know a way out.")
    scripted = model(answer(intro__text="Repérez une issue."))

    def progress(done, total, doing):
        if doing == "Translating" and done and meanwhile == "move":
            course.human.run("move", id="intro", parent="exits")
        elif doing == "Translating" and done and meanwhile == "rename":
            course.human.run("rename", id="welcome", to="hello")

    arguments = {"language": "fr", "models": [scripted.name], "within": "welcome"}
    done = course.engine.run("syllaba_translate_auto", arguments, course.human.caller, progress)

    assert (done["imported"], done["gone"]) == (1, [])


def test_a_second_run_pays_for_nothing_while_the_first_is_at_work(course, model):
    translate_all(course.agent)
    course.human.update("intro", text="Know a way out.")
    scripted, seconds = model(answer(intro__text="Repérez une issue.")), []

    def progress(done, total, doing):
        if doing == "Translating" and not seconds:
            arguments = ("translate", "auto", "--language", "FR", "--model", scripted.name)
            seconds.append(syllaba(*arguments, cwd=course.root))

    assert auto(course, scripted, progress)["imported"] == 1
    assert "under way already" in seconds[0].stderr
    assert len(scripted.requests) == 1


def test_a_text_that_loses_its_link_goes_back_and_is_never_saved(course, model):
    translate_all(course.agent)
    for id in ("intro", "recap"):
        translate(course.agent, id, None)
    scripted = model(answer(intro__text="Deux.", recap__text="Sans lien.", doors__text="Unasked."))
    done = auto(course, scripted)
    (again,) = asked(scripted.requests[-1])
    assert "screen:exits" in again["problem"]
    assert ([each["text"] for each in done["problems"]], done["imported"]) == (["recap:text"], 1)
    assert row(course.human, "doors")["text"].endswith("é")


def test_what_is_finished_is_kept_when_the_model_fails(course, model):
    course.human.add("course", {"type": "term", "id": "way", "term": "Way out", "definition": "A door."})
    scripted = model(answer(way__term="Issue"), Error(401))
    done = syllaba("translate", "auto", "--language", "fr", "--model", scripted.name, cwd=course.root)
    assert (done.returncode, states(course.human, "current")) == (1, [("way", "term")])
    assert "Stopped early." in done.stdout
    assert "16 not translated" in done.stdout
    refused("key-rejected", auto, course, scripted)


@pytest.mark.skipif(sys.platform == "win32", reason="It has no SIGINT to send")
def test_what_is_finished_is_kept_on_ctrl_c(course, model):
    course.human.add("course", {"type": "term", "id": "way", "term": "Way out", "definition": "A door."})
    scripted = model(answer(way__term="Issue"), Cut(answer(), "held"))
    words = [sys.executable, "-m", "syllaba_cli", "translate", "auto", "--language", "fr", "--model"]
    with subprocess.Popen(
        [*words, scripted.name],
        cwd=course.root,
        env=os.environ | {"SYLLABA_AUTHOR": "human:author"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        # A shell starts its background jobs with the signal ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        while len(scripted.requests) < 2 and command.poll() is None:
            time.sleep(0.02)
        command.send_signal(signal.SIGINT)
        said = command.communicate(timeout=60)[0]
    assert (command.returncode, states(course.human, "current")) == (1, [("way", "term")]), said
    assert "It was interrupted." in said
    assert "Traceback" not in said


def test_many_requests_make_one_batch_and_work_done_meanwhile_stays(course, model):
    blocks = [text(f"t{at}") for at in range(90)]
    course.human.add("basics", screen("long", *blocks))
    scripted = model(answer(**{f"t{at}__text": "Des mots." for at in range(90)}))

    def meanwhile(done, total, doing):
        if total and not done:
            translate(course.human, "t1", "À la main.")
            course.human.update("t2", text="Other words.")

    done = auto(course, scripted, meanwhile)
    assert (done["imported"], done["outdated"], done["stale"]) == (89, ["t1:text"], ["t2:text"])
    assert course.history()[0]["changes"] == 1
