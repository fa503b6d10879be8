import pytest

from syllaba import Rejected, limits
from tests.builders import screen, text

UNREADABLE = {
    "a trailing comma": (b'{"id": "exits",\n"title": "A",\n}', "unreadable-file", {2, 3}, "not JSON"),
    "a repeated key": (
        b'{"id": "exits",\n"title": "A",\n"title": "B"}',
        "unreadable-file",
        {3},
        'repeats the key "title"',
    ),
    "a repeated key behind an escape": (
        b'{"id": "exits", "a": 1,\n"a": "\\u0022\\u0022"}',
        "unreadable-file",
        {2},
        "repeats",
    ),
    "conflict markers": (
        b'{"id": "exits",\n<<<<<<< HEAD\n=======\n>>>>>>> x\n}',
        "conflict-markers",
        {2},
        "merge",
    ),
    "UTF-16": ('{"id": "exits"}'.encode("utf-16"), "unreadable-file", {1}, "not UTF-8"),
    "an empty file": (b"", "unreadable-file", {1}, "not JSON"),
    "a list": (b"[]", "unreadable-file", {None}, "not an object"),
    "a block without an id": (
        b'{"id": "exits", "blocks": [{"type": "text"}]}',
        "unreadable-file",
        {None},
        "item 1 of blocks",
    ),
    "too deep": (b'{"id": "exits", "a": ' + b"[" * 64 + b"]" * 64 + b"}", "limit", {None}, "64"),
    "far too deep": (b"[" * 100_000, "limit", {None}, "64"),
}


def diagnostics(course):
    return course.human.run("validate")["diagnostics"]


def codes(answer):
    return [(each["code"], each["element"]) for each in answer["diagnostics"]]


def test_the_fixture_is_clean(course):
    assert diagnostics(course) == []


@pytest.mark.parametrize("case", UNREADABLE)
def test_an_unreadable_file_is_named_and_blocks_no_other(course, case):
    content, code, lines, words = UNREADABLE[case]
    (course.root / "screens/exits.json").write_bytes(content)

    (found,) = diagnostics(course)

    assert (found["code"], found["file"]) == (code, "screens/exits.json")
    assert found.get("line") in lines and words in found["message"]
    with pytest.raises(Rejected, match=r"screens/exits\.json"):
        course.human.update("doors", text="No.")
    course.human.update("intro", text="Yes.")
    course.human.add("basics", screen("drill"))
    assert course.files()["screens/exits.json"] == content


@pytest.mark.parametrize("path", ["screens/exits.json", "course.json"])
def test_what_arrives_in_a_file_with_a_conflict_is_not_called_missing(course, path):
    course.human.update("intro", text="See [this](term:arrived).")
    course.human.add("summary", text("lost", "See [that](term:nowhere)."))
    assert codes(course.human.run("validate")) == [("broken-link", "intro"), ("broken-link", "lost")]

    (course.root / path).write_text('<<<<<<< ours\n=======\n{"id": "arrived"}\n>>>>>>> theirs\n')

    assert {each["element"] for each in diagnostics(course) if each["code"] == "broken-link"} == {"lost"}


def test_nesting_at_the_limit_is_read(course):
    (course.root / "screens/exits.json").write_bytes(b'{"id": "exits", "a": ' + b"[" * 63 + b"]" * 63 + b"}")
    assert [each["code"] for each in diagnostics(course)] == ["unknown-field"]


def test_a_file_past_the_size_limit_is_unreadable(course):
    (course.root / "screens/exits.json").write_bytes(b'{"id": "exits"}'.ljust(limits.JSON_BYTES + 1))
    assert "16 MB" in diagnostics(course)[0]["message"]


def test_screens_stay_editable_while_the_course_file_is_broken(course):
    (course.root / "course.json").write_bytes(b"{")

    course.human.update("intro", text="Still editable.")
    course.human.move("intro", parent="summary")

    with pytest.raises(Rejected, match=r"course\.json"):
        course.human.add("basics", screen("drill"))


def test_a_course_of_a_newer_format_is_not_written(course):
    with course.editing("course.json") as data:
        data["format"] = 2
    before = course.files()

    with pytest.raises(Rejected, match="format 2"):
        course.human.update("intro", text="No.")

    assert course.files() == before


def test_a_write_reports_only_the_diagnostics_that_it_caused(course):
    added = course.human.add("exits", {"id": "photo", "type": "image", "src": "media/none.png"})

    assert codes(added) == [("missing-alt", "photo"), ("missing-file", "photo")]
    assert all(each["file"] == "screens/exits.json" and each["fix"] for each in added["diagnostics"])
    assert codes(course.human.update("photo", caption="[More](screen:nowhere)")) == [("broken-link", "photo")]
    assert codes(course.human.move("photo", parent="summary")) == []
    assert codes(course.human.remove("q1/a")) == [("no-right-answer", "q1")]


def test_faults_made_in_an_editor_are_found_and_can_be_mended_with_the_tools(course):
    with course.editing("exits") as data:
        data["blocks"][0]["colour"] = "red"
        data["blocks"] += [text("intro", "A copy."), {"id": "odd", "type": "txet"}]
    with course.editing("course.json") as data:
        data["sections"][1]["screens"] = ["gone"]

    assert sorted(codes({"diagnostics": diagnostics(course)})) == [
        ("duplicate-id", "intro"),
        ("duplicate-id", "intro"),
        ("missing-screen", "closing"),
        ("unknown-field", "steps"),
        ("unknown-type", "odd"),
        ("unlisted-screen", "summary"),
    ]
    with pytest.raises(Rejected, match="2 elements have the id"):
        course.human.update("intro", text="Which?")
    course.human.update("steps", text="An old fault does not block an edit.")
    course.human.update("steps", colour=None)
    course.human.rename("intro~2", "copy")
    course.human.remove("odd")
    course.human.remove("gone")
    course.human.move("summary", parent="closing")
    assert (diagnostics(course), course.parent_of("copy")) == ([], "exits")


def test_only_real_links_are_references(course):
    others = "`[a](screen:exits)` screen:exits [b](screen:exits-2) "
    links = "[c](screen:{0}) [d][r] <a href='screen:{0}'>e</a>\n\n[r]: screen:{0}"
    course.human.update("intro", text=others + links.format("exits"))

    course.human.rename("exits", "out")

    assert course.block("intro")["text"] == others + links.format("out")


def test_a_screen_that_an_unreadable_file_links_to_is_neither_renamed_nor_removed(course):
    (course.root / "screens/welcome.json").write_bytes(b'{"text": "[go](screen:summary)')
    for edit in (lambda: course.human.rename("summary", "end"), lambda: course.human.remove("summary")):
        with pytest.raises(Rejected, match=r"screens/welcome\.json"):
            edit()
