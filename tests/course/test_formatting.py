"""An edit changes only what it was asked to."""

import codecs
import json

import pytest

SCREEN = {"title": "Café", "blocks": [{"text": "Old.", "type": "text", "id": "only"}], "id": "summary"}

STYLES = {
    "two spaces": lambda data: json.dumps(data, indent=2, ensure_ascii=False).encode() + b"\n",
    "four spaces, no last newline": lambda data: json.dumps(data, indent=4, ensure_ascii=False).encode(),
    "tabs": lambda data: json.dumps(data, indent="\t", ensure_ascii=False).encode() + b"\n",
    "one line": lambda data: json.dumps(data, ensure_ascii=False).encode(),
    "escaped letters": lambda data: json.dumps(data, indent=1).encode(),
    "BOM and CRLF": lambda data: (
        codecs.BOM_UTF8 + json.dumps(data, indent=3, ensure_ascii=False).replace("\n", "\r\n").encode()
    ),
}


@pytest.mark.parametrize("style", STYLES)
def test_key_order_indent_bom_and_line_ends_stay(course, style):
    file = course.root / "screens/summary.json"
    file.write_bytes(STYLES[style](SCREEN))

    course.human.update("only", text="  Né.\n  Two.")

    edited = SCREEN | {"blocks": [SCREEN["blocks"][0] | {"text": "  Né.\n  Two."}]}
    assert file.read_bytes() == STYLES[style](edited)


def test_defaults_and_keys_are_not_written_out(course):
    course.human.add("q1", {"type": "option", "id": "d", "text": "Hide", "feedback": None})
    assert course.block("q1")["options"][-1] == {"id": "d", "text": "Hide"}


def test_a_key_is_written_after_a_rename_and_when_an_id_is_used_again(course):
    course.human.rename("doors", "shut")
    course.human.add("exits", {"id": "doors", "type": "text", "text": "Again."})

    assert list(course.block("shut").items())[:2] == [("id", "shut"), ("key", "doors")]
    assert course.block("doors")["key"].startswith("doors-")


def test_setting_what_is_there_is_no_change(course):
    before = course.files()
    assert course.human.update("intro", text="Know two ways out.")["change"] is None
    assert (course.files(), course.history()) == (before, [])


def test_true_is_not_the_one_that_is_there(course):
    course.human.add("exits", {"id": "fact", "type": "component", "name": "fact", "props": {"shown": 1}})
    course.human.update("fact", props={"shown": True})
    assert course.block("fact")["props"]["shown"] is True


def test_a_stylesheet_keeps_its_bom_and_line_ends(course):
    (course.root / "theme/style.css").write_bytes(codecs.BOM_UTF8 + b"a {}\r\n")
    course.human.write("theme/style.css", "a {}\nb {}\n")
    assert course.files()["theme/style.css"] == codecs.BOM_UTF8 + b"a {}\r\nb {}\r\n"
