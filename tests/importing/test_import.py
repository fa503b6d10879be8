import json
import os
import re

import pytest

from syllaba import Caller, Course, Rejected, limits
from tests.builders import files_of, syllaba

PERSON, AGENT = Caller("human:author"), Caller("agent:writer")
PNG = b"\x89PNG\r\n\x1a\n"


@pytest.fixture
def course(tmp_path):
    with Course.create(tmp_path / "course", title="Fire") as course:
        yield course


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def bring(course, *paths, caller=PERSON, **options):
    return course.call("syllaba_import", {"paths": list(map(str, paths)), **options}, caller)


def screens(course):
    sections = json.loads((course.root / "course.json").read_bytes())["sections"]
    ids = [id for section in sections for id in section["screens"]]
    return [json.loads((course.root / f"screens/{id}.json").read_bytes()) for id in ids]


def blocks(course):
    found = [block for screen in screens(course) for block in screen["blocks"]]
    return [
        block.get("text") or {name: block[name] for name in block.keys() - {"id", "type"}} for block in found
    ]


def media(course):
    return {path: content for path, content in files_of(course.root).items() if path.startswith("media/")}


def notes(answer):
    return [(note["code"], note["line"]) for note in answer["notes"]]


def test_files_become_sections_in_one_change_that_undo_takes_back(course, write):
    before = files_of(course.root)
    write("fig/plan.png", PNG)
    first = write("one.md", "# Exits\n\nIntro.\n\n## Map\n\n![Plan](fig/plan.png)\n\nAfter.")

    answer = bring(course, first, write("two.md", "Text."), first)

    assert [(each["title"], each["screens"]) for each in answer["sections"]] == [("Exits", 2), ("two", 1)]
    assert blocks(course) == ["Intro.", {"src": "media/plan.png", "alt": "Plan"}, "After.", "Text."]
    assert (answer["media"], answer["notes"], answer["diagnostics"]) == (["media/plan.png"], [], [])
    assert course.run("syllaba_history", {}, PERSON)["batches"][0]["changes"] == 1
    course.run("syllaba_undo", {}, PERSON)
    assert files_of(course.root) == before


@pytest.mark.parametrize(
    ("written", "imported"),
    [
        ("![a](../img/My%20Plan.png)", "![a](@)"),
        ('![a](<../img/My Plan.png> "Title")', '![a](@ "Title")'),
        ("![a](../img/My Plan.png)", "![a](@)"),
        ("![a](../IMG/my%20plan.PNG?raw=true)", "![a](@)"),
        ("![a](..\\img\\My%20Plan.png)", "![a](@)"),
        ("![a](/img/My%20Plan.png)", "![a](@)"),
        ("[![a](../img/My%20Plan.png)](../img/My%20Plan.png)", "[![a](@)](@)"),
        ("![a][p]\n\n[p]: ../img/My%20Plan.png", "![a](@)"),
        ("<IMG alt='src=\"x\"' SRC='../img/My Plan.png'>", "<IMG alt='src=\"x\"' SRC='@'>"),
        ('<source srcset="../img/My%20Plan.png 2x, ../img/My%20Plan.png">', '<source srcset="@ 2x, @">'),
    ],
)
def test_an_image_is_copied_however_its_path_is_written(course, write, written, imported):
    write("img/My Plan.png", PNG)

    answer = bring(course, write("lessons/a.md", f"Voilà {written}"))

    assert blocks(course) == [f"Voilà {imported}".replace("@", "media/my-plan.png")]
    assert (media(course), answer["notes"]) == ({"media/my-plan.png": PNG}, [])


def test_examples_in_code_and_remote_images_are_left_alone(course, write):
    write("a b.png", PNG)
    text = "`![a](a b.png)` <!-- <img src='a b.png'> --> ![b](https://example.org/b.png)\n\n```\n![a](a%20b.png)\n```"

    answer = bring(course, write("a.md", text))

    assert (blocks(course), media(course), notes(answer)) == ([text], {}, [("remote-image", 1)])


