import json
import os
import shutil

import pytest

from syllaba import EVERYTHING, Access, Course, Library, Rejected, Scope, Toolbox, settings
from tests.builders import syllaba
from tests.conformance.routes import over_mcp
from tests.serving.scene import AGENT, code

ANYONE = Access(AGENT, EVERYTHING)


def start(folder, title=None):
    with Course.create(folder, title) as course:
        return course.root


def write_settings(content):
    settings.folder().mkdir(parents=True, exist_ok=True)
    settings.file().write_bytes(content)


def schemas(toolbox):
    return {each.name: each.input_schema for each in toolbox.definitions(ANYONE)}


def test_the_settings_folder_follows_the_environment(home, tmp_path, monkeypatch):
    assert settings.folder() == home / ".config/syllaba"
    monkeypatch.setenv("XDG_CONFIG_HOME", "relative")
    assert settings.folder().is_relative_to(home)
    monkeypatch.setenv("SYLLABA_CONFIG", str(tmp_path))
    assert settings.file() == tmp_path / "settings.toml"


@pytest.mark.parametrize(
    "content", [b"library = '~/Mine'", b"\xef\xbb\xbf# Mine\r\n\r\nlibrary = '~/Mine'\r\n"]
)
def test_the_settings_name_the_library_however_they_were_saved(home, content):
    write_settings(content)
    assert settings.library_folder() == home / "Mine"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"library = ~/Mine", "line 1"),
        (b"library = 3", "must be a folder"),
        (b"Library = '~/Mine'", "no setting 'Library'"),
        (rb'library = "C:\temp\new"', "single quotes"),
        ("library = 'x'".encode("utf-16"), "UTF-8"),
    ],
)
def test_settings_that_cannot_be_used_are_named_with_the_cause(content, cause):
    write_settings(content)
    with pytest.raises(Rejected, match=cause) as raised:
        Library.of_user().courses()
    assert str(settings.file()) in raised.value.message


def test_a_course_is_registered_once_and_an_edited_register_is_kept(tmp_path):
    first, second = start(tmp_path / "first"), start(tmp_path / "second")
    settings.folder().mkdir(parents=True)
    settings.register_file().write_bytes(b'\xef\xbb\xbf\r\n\r "%s" ' % os.fsencode(first))

    assert all(map(settings.register, (second, first, second)))
    assert settings.registered() == [first, second]


def test_init_registers_its_course_and_needs_no_settings_to_succeed(tmp_path):
    (blocked := tmp_path / "a-file").touch()
    done = [
        syllaba("init", "one", cwd=tmp_path),
        syllaba("init", "two", cwd=tmp_path, SYLLABA_CONFIG=str(blocked)),
    ]

    assert [(each.returncode, "could not be added" in each.stderr) for each in done] == [
        (0, False),
        (0, True),
    ]
    listed = json.loads(syllaba("tools", "call", "syllaba_courses", cwd=tmp_path).stdout)["courses"]
    assert listed == [{"name": "one", "title": "One", "path": str(tmp_path / "one")}]


def test_a_name_stays_with_its_course_as_others_come_and_go(tmp_path):
    (tmp_path / "a").mkdir()
    later = start(tmp_path / "b/fire")
    with Library(tmp_path / "a", tmp_path / "b") as library:
        assert library.courses() == {"fire": later}
        earlier = start(tmp_path / "a/fire")
        assert library.courses() == {"fire": later, "fire-2": earlier}
        shutil.rmtree(later)
        assert library.courses() == {"fire-2": earlier}


def test_the_tools_follow_the_number_of_courses(home):
    with Library.of_user() as library:
        toolbox = Toolbox(library, write=True)
        assert {"syllaba_courses", "syllaba_create_course"} <= schemas(toolbox).keys()
        assert "syllaba_overview" not in schemas(toolbox)
        assert "syllaba_create_course" in toolbox.call("syllaba_overview", {}, ANYONE)["error"]["hint"]

        made = toolbox.call("syllaba_create_course", {"title": "../Fire: safety"}, ANYONE)
        assert made["path"] == str(home / "Syllaba/fire-safety")
        assert toolbox.call("syllaba_overview", {}, ANYONE)["title"] == "../Fire: safety"
        assert "course" not in schemas(toolbox)["syllaba_read"].get("required", ())

        assert (
            toolbox.call("syllaba_create_course", {"title": "Fire safety"}, ANYONE)["name"] == "fire-safety-2"
        )
        assert schemas(toolbox)["syllaba_remove"]["required"] == ["course", "id"]
        assert code(toolbox.call("syllaba_overview", {}, ANYONE)) == "course-required"
        assert (
            "'fire-safety'"
            in toolbox.call("syllaba_overview", {"course": "fire-safty"}, ANYONE)["error"]["hint"]
        )
        assert toolbox.call("syllaba_overview", {"course": "fire-safety-2"}, ANYONE)["title"] == "Fire safety"
        assert toolbox.call("syllaba_schema", {"course": "fire-safety"}, ANYONE)["ok"]


