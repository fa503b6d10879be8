import os

import pytest

from syllaba.chats.programs import program_of
from syllaba.chats.refusals import Refusal, describe_refusal


@pytest.fixture
def root(tmp_path):
    (tmp_path / "course" / "screens").mkdir(parents=True)
    (tmp_path / "SECRET").mkdir()
    return tmp_path / "course"


@pytest.mark.parametrize(
    ("path", "target", "need"),
    [
        ("theme/print/Main.CSS", "theme/print/Main.CSS", "*.css"),
        ("style.scss", "style.scss", "*.css"),
        ("screens/welcome.json", "screens/welcome.json", "screens/*.json"),
        ("components/quiz/lib/index.js", "components/quiz/lib/index.js", "components/*.js"),
        ("{root}/course.json", "course.json", "*.json"),
        ("screens/../notes.md", "notes.md", "*.md"),
        ("media/README", "media/README", "media/*"),
        ("screens", "screens", "screens/*"),
    ],
)
def test_a_file_in_the_course_is_kept_by_its_relative_path(root, path, target, need):
    assert describe_refusal(root, "Write", "edit", path.format(root=root)) == Refusal(
        "Write", "edit", need, target
    )


@pytest.mark.parametrize(
    "path",
    [
        "../SECRET/notes.md",
        "{root}/../SECRET/notes.md",
        "{root}-SECRET/notes.md",
        "~/SECRET/notes.md",
        r"C:\SECRET\notes.md",
    ],
)
def test_an_outside_file_is_kept_by_its_base_name(root, path):
    refusal = describe_refusal(root, "Write", "edit", path.format(root=root))
    assert refusal == Refusal("Write", "edit", "*.md", "notes.md", outside=True)


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_a_link_out_of_the_course_is_outside(root):
    (root / "media").symlink_to(root.parent / "SECRET")
    assert describe_refusal(root, "Read", "read", "media/a.png") == Refusal(
        "Read", "read", "*.png", "a.png", True
    )


@pytest.mark.parametrize(
    "attempt",
    [
        {"tool": "Delete", "action": "delete", "path": "../SECRET"},
        {"tool": "Delete", "action": "delete", "path": "../missing/SECRET/"},
        {"tool": "Grep", "action": "search", "path": "../missing/SECRET"},
        {"tool": "Fetch", "action": "fetch", "path": "https://example.org/SECRET"},
        {"tool": "Write", "path": "a.css\nSECRET"},
        {"tool": "Write", "path": "\0SECRET"},
        {"tool": "Write SECRET to a.css", "path": "a.css"},
    ],
)
def test_outside_folders_addresses_and_titles_are_not_kept(root, attempt):
    assert "SECRET" not in repr(describe_refusal(root, **attempt))


def test_a_request_with_no_file_or_command_needs_its_tool(root):
    assert describe_refusal(root, "WebFetch", "fetch").need == "tool:WebFetch"
    assert describe_refusal(root, "Bash", "execute").need == "shell:unknown"


@pytest.mark.parametrize(
    ("command", "program"),
    [
        ("node build.js SECRET", "node"),
        ("  /opt/SECRET/bin/node x", "node"),
        (r"/my\ SECRET/node x", "node"),
        (r'"C:\My SECRET\node.exe" x', "node"),
        (r".\SECRET\run.cmd", "run.cmd"),
        ("TOKEN=SECRET node x", "node"),
        ('A=\'x SECRET\' B="y \\" SECRET" C=z\\ SECRET node', "node"),
        ("A=$(cat SECRET) B=`cat SECRET` C=${D:-a SECRET} node", "node"),
        ('A="$(cat "a SECRET b")" node', "unknown"),
        ("A=$(cat $(ls) SECRET) node", "unknown"),
        ("A=(x SECRET) node", "unknown"),
        ("A='unclosed SECRET node", "unknown"),
        ("env 'A=b/SECRET' node", "node"),
        ("env -u SECRET node", "env"),
        ("export A=SECRET; cd SECRET && npm test | tee SECRET", "npm"),
        ("cd SECRET", "cd"),
        ("(cd SECRET && make)", "make"),
        ("# SECRET\nls>SECRET", "ls"),
        ("> SECRET echo", "unknown"),
        ("$SECRET x", "unknown"),
        ("bash -lc 'A=SECRET python3.12 x'", "python3.12"),
        ("bash SECRET.sh", "bash"),
        ("cat <<EOF\nSECRET\nEOF", "cat"),
        ("", "unknown"),
        pytest.param("A=" + "x" * 4090 + " SECRETS=1 node", "unknown", id="cut-short"),
    ],
)
def test_a_command_is_kept_as_its_program_alone(command, program):
    assert program_of(command) == program