def test_equal_images_share_a_copy_and_no_file_is_replaced(course, write):
    write("course/media/Plan.png", PNG + b"mine")
    images = {"plan.png": b"1", "same.png": b"1", "old.png": b"mine", "con.png": b"2", "خريطة.jpg": b"3"}
    for name, content in images.items():
        write(name, PNG + content)
    lesson = write("a.md", "\n\n".join(f"![x]({name})" for name in images))

    bring(course, lesson)
    again = bring(course, lesson, again=True)

    sources = [block["src"] for block in blocks(course)]
    assert [media(course)[src] for src in sources] == [PNG + content for content in images.values()] * 2
    assert [re.sub("[0-9a-f]{8}", "#", src) for src in sources[:5]] == [
        f"media/{name}.png" for name in ("plan-#", "plan-#", "Plan", "con-#", "image-#")
    ]
    assert (len(media(course)), again["media"]) == (4, [])
    assert course.run("syllaba_validate", {}, PERSON)["diagnostics"] == []


def test_what_is_missing_or_no_image_stays_as_text_and_is_listed(course, write):
    write("key.png", "PRIVATE")
    write("page.svg", "<html><svg/>PRIVATE</html>")
    write("real.svg", '<?xml version="1.0"?>\n<!-- drawn -->\n<svg xmlns="http://www.w3.org/2000/svg"/>')
    kept = ["![Gone](gone.png)", "![a](key.png)", "![a](page.svg)", "![a](.)"]

    answer = bring(
        course, write("a.md", "---\ntitle: T\n---\n" + "\n\n".join([*kept, "![a](real.svg){width=50%}"]))
    )

    assert blocks(course) == [*kept, {"src": "media/real.svg", "alt": "a"}]
    assert list(media(course)) == ["media/real.svg"]
    assert [(each["code"], each["severity"]) for each in answer["diagnostics"]] == [
        ("missing-file", "warning")
    ] * 4
    assert notes(answer) == [
        *[("missing-image", 4), ("not-an-image", 6), ("not-an-image", 8), ("missing-image", 10)],
        ("image-attributes", 12),
    ]


def test_links_to_headings_and_to_other_imported_files_become_screen_links(course, write):
    links = "[a](#über-uns) [b][b] [c](two.md) [d](./two.html#own) [e](#what-1)"
    links += " <a href='#What'>f</a> [g](#no) [h](x.md)"
    one = write(
        "one.md",
        f"## Top\n\n{links}\n\n## Über uns\n\nx\n\n## What?\n\nx\n\n## What!\n\nx\n\n[b]: #%C3%BCber-uns",
    )
    two = write("two.md", "## First\n\nx\n\n## Second\n\n::: note\n## Inside {#own}\n:::")

    answer = bring(course, one, two)

    _, about, what, again, first, second = (f"screen:{screen['id']}" for screen in screens(course))
    assert blocks(course)[0] == (
        f"[a]({about}) [b]({about}) [c]({first}) [d]({second}) [e]({again})"
        f" <a href='{what}'>f</a> [g](#no) [h](x.md)"
    )
    assert (notes(answer), answer["diagnostics"]) == ([("unresolved-link", 3)] * 2, [])