def test_a_changed_setting_holds_from_the_next_request(home, tmp_path):
    start(home / "Syllaba/old")
    start(tmp_path / "new")
    with Library.of_user() as library:
        assert list(library.courses()) == ["old"]
        write_settings(f"library = '{tmp_path}'".encode())
        assert list(library.courses()) == ["new"]


@pytest.mark.parametrize("arguments", [{"title": "Fire", "language": "not a tag"}, {"title": " "}])
def test_a_rejected_creation_leaves_no_folder(tmp_path, arguments):
    with Toolbox(tmp_path, write=True) as toolbox:
        assert not toolbox.call("syllaba_create_course", arguments, ANYONE)["ok"]
    assert not list(tmp_path.iterdir())


def test_a_scope_hides_other_courses_and_their_names(tmp_path):
    mine, _ = start(tmp_path / "mine"), start(tmp_path / "theirs")
    access = Access(AGENT, Scope(courses=[mine]))
    with Toolbox(tmp_path, write=True) as toolbox:
        answers = [toolbox.call(f"syllaba_{tool}", {}, access) for tool in ("courses", "overview")]
        assert all(each["ok"] for each in answers)
        assert "theirs" not in json.dumps([answers, toolbox.instructions(access)])
        assert code(toolbox.call("syllaba_create_course", {"title": "New"}, access)) == "out-of-scope"


def test_a_course_that_was_set_to_rest_still_knows_what_a_client_read(tmp_path, monkeypatch):
    monkeypatch.setattr("syllaba.library._AWAKE", 1)
    root, _ = start(tmp_path / "a"), start(tmp_path / "b")
    access = Access(AGENT, EVERYTHING, connection="one")
    with Toolbox(tmp_path, write=True) as toolbox:
        for name in "ab":
            assert toolbox.call("syllaba_read", {"course": name, "id": "course"}, access)["ok"]
        (root / "course.json").write_text('{"format": 1, "title": "Edited"}')
        retitle = {"course": "a", "id": "course", "set": {"title": "Mine"}}
        assert code(toolbox.call("syllaba_update", retitle, access)) == "stale"


def test_bad_folders_are_warned_of_and_end_the_start_only_if_all_are(tmp_path):
    start(tmp_path / "good")
    (tmp_path / "file").touch()

    some = syllaba("mcp", "good", "absent", "file", cwd=tmp_path)
    every = syllaba("mcp", "absent", "file", cwd=tmp_path)

    assert (some.returncode, every.returncode, some.stdout, every.stdout) == (0, 1, "", "")
    for done in (some, every):
        assert "absent does not exist" in done.stderr
        assert "file cannot be read" in done.stderr


def test_a_section_needs_one_course(tmp_path):
    start(tmp_path / "a"), start(tmp_path / "b")
    done = syllaba("mcp", ".", "--section", "basics", cwd=tmp_path)
    assert (done.returncode, "one course" in done.stderr) == (2, True)


def test_an_agent_gets_from_nothing_to_a_lesson_in_three_calls(home):
    def question(number):
        options = [{"text": "Raise the alarm", "correct": True}, {"text": "Pack your bag"}]
        return {"type": "choice", "prompt": f"What comes first in case {number}?", "options": options}

    screens = [
        {"title": f"Case {n}", "blocks": [{"type": "text", "text": "Smoke."}, question(n)]} for n in range(10)
    ]
    lesson = {"parent": "course", "element": {"type": "section", "title": "Cases", "screens": screens}}

    with over_mcp(None, "2025-11-25", environment={}) as mcp:
        assert "syllaba_create_course" in mcp.client.instructions
        mcp.call("syllaba_create_course", {"title": "Fire"})
        assert mcp.call("syllaba_add", lesson)["ok"]
        assert mcp.call("syllaba_validate", {})["errors"] == 0
        limited = [code(mcp.call("syllaba_search", {"query": "smoke"})) for _ in range(61)]

    assert len(list(home.glob("Syllaba/fire/screens/*.json"))) == 10
    assert limited == [None] * 60 + ["rate-limit"]
