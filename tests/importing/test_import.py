import html
import json
import os
import re
from collections import Counter
from pathlib import Path

import pytest

from syllaba import Caller, Course, Rejected, limits
from tests.builders import files_of, syllaba

PERSON, AGENT = Caller("human:author"), Caller("agent:writer")
PNG = b"\x89PNG\r\n\x1a\n"
SHARED = os.environ.get("SYLLABA_SHARED")
SAMPLES = sorted(Path(SHARED, "samples").rglob("*.md")) if SHARED else []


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


def bring(course, *paths, caller=PERSON):
    return course.call("syllaba_import", {"paths": list(map(str, paths))}, caller)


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

    assert (blocks(course), media(course), answer["notes"]) == ([text], {}, [])


def test_equal_images_share_a_copy_and_no_file_is_replaced(course, write):
    write("course/media/Plan.png", PNG + b"mine")
    images = {"plan.png": b"1", "same.png": b"1", "old.png": b"mine", "con.png": b"2", "خريطة.jpg": b"3"}
    for name, content in images.items():
        write(name, PNG + content)
    lesson = write("a.md", "\n\n".join(f"![x]({name})" for name in images))

    bring(course, lesson)
    again = bring(course, lesson)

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
    kept = ["![](gone.png){alt='Gone'}", "![a](key.png)", "![a](page.svg)", "![a](.)"]

    answer = bring(
        course, write("a.md", "---\ntitle: T\n---\n" + "\n\n".join([*kept, "![a](real.svg){width=50%}"]))
    )

    assert blocks(course) == [*kept, {"src": "media/real.svg", "alt": "a"}]
    assert list(media(course)) == ["media/real.svg"]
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
    text = "---\ntitle: T\n---\n## A\n\n::: note\n## In\n:::\n\n## B\n\nOne\ntwo.\n"

    answer = bring(course, write("A.MD", mark + text.replace("\n", line_end)))

    assert (answer["sections"][0]["title"], blocks(course)) == ("T", ["::: note\n## In\n:::", "One\ntwo."])


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("a.md", None, "missing-source"),
        ("a" * 300 + ".md", None, "source"),
        ("a\0.md", None, "bad-path"),
        ("course", None, "unsupported-source"),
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
        if done + 1 == total:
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


def words(text):
    return Counter(re.findall(r"[^\W_]+", html.unescape(text)))


@pytest.mark.skipif(not SHARED, reason="SYLLABA_SHARED does not name the folder of samples")
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: "/".join(path.parts[-2:]))
def test_a_real_lesson_arrives_whole_and_valid(course, sample):
    answer = bring(course, sample)

    arrived = [answer["sections"][0]["title"], *(screen["title"] for screen in screens(course))]
    for block in blocks(course):
        arrived += [block] if isinstance(block, str) else [block.get("alt", ""), block.get("caption", "")]
    # Local addresses, link labels, heading tags and the names of two fields are syntax, and are rewritten.
    syntax = r"(?<=\])\((?!http)[^()\s]*|(?<=\])\[[\w -]+\]|^\[[\w -]+\]:|\{alt=|^title:|</?h\d"
    lost = words(re.sub(syntax, " ", sample.read_text(encoding="utf-8"), flags=re.M)) - words(
        " ".join(arrived)
    )
    assert lost == Counter()
    assert course.run("syllaba_validate", {}, PERSON)["errors"] == 0