@pytest.mark.parametrize(("mark", "line_end"), [("\ufeff", "\r\n"), ("", "\r")])
def test_a_byte_order_mark_and_other_line_ends_change_nothing(course, write, mark, line_end):
    text = "---\ntitle: T\n---\n## A\n\n::: note\nBoxed.\n:::\n\n## B\n\nOne\ntwo.\n"

    answer = bring(course, write("A.MD", mark + text.replace("\n", line_end)))

    assert (answer["sections"][0]["title"], blocks(course)) == ("T", ["Boxed.", "One\ntwo."])


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("a.md", None, "missing-source"),
        ("a" * 300 + ".md", None, "source"),
        ("a\0.md", None, "bad-path"),
        ("course", None, "empty-source"),
        ("a.pdf", b"%PDF", "unsupported-source"),
        ("a.md", "é".encode("cp1252"), "unreadable-source"),
        ("a.md", "# A".encode("utf-16-le"), "unreadable-source"),
        ("a.md", b" \n", "empty-source"),
        pytest.param("a.md", b"a" * (limits.JSON_BYTES + 1), "limit", id="large"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_one_bad_file_stops_the_whole_import(course, write, tmp_path, name, content, code):
    before = files_of(course.root)

    answer = bring(course, write("good.md", "Text."), write(name, content) if content else tmp_path / name)

    assert answer["error"]["code"].endswith(code)
    assert files_of(course.root) == before


@pytest.mark.parametrize(
    ("name", "title"),
    [("03-fire-exits.md", "Fire Exits"), ("Drills/README.md", "Drills"), ("Notes.md", "Notes")],
)
def test_a_file_with_no_title_is_named_after_its_place(course, write, name, title):
    answer = bring(course, write(name, "## Fire Exits\n\nText.\n\n## Summary\n\nText."))

    assert answer["sections"][0]["title"] == title


def test_a_path_may_start_at_the_home_folder(course, write, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    agent = Caller("agent:writer", allow_read=(write("shared/a.md", "Shared.").parent,))
    write("diary.md", "Dear diary")
    write("course/~draft.md", "Mine.")

    assert bring(course, "~/diary.md", caller=agent)["error"]["code"] == "path-outside-course"
    assert len(bring(course, "~/shared/a.md", "~draft.md", caller=agent)["sections"]) == 2


def test_an_agent_reads_only_the_course_and_the_allowed_folders(course, write, tmp_path):
    write("private/photo.png", PNG)
    outside = write("private/diary.md", "Dear diary")
    allowed = write("shared/a.md", "![a](../private/photo.png)\n\n![a](../private/none.png)")
    agent = Caller("agent:writer", allow_read=(allowed.parent,))
    write("course/sources/own.md", "Mine.")

    for path in (outside, "../private/diary.md", "../private/none.md", tmp_path / "shared-not/a.md"):
        assert bring(course, path, caller=agent)["error"]["code"] == "path-outside-course"
    answer = bring(course, "sources/own.md", allowed, caller=agent)

    assert (notes(answer), media(course)) == ([("image-out-of-reach", 1), ("image-out-of-reach", 3)], {})
    assert blocks(course)[0] == "Mine."


@pytest.mark.skipif(os.name == "nt", reason="making a symbolic link takes a privilege")
def test_a_symbolic_link_takes_an_agent_no_further(course, write):
    (course.root / "diary.md").symlink_to(write("private/diary.md", "Dear diary"))
    (course.root / "Photo.png").symlink_to(write("private/photo.png", PNG))
    write("course/a.md", "![a](Photo.png) ![a](photo.png)")

    assert bring(course, "diary.md", caller=AGENT)["error"]["code"] == "path-outside-course"
    assert (bring(course, "a.md", caller=AGENT)["ok"], media(course)) == (True, {})


def test_an_import_cancelled_at_its_last_step_leaves_nothing(course, write):
    before = files_of(course.root)
    write("a.png", PNG)
    lesson = write("a.md", "![a](a.png)")

    def cancel(done, total, message):
        if "saving" in message:
            raise Rejected("cancelled", "Cancelled.", "Start again.")

    assert (
        course.call("syllaba_import", {"paths": [str(lesson)]}, PERSON, cancel)["error"]["code"]
        == "cancelled"
    )
    assert files_of(course.root) == before


def test_the_command_imports_what_it_is_told_to_whoever_runs_it(course, write):
    write("images/a.png", PNG)
    lesson = write("lessons/a.md", "# [red]Fire\x1b[2J\n\n![a](../images/a.png)\n\n![b](gone.png)")

    done = syllaba("import", "-C", course.root, "a.md", cwd=lesson.parent, author="agent:writer")

    assert (done.returncode, media(course)) == (0, {"media/a.png": PNG})
    assert "[red]Fire" in done.stdout
    assert "\x1b" not in done.stdout
    assert "a.md:5: gone.png was not found." in done.stdout


def test_a_dry_run_shows_what_would_be_made_and_writes_nothing(course, write):
    write("big.png", PNG + bytes(2 << 20))
    lesson = write("a.md", "# T\n\n## A\n\n![a](big.png)\n\n## B\n\n{{#include gone.rs}}")
    course.run("syllaba_history", {}, PERSON)
    before = files_of(course.root), sorted(course.root.glob(".syllaba/blobs/*"))

    dry = course.run("syllaba_import", {"paths": [str(lesson)], "dry_run": True}, PERSON)

    assert (files_of(course.root), sorted(course.root.glob(".syllaba/blobs/*"))) == before
    assert (dry["batch"], dry["dry_run"], dry["sections"][0]["titles"]) == (None, True, ["A", "B"])
    real = bring(course, lesson)
    assert [dry[each] for each in ("media", "sources", "notes")] == [
        ["media/big.png"],
        ["sources/a.md"],
        real["notes"],
    ]
    assert [each["code"] for each in dry["diagnostics"] + real["diagnostics"]] == ["not-imported"] * 2


def test_the_original_is_kept_once_and_cited_and_a_second_copy_says_so(course, write):
    first = bring(course, write("a.md", "\ufeffOne.\r\n"))
    again = bring(course, write("a.md", "\ufeffOne.\r\n"), again=True)
    changed = bring(course, write("a.md", "Two."))

    assert [each["sources"] for each in (first, again, changed)] == [["sources/a.md"], [], ["sources/a-2.md"]]
    assert (course.root / "sources/a.md").read_bytes() == b"\xef\xbb\xbfOne.\r\n"
    earlier = [each["sections"][0].get("imported_before") for each in (first, again, changed)]
    assert earlier == [None, first["sections"][0]["id"], None]
    assert [each["cites"][0]["source"] for each in screens(course)] == [
        *["sources/a.md"] * 2,
        "sources/a-2.md",
    ]
    assert course.run("syllaba_validate", {}, PERSON)["diagnostics"] == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "Know two ways out of every room."),
        ("a.md", "Know two ways out of every hall.\r\n"),
        ("b.md", None),
    ],
)
def test_a_file_or_its_next_version_is_not_imported_twice_unless_that_is_asked(course, write, name, text):
    bring(course, write("other/a.md", "Another lesson of that name."))
    first = bring(course, write("a.md", "Know two ways out of every room."))["sections"][0]["id"]
    before, file = files_of(course.root), write(name, text or "Know two ways out of every room.")

    error = bring(course, write("new.md", "New."), file)["error"]

    assert (error["code"], first in error["message"], "new.md" in error["message"]) == (
        "imported-before",
        True,
        False,
    )
    assert bring(course, file, dry_run=True)["sections"][0]["imported_before"] == first
    assert files_of(course.root) == before
    course.run("syllaba_remove", {"id": first}, PERSON)
    assert bring(course, file)["ok"]


