import json

import pytest

from syllaba import Caller, Course, Rejected
from syllaba.teaching import read_agents_md
from syllaba.teaching.pages import skills
from tests.builders import syllaba
from tests.teaching.commands import run

OLD = "# Ours\n\n<!-- syllaba:begin 0.0.1 -->\nOld advice.\n<!-- syllaba:end -->\n\nSay *lift*.\n"


def use(folder, **limits):
    with Course.open(folder) as course:
        return course.run("syllaba_history", {}, Caller("agent:writer", **limits))


def test_init_writes_a_short_file_that_routes_to_every_skill(tmp_path):
    run("init", "new", cwd=tmp_path)
    text = (tmp_path / "new/AGENTS.md").read_text()
    assert all(skill.name in text for skill in skills()) and len(text) < 2000
    assert "rules" in text.partition("<!-- syllaba:end -->")[2]


def test_init_keeps_the_notes_that_a_folder_has(tmp_path):
    (tmp_path / "AGENTS.md").write_text("Say *lift*.")
    Course.create(tmp_path).close()
    assert (tmp_path / "AGENTS.md").read_text().startswith("Say *lift*.\n\n<!-- syllaba:begin")


def test_the_first_use_refreshes_the_block_with_a_note_and_outside_the_journal(folder):
    (folder / "AGENTS.md").write_text(OLD)
    first, second = (syllaba("history", "--json", cwd=folder) for _ in range(2))
    assert "AGENTS.md" in first.stderr and second.stderr == ""
    assert json.loads(second.stdout)["batches"] == []
    assert "syllaba-questions" in (folder / "AGENTS.md").read_text()
    assert (folder / ".syllaba/AGENTS.previous.md").read_text() == OLD


@pytest.mark.parametrize(
    ("before", "after", "newline"),
    [
        (b"# Ours\n", b"\nRules\n", b"\n"),
        (b"\xef\xbb\xbf", b"\r\nRules", b"\r\n"),
        (b"Caf\xe9\n", b"", b"\n"),
        (b"# Ours\r", b"\rRules", b"\n"),
        (b"<!-- syllaba:begin -->\nA stray marker, then our rules.\n", b"\n", b"\n"),
    ],
)
def test_a_refresh_changes_no_byte_outside_the_block(folder, before, after, newline):
    block = newline.join([b"<!-- syllaba:begin 0.0.1 -->", b"Old advice.", b"<!-- syllaba:end -->"])
    (folder / "AGENTS.md").write_bytes(before + block + after)
    use(folder)
    content = (folder / "AGENTS.md").read_bytes()
    assert content.startswith(before + b"<!-- syllaba:begin") and content.endswith(b":end -->" + after)
    assert b"Old advice" not in content and content.count(newline) == content.count(b"\n")


def test_read_only_use_is_served_the_new_block_and_writes_nothing(folder):
    (folder / "AGENTS.md").write_text(OLD)
    use(folder, read_only=True)
    served = run(
        "tools", "call", "syllaba_docs", "--args", '{"page": "AGENTS.md"}', "--read-only", cwd=folder
    )
    assert "syllaba-questions" in served.stdout and "Say *lift*." in served.stdout
    assert (folder / "AGENTS.md").read_text() == OLD


@pytest.mark.parametrize(
    "content",
    [
        b"Only ours.",
        OLD.replace("0.0.1", "99.0").encode(),
        OLD.partition("<!-- syllaba:end")[0].encode(),
        OLD.encode("utf-16"),
    ],
    ids=["no block", "a later release's", "no end", "UTF-16"],
)
def test_a_file_without_an_older_block_is_left_alone(folder, content):
    (folder / "AGENTS.md").write_bytes(content)
    use(folder)
    assert (folder / "AGENTS.md").read_bytes() == content


def test_a_course_without_the_file_gets_none_but_is_served_one(folder):
    use(folder)
    assert "syllaba-planning" in read_agents_md(folder) and not (folder / "AGENTS.md").exists()


def test_a_link_out_of_the_course_is_neither_served_nor_written(folder):
    (outside := folder.parent / "notes.md").write_text(OLD)
    (folder / "AGENTS.md").symlink_to(outside)
    use(folder)
    assert outside.read_text() == OLD
    with pytest.raises(Rejected, match="link"):
        read_agents_md(folder)


def test_a_long_file_is_served_within_the_limit(folder):
    (folder / "AGENTS.md").write_text("規則。" * 50_000, encoding="utf-8")
    assert len((text := read_agents_md(folder)).encode()) < 40_000 and "cut off" in text
