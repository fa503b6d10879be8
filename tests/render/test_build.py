"""What a build writes, where, and what it leaves alone."""

import json
import os
import shutil

import pytest

from syllaba import Caller, Course, Rejected
from tests.builders import FIXTURES, files_of, syllaba
from tests.render.sites import AUTHOR, DOT, build, built, prose, screens_of, write_course

AGENT = Caller("agent:writer")


@pytest.fixture
def root(tmp_path):
    image = {"type": "image", "src": "media/a b#é.png", "alt": "A picture"}
    return write_course(
        tmp_path / "course", [prose("First words", id="words"), image], files={"media/a b#é.png": b"one"}
    )


def rejection(root, *caller, **arguments):
    with pytest.raises(Rejected) as caught:
        build(root, *caller, **arguments)
    return caught.value


def test_the_same_course_gives_the_same_bytes_in_any_folder_and_process(tmp_path):
    sites = []
    for seed in "12":
        root = shutil.copytree(FIXTURES / "food-safety", tmp_path / seed)
        assert syllaba("build", cwd=root, PYTHONHASHSEED=seed).returncode == 0
        sites.append(files_of(root / "dist/web"))

    assert sites[0] == sites[1]
    assert (
        sum(len(content) for name, content in sites[0].items() if name.startswith(("player-", "tokens-")))
        < 100_000
    )


def test_only_what_learners_use_is_published(tmp_path):
    private = {f"{folder}/private.md": "PRIVATE" for folder in ("sources", "comments", "generators", "media")}
    plan = json.dumps({"format": 1, "audience": "PRIVATE"})
    used = {
        "media/used.svg": DOT,
        "media/font.woff2": b"font",
        "theme/a.css": "a{src:url(../media/font.woff2);b:url(../sources/private.md)}",
    }
    text = "![A dot](media/used.svg) [a](sources/private.md) ![b](media/../sources/private.md) [c](plan.json)"
    root = write_course(
        tmp_path,
        [prose(text)],
        files=private | used | {"plan.json": plan},
        variables=[{"id": "n", "kind": "number", "description": "PRIVATE"}],
    )
    (root / "screens/draft.json").write_text(json.dumps({"id": "draft", "title": "PRIVATE"}))

    site = files_of(built(root))

    assert used.keys() <= site.keys()
    assert [name for name, content in site.items() if b"PRIVATE" in content] == []
    assert (root / "dist/.gitignore").read_text() == "*\n"


def test_a_file_s_name_is_escaped_in_its_address(root):
    site = built(root)

    assert 'src="media/a%20b%23%C3%A9.png"' in screens_of(site)["s1"]
    assert (site / "media/a b#é.png").read_bytes() == b"one"


def test_a_course_with_errors_is_rejected_with_them_and_the_last_build_stays(root):
    before = files_of(built(root))
    (root / "media/a b#é.png").unlink()

    done = syllaba("build", cwd=root)

    assert done.returncode == 1
    assert "[missing-file]" in done.stdout
    assert "1 error, so it was not built" in done.stderr
    assert [each["code"] for each in rejection(root).details["diagnostics"]] == ["missing-file"]
    assert files_of(root / "dist/web") == before


def test_a_build_that_stops_midway_leaves_the_last_one(root):
    before = files_of(built(root))
    write_course(
        root,
        [prose("Other words"), {"type": "download", "src": "media/new.pdf"}],
        files={"media/new.pdf": b"pdf"},
    )

    def cancel(done, total, doing):
        if doing.startswith("Copying"):
            raise Rejected("cancelled", "Stopped.", "")

    assert rejection(root, progress=cancel).code == "cancelled"
    assert files_of(root / "dist/web") == before
    rejection(root, progress=cancel, out="dist/new")
    assert not (root / "dist/new").exists()


def test_edits_during_a_build_are_not_held_up_and_are_not_in_it(root):
    def edit(done, total, doing):
        if doing.startswith("Rendered"):
            (root / "media/a b#é.png").write_bytes(b"two")
            with Course.open(root) as course:
                course.run("syllaba_update", {"id": "words", "set": {"text": "Later words"}}, AUTHOR)

    build(root, progress=edit)

    assert "First words" in screens_of(root / "dist/web")["s1"]
    assert (root / "dist/web/media/a b#é.png").read_bytes() == b"one"
    assert (built(root) / "media/a b#é.png").read_bytes() == b"two"


def test_a_new_build_removes_its_own_old_files_and_no_others(root):
    site = built(root)
    (site / "CNAME").write_text("mine")
    write_course(root, [prose("No picture")])

    build(root)

    assert not (site / "media").exists()
    assert len(list(site.glob("screens/*"))) == 1
    assert (site / "CNAME").read_text() == "mine"


def test_a_file_of_someone_else_s_is_not_overwritten(root):
    site = built(root)
    (site / "media/mine.pdf").write_text("mine")
    write_course(root, [{"type": "download", "src": "media/mine.pdf"}], files={"media/mine.pdf": b"pdf"})

    assert rejection(root).code == "folder-not-empty"
    assert (site / "media/mine.pdf").read_text() == "mine"


@pytest.mark.parametrize(
    "out",
    [
        *("../papers", "../papers/thesis.txt", "..", ".", "media/site", ".syllaba/x", "dist", "a\0"),
        *("plan.json", "plans/versions", ".git/hooks"),
    ],
)
def test_a_folder_that_syllaba_did_not_make_is_left_alone(root, out):
    (root.parent / "papers").mkdir()
    (root.parent / "papers/thesis.txt").write_text("mine")
    before = files_of(root), files_of(root.parent / "papers")

    assert rejection(root, out=out).code in ("folder-not-empty", "bad-path")
    assert (files_of(root), files_of(root.parent / "papers")) == before


def test_a_list_of_files_that_leads_out_of_the_site_removes_nothing(root):
    (built(root) / ".syllaba-build.json").write_text(
        json.dumps({"files": ["../../course.json", str(root / "course.json"), *files_of(root / "dist/web")]})
    )

    build(root)

    assert (root / "course.json").exists()


def test_an_agent_builds_only_within_dist(root, tmp_path):
    assert build(root, AGENT, out="dist/review")["page"] == "dist/review/index.html"
    os.symlink(tmp_path, root / "dist/link")

    for out in ("site", "dist/../site", str(tmp_path / "site"), "dist/link/site"):
        assert rejection(root, AGENT, out=out).code == "path-outside-course"
    assert rejection(root, Caller("agent:writer", section="all")).code == "out-of-scope"
    assert rejection(root, Caller("agent:writer", read_only=True)).code == "read-only"
    assert not (tmp_path / "site").exists()


def test_a_script_s_command_builds_where_it_is_told(root, tmp_path):
    done = syllaba(
        "-C", root, "build", "--format", "web", "--out", "site", "--json", cwd=tmp_path, author=None
    )

    assert json.loads(done.stdout)["screens"] == 1
    assert (tmp_path / "site/index.html").exists()


def test_a_large_course_is_loaded_in_parts(tmp_path):
    site = built(write_course(tmp_path, *([prose("word " * 20_000)] for _ in range(5))))

    assert len(list(site.glob("screens/*"))) == 3
    assert len(screens_of(site)) == 5