def test_included_files_are_kept_and_can_be_searched(course, write):
    write("book/book.toml", "")
    write("book/code/one/main.rs", "// unshown\nshown\n")
    write("book/src/_part.qmd", "---\ntitle: Part\n---\nIncluded.")
    lesson = write(
        "book/src/a.md", "{{< include _part.qmd >}}\n\n```rust\n{{#include ../code/one/main.rs:2}}\n```"
    )

    answer = bring(course, lesson)

    assert blocks(course) == ["Included.\n\n```rust\nshown\n```"]
    assert answer["sources"] == [
        "sources/a.md",
        "sources/included/part.qmd",
        "sources/included/code-one-main.rs",
    ]
    (found,) = course.run("syllaba_sources", {"query": "unshown"}, PERSON)["matches"]
    assert found["path"] == answer["sources"][2]


@pytest.mark.parametrize(
    ("name", "front"),
    [
        ("b.qmd", "---\ndraft: true\n---\n"),
        ("b.md", "---\ntitle: B\npublished: false\n---\n"),
        ("_drafts/b.md", ""),
        ("Instructor Notes.md", ""),
        ("answer_key.md", ""),
    ],
)
def test_a_draft_or_a_teacher_s_file_comes_in_only_if_it_is_named(course, write, name, front):
    unready = write(f"lessons/{name}", f"{front}Unready.")

    answer = bring(course, write("lessons/a.md", "---\ndraft: false\n---\nReady.").parent)

    assert (blocks(course), [each["code"] for each in answer["notes"]]) == (["Ready."], ["skipped-file"])
    assert bring(course, unready)["ok"] and blocks(course) == ["Ready.", "Unready."]


