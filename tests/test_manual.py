"""The manual's links lead somewhere, and its course is one."""

import re
import shlex
from pathlib import Path

from tests.builders import Workshop, syllaba

PROJECT = Path(__file__).parent.parent
PAGES = [PROJECT / "README.md", PROJECT / "CHANGELOG.md", *sorted((PROJECT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"^(`{3,}).*?^\1$", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    for page in PAGES:
        for path, anchor in re.findall(
            r"\]\(([\w./-]*)(?:#([\w-]+))?\)", re.sub(r"`[^`]*`", "", prose(page))
        ):
            target = page.parent / path if path else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (page.name, path, anchor)


def test_the_readme_links_every_page():
    assert [page.name for page in PAGES[2:] if f"docs/{page.name}" not in prose(PAGES[0])] == []


def test_the_smallest_course_is_valid(tmp_path):
    page = (PROJECT / "docs/course.md").read_text(encoding="utf-8")
    files = re.findall(r'```json title="(.+?)"\n(.*?)```', page, re.DOTALL)
    for path, content in (*files, ("media/exits.png", "")):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(content, encoding="utf-8")

    with (course := Workshop(tmp_path)).engine:
        assert (course.ids("welcome"), course.errors()) == (["intro", "map", "q1"], [])


def test_the_readmes_first_undo_runs(tmp_path):
    (tmp_path / "lesson.md").write_text("# Fire\n\n## Exits\n\nKnow two ways out.\n", encoding="utf-8")
    steps = PAGES[0].read_text(encoding="utf-8").split("## Your first undo")[1].split("```")[1]
    folder = tmp_path
    for line in re.split(r"\n| && ", steps)[1:]:
        match shlex.split(line, comments=True):
            case ["cd", name]:
                folder /= name
            case ["syllaba", "chat", *_]:
                # An agent's edit stands in for the chat, which has tests of its own.
                with (course := Workshop(folder)).engine, course.turn() as turn:
                    turn.update("course", title="By the agent")
            case ["syllaba", *words]:
                done = syllaba(*words, cwd=folder)
                assert done.returncode == 0, (line, done.stderr)
    assert "By the agent" not in (folder / "course.json").read_text(encoding="utf-8")
    assert list((folder / "dist").rglob("index.html"))
