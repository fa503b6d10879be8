"""What a caller who is limited to a section can still do, and the ways round that need several steps."""

import json

import pytest

from syllaba import Access, Rejected, Scope, Toolbox
from syllaba.serving.resources import Follower, Resources
from tests.builders import screen, text
from tests.serving.scene import AGENT, image, leaks, two_sections


@pytest.fixture
def course(tmp_path):
    course = two_sections(tmp_path / "fire")
    with course.engine:
        yield course


@pytest.fixture
def limited(course):
    return course.author(AGENT, section="open", connection="one")


def rejection(call, *arguments, **named):
    with pytest.raises(Rejected) as raised:
        call(*arguments, **named)
    return raised.value.answer()["error"]


def everything_about_the_past(limited):
    batches = limited.run("history", limit=100)["batches"]
    return [batches, *(limited.run("diff", batch=each["id"]) for each in batches)]


def test_a_turn_within_the_section_is_made_shown_and_undone(course, limited):
    before = course.files()
    batch = limited.run("mark", request="Extend it")["batch"]
    limited.add("open", screen("three", text("fourth", "[On](screen:one)")))
    limited.rename("one", "start")
    limited.move("third", parent="three")
    limited.remove("second")
    limited.update("open", title="Opened")

    newest = limited.run("history")["batches"][0]
    assert (newest["id"], newest["request"], newest["changes"]) == (batch, "Extend it", 5)
    assert (
        limited.run("diff", batch=batch)["differences"]
        == course.human.run("diff", batch=batch)["differences"]
    )
    assert not leaks(undone := limited.undo())
    assert (undone["undid"], undone["kept"], course.files()) == ([batch], [], before)
    assert limited.redo()["kept"] == []


def test_of_a_batch_that_reached_further_only_the_sections_part_shows(course, limited):
    (both,) = (each for each in course.history() if each["request"] == "zq-both")

    shown = limited.run("diff", batch=both["id"])

    assert [(each["element"], each["after"]) for each in shown["differences"]] == [("first", "New.")]
    assert (shown["batch"]["request"], shown["batch"]["files"]) == (None, ["screens/one.json"])
    assert rejection(limited.undo, both["id"])["code"] == "out-of-scope"


def test_the_authors_direct_edit_in_the_section_is_in_its_history(course, limited):
    with course.editing("two") as data:
        data["title"] = "Edited"

    assert limited.run("history")["batches"][0]["author"] == "external"


def test_a_screen_that_is_moved_in_does_not_bring_its_past(course, limited):
    course.human.add("zq-section", screen("cleared", text("note", "zq-salaries")))
    course.human.update("note", text="Fit to show.")
    course.human.move("cleared", parent="open")

    assert limited.run("read", id="note")["element"]["text"] == "Fit to show."
    assert not leaks(everything_about_the_past(limited))


def test_what_is_moved_out_takes_its_past_along(course, limited):
    added = limited.add("open", screen("three", text("fourth", "Later a secret"), text("fifth")))
    course.human.move("fourth", parent="zq-screen")
    course.human.rename("fourth", "zq-fourth")

    assert "Later a secret" not in json.dumps(everything_about_the_past(limited))
    assert not leaks(limited.undo(added))


def test_undo_does_not_name_what_holds_a_part_back_from_outside(course, limited):
    linked = limited.add("open", screen("three"))
    course.human.update("zq-block", text="[On](screen:three)")
    limited.run("mark", request="Next")
    mentioned = limited.update("second", text="Changed.")
    (course.root / "screens/zq-broken.json").write_text('{"id": "zq-broken", "second"')

    answers = [limited.undo(linked), limited.undo(mentioned)]

    assert [each["kept"][0]["code"] for each in answers] == ["referred-to", "unreadable-file"]
    assert not leaks(answers)


def test_what_the_rest_refers_to_stays_without_a_word_of_who_refers(limited):
    errors = [rejection(limited.remove, "two"), rejection(limited.rename, "two", "deux")]

    assert [each["code"] for each in errors] == ["still-referred-to", "out-of-scope"]
    assert not leaks(errors)


@pytest.mark.parametrize("path", ["sources/zq-notes.md", "theme/zq.css", "media/zq-map.svg"])
def test_using_a_file_does_not_open_it(limited, path):
    rejection(limited.add, "one", image("mine", path))
    assert rejection(limited.update, "first", text=f"![A]({path})")["code"] == "out-of-scope"
    assert rejection(limited.run, "read", path=path)["code"] == "unknown-path"


def test_media_that_nothing_uses_can_be_taken_up(limited):
    limited.add("one", image("mine", "media/spare.svg"))

    assert limited.run("read", path="media")["files"] == ["media/spare.svg"]


def test_resources_and_their_notices_keep_to_the_section(course):
    resources = Resources(Toolbox(course.engine), Access(AGENT, Scope(section="open")))
    follower, uris = Follower(resources), [each.uri for each in resources if "/course/" in each.uri]
    for uri in uris:
        follower.follow(uri)
        assert not leaks(resources.read(uri))

    course.human.update("zq-screen", title="zq-new")
    assert follower.updated() == []
    course.human.update("two", title="")
    assert [uri.rpartition("/")[2] for uri in follower.updated()] == ["overview", "diagnostics", "history"]


def test_a_section_that_is_gone_opens_nothing(course, limited):
    course.human.rename("open", "renamed")

    for tool in ("overview", "history", "validate", "undo"):
        assert rejection(limited.run, tool)["code"] == "unknown-section"