@pytest.mark.parametrize(
    ("name", "written"), [("a.gift", "[html]{}{{T}}"), ("a.csv", "Question,Answer,Format\n{},TRUE,html")]
)
def test_what_a_question_s_html_hides_or_embeds_is_left_out_and_listed(course, write, name, written):
    html = "Go?<span style='display:none'>Yes</span><video src='a.mp4'></video>"
    answer = bring(course, write(name, written.format(html)))

    assert [block["prompt"] for block in blocks(course)] == ["Go?"]
    assert [each["code"] for each in answer["notes"]] == ["embedded-content", "hidden-text"]


def test_a_category_is_one_however_each_row_spells_it(course, write):
    rows = "".join(f"Go?,TRUE,{each}\n" for each in ("Café", "CAFÉ", "Cafe\u0301", "Café.", "C++", "C#"))
    bring(course, write("a.csv", f"Question,Answer,Category\n{rows}"))

    assert [each["title"] for each in screens(course) if "role" not in each] == ["Café", "C++", "C#"]


def test_an_agent_pages_through_many_notes_without_importing_again(course, write):
    write("course/a.md", "\n\n".join(f"[a]({'x' * 100}{n}.md)" for n in range(300)))

    answers = [bring(course, "a.md", caller=AGENT)]
    while offset := answers[-1].get("next_offset"):
        answers.append(course.run("syllaba_import", {"paths": ["a.md"], "offset": offset}, AGENT))

    assert max(len(json.dumps(each)) for each in answers) < limits.RESULT_BYTES
    assert [line for each in answers for _, line in notes(each)] == list(range(1, 600, 2))
    assert len(screens(course)) == answers[0]["sections"][0]["screens"]
    assert "offset" in answers[0]["more"]


def test_progress_only_rises(course, write):
    told = []
    lesson = write("a.md", "## A\n\n![a](a.png)\n\n" * 30)

    course.run("syllaba_import", {"paths": [str(lesson)]}, PERSON, lambda done, *_: told.append(done))

    assert (told == sorted(set(told)), len(told) > 30) == (True, True)


def test_linked_files_recordings_and_images_in_the_text_come_along(course, write):
    write("list.pdf", "%PDF-1.4")
    write("horn.mp3", "ID3\x04\0")
    text = "[a](list.pdf) ![b](data:image/png;base64,iVBORw0KGgo=) [c](no.pdf)\n\n"

    answer = bring(
        course, write("a.md", text + '<audio src="horn.mp3"></audio>\n\n<video src="no.mp4"></video>')
    )

    assert blocks(course) == [
        "[a](media/list.pdf) ![b](media/image.png) [c](no.pdf)",
        {"src": "media/horn.mp3"},
        "<!-- Not imported: no.mp4 -->",
    ]
    assert notes(answer) == [("missing-file", 1), ("missing-file", 5)]


def test_a_missing_image_is_not_mistaken_for_the_courses_own(course, write):
    write("course/media/plan.png", PNG)

    answer = bring(course, write("a.md", "---\nlang: fr-CA\n---\n![a](media/plan.png)"))

    assert blocks(course) == ["![a](not-found/media/plan.png)"]
    assert [each["code"] for each in answer["notes"]] == ["other-language", "missing-image"]


@pytest.mark.parametrize("author", ["human:author", "agent:writer"])
def test_a_lesson_reaches_no_further_than_its_project_unless_a_person_allows_it(course, write, author):
    private = write("private/diary.txt", "Dear diary").parent
    write("private/photo.png", PNG)
    write("book/listings/a.rs", "Listed")
    uses = ("../listings/a.rs", "../../private/diary.txt", private / "diary.txt")
    text = "".join(f"{{{{#include {path}}}}}\n\n" for path in uses) + "![a](../../private/photo.png)"
    command = ("import", "-C", course.root, write("book/src/a.md", text))

    syllaba(*command, cwd=private, author=author)
    assert (blocks(course)[0], "Dear" in repr(blocks(course)), media(course)) == ("Listed", False, {})
    syllaba(*command, "--again", "--allow-read", private, cwd=private, author=author)
    assert (repr(blocks(course)).count("Dear"), len(media(course))) == (2, 1)


def outline(answer):
    return [(each["title"], each["screens"]) for each in answer["sections"]]


def passed_over(answer):
    return [(note["code"], os.path.basename(note["file"])) for note in answer["notes"]]


