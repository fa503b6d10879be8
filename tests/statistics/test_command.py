import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.builders import FIXTURES, Workshop, syllaba
from tests.statistics.transcripts import Transcripts

PAGE = Path(__file__).parents[2] / "docs/statistics.md"


def test_one_turn_is_given_in_detail(course):
    with course.turn("Make it red") as turn:
        turn.engine.record_refusal(turn.batch, turn.caller, "Write", path="theme/style.css")
        turn.write("theme/style.css", "h1 { color: red; }")
        turn.run("end_turn", batch=turn.batch, tokens={"input": 1200, "output": 40})
    with course.turn() as later:
        later.update("intro", text="One.")
    course.human.undo(turn)

    found = json.loads(syllaba("history", "--chats", "--turn", turn.batch, "--json", cwd=course.root).stdout)
    assert (found["turns"], found["changes"], found["turn"]["operations"]) == (
        1,
        1,
        {"syllaba_write_file": 1},
    )
    shown = " ".join(syllaba("history", "--turn", turn.batch, cwd=course.root).stdout.split())
    assert "Request Make it red Outcome completed Changes 1: syllaba_write_file (1) Tokens 1,200 in" in shown
    assert "Undone by a person" in shown and "Write theme/style.css *.css syllaba_write_file" in shown


def test_a_library_sums_its_courses_and_names_one_that_it_cannot_read(tmp_path):
    for name, tokens in (
        ("one", [100]),
        ("two", [200, 300, 400, None, None]),
        ("damaged", [1]),
        ("unused", []),
    ):
        shutil.copytree(FIXTURES / "fire-safety", tmp_path / "shelf" / name)
        if tokens:
            workshop = Workshop(tmp_path / "shelf" / name)
            with workshop.engine:
                for each in tokens:
                    Transcripts(workshop).turn("*.css", tokens=each and {"input": each, "output": 0})
    (tmp_path / "shelf/damaged/.syllaba/journal.db").write_bytes(b"Not a database." * 100)

    found = json.loads(syllaba("history", "--chats", "--courses", "shelf", "--json", cwd=tmp_path).stdout)

    assert (found["turns"], found["with_refusal"]["mean_tokens"], found["advice"]["need"]) == (
        6,
        250,
        "*.css",
    )
    assert [(row["course"], row["turns"]) for row in found["courses"]] == [
        ("two", 5),
        ("one", 1),
        ("unused", 0),
    ]
    assert [problem.split(":")[0] for problem in found["left_out"]] == ["damaged"]
    assert not (tmp_path / "shelf/unused/.syllaba").exists()


def test_an_export_replaces_only_an_earlier_export(course, chats):
    words = ("history", "--chats", "--csv", "figures.csv", "--html")
    before = (course.root / "course.json").read_bytes()
    slip = syllaba(*words, "course.json", cwd=course.root)
    assert (slip.returncode, (course.root / "course.json").read_bytes()) == (1, before)
    assert not (course.root / "figures.csv").exists()

    syllaba(*words, "report.html", cwd=course.root)
    chats.turn("shell:node")
    assert syllaba(*words, "report.html", cwd=course.root).stdout == "Wrote figures.csv and report.html.\n"
    assert all(b"shell:node" in (course.root / name).read_bytes() for name in ("figures.csv", "report.html"))


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("--agent claude", 2, "Add --chats"),
        ("--turn b1 --since today", 2, "--turn does not take --since"),
        ("--chats --html missing/report.html", 1, "cannot be written"),
        ("--chats --courses missing", 1, "does not exist"),
    ],
)
def test_a_wrong_use_names_its_cause(folder, words, status, cause):
    done = syllaba("history", *words.split(), cwd=folder)
    assert (done.returncode, cause in done.stderr) == (status, True)


def test_the_pages_commands_run(course, tmp_path):
    with course.turn(author="agent:claude") as turn:
        turn.update("intro", text="One.")
    syllaba("init", tmp_path / "registered", cwd=tmp_path)
    (commands,) = re.findall(r"```sh\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    for command in commands.splitlines():
        done = syllaba(*shlex.split(command, comments=True)[1:], cwd=course.root)
        assert (done.returncode, done.stderr) == (0, ""), command


def test_the_pages_program_runs(folder, monkeypatch):
    monkeypatch.chdir(folder)
    (program,) = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    exec(program, names := {})
    assert "<h1><bdi>Fire safety" in names["page"]


def test_a_time_that_cannot_be_read_is_bad_usage(course):
    done = syllaba("history", "--chats", "--since", "soon", cwd=course.root)
    assert done.returncode == 2 and "not a time" in done.stderr