def test_a_folder_comes_in_natural_order_and_what_is_passed_over_is_listed(course, write, tmp_path):
    for name in (
        "10-c.md",
        "2-b.MD",
        "README.md",
        "3-unit/x.md",
        "3-unit/index.md",
        "LICENSE.md",
        "data.csv",
    ):
        write(f"all/{name}", "[Unit](/3-unit/)" if name == "README.md" else "Text.")
    for name in (".git/a.md", "node_modules/a.md", "~$open.docx", "empty.md"):
        write(f"all/{name}", "")

    answer = bring(course, tmp_path / "all")

    assert [title for title, _ in outline(answer)] == ["all", "2-b", "3-unit", "x", "10-c"]
    assert passed_over(answer) == [("skipped-file", name) for name in ("data.csv", "LICENSE.md", "empty.md")]
    assert blocks(course)[0] == f"[Unit](screen:{screens(course)[2]['id']})"


def test_the_courses_own_folder_gives_only_the_lessons_in_it(course, write):
    write("course/a.md", "Text.")
    write("course/sources/old.md", "Text.")

    assert outline(bring(course, ".", caller=AGENT)) == [("a", 1)]


def test_a_book_follows_its_summary(course, write, tmp_path):
    write("book/book.toml", '[book]\nsrc = "text"\n[output.html.code.hidelines]\npython = "~"')
    summary = (
        "# Summary\n[Start](z.md)\n# Part\n- [The `b`](b.md)\n  - [A](a.md)\n- [Gone](no.md)\n  - [C](c.md)"
    )
    write("book/text/SUMMARY.md", summary + "\n<!--\n- [Old](old.md)\n-->")
    for name in ("z", "b", "a", "c", "old"):
        write(f"book/text/{name}.md", f"# {name}\n\n```python\n{'~hidden' * (name == 'z')}\n```")

    answer = bring(course, tmp_path / "book")

    assert outline(answer) == [("Start", 1), ("The b", 2), ("Gone", 1)]
    assert [screen["title"] for screen in screens(course)] == ["z", "b", "a", "c"]
    assert passed_over(answer) == [
        *[("hidden-code", "z.md"), ("part-title", "SUMMARY.md")],
        *[("missing-chapter", "SUMMARY.md"), ("skipped-file", "old.md")],
    ]


@pytest.mark.parametrize("named", ["shell", "shell/episodes"])
def test_a_carpentries_lesson_follows_its_config(course, write, tmp_path, named):
    write("shell/config.yaml", "title: Shell\nepisodes:\n- b.md # first\n- 'a.Rmd'\n")
    for name in ("episodes/a.Rmd", "episodes/b.md", "instructors/answers.md"):
        write(f"shell/{name}", "Text.")

    assert outline(bring(course, tmp_path / named)) == [("b", 1), ("a", 1)]


@pytest.mark.parametrize(("front", "title"), [("", "Indice"), ("---\nlang: de-AT\n---\n", "Hinweis")])
def test_a_box_s_own_title_is_in_the_lesson_s_language_or_else_the_course_s(course, write, front, title):
    course.run("syllaba_update", {"id": "course", "set": {"language": "fr-CA"}}, PERSON)
    bring(course, write("a.md", f"{front}::: hint\nx\n:::\n\n::: hint Hint\ny\n:::"))
    assert [panel["title"] for panel in blocks(course)[0]["panels"]] == [title, "Hint"]


def test_parts_with_the_same_words_never_get_the_same_id(course, write, monkeypatch):
    made = (f"id-{number // 2}" for number in range(1000))
    monkeypatch.setattr("syllaba.course.ids.made_id", lambda *_: next(made))
    assert bring(course, write("a.md", "::: solution\nx\n:::\n\n" * 4))["ok"]
    assert len({panel["id"] for panel in blocks(course)[0]["panels"]}) == 4


def test_no_id_takes_words_from_a_comment(course, write):
    bring(course, write("a.md", "## A\n\nGo <!-- secret --> on.\n\n## B\n\n[//]: # (secret)\n\nStay."))
    assert [screen["blocks"][0]["id"][:-5] for screen in screens(course)] == ["go-on", "stay"]
