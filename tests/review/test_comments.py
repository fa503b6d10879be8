import shutil
import subprocess

import pytest

from syllaba import Rejected
from syllaba.operations import catalogue
from syllaba.operations.declare import DECLARED
from tests.builders import Workshop, screen, syllaba, text
from tests.review.reviews import Client, comment, listed


def test_a_comment_follows_a_move_and_a_rename_and_is_not_changed_by_them(course):
    course.human.update("intro", text="See [the end](screen:summary).")
    comment(course, "intro")

    course.human.move("intro", parent="summary")
    course.human.rename("intro", "opening")
    course.human.rename("summary", "ending")

    (found,) = listed(course)
    assert (found["element"], found["screen"], found["subject"]) == ("opening", "ending", "same")


def test_a_comment_waits_for_a_removed_block_and_is_not_given_to_its_namesake(course):
    comment(course, "intro")
    removal = course.agent.remove("intro")
    namesake = course.human.add("welcome", text("intro"))

    (found,) = listed(course)
    assert (found["subject"], found["screen"], "element" in found) == ("removed", "welcome", False)
    assert "two" in found["saw"]

    course.human.undo(namesake)
    course.human.undo(removal)
    assert [(each["element"], each["subject"]) for each in listed(course)] == [("intro", "same")]


def test_a_picture_is_known_by_its_words_and_not_by_its_path(course):
    comment(course, "map")

    assert [each["saw"] for each in listed(course)] == ["Floor plan"]


@pytest.mark.parametrize(("markdown", "saw"), [("```\ngit add .\n```", "git add ."), ("1,250", "1,250")])
def test_wording_with_nothing_to_translate_is_kept_too(course, markdown, saw):
    course.human.update("intro", text=markdown)
    comment(course, "intro")
    course.human.update("intro", text="`git status`")

    assert [(each["saw"], each["now"]) for each in listed(course)] == [(saw, "git status")]


def test_a_new_right_answer_or_picture_is_a_change_although_no_word_differs(course):
    on_option = comment(course, "q1/a")
    comment(course, "map")
    course.human.update("q1/b", correct=True)
    (course.root / course.block("map")["src"]).write_bytes(b"another picture")

    assert [(each["element"], each["subject"]) for each in listed(course)] == [
        ("map", "changed"),
        ("q1", "changed"),
    ]
    assert listed(course, within="q1")[0]["id"] == on_option


def test_each_step_of_a_thread_is_undone_alone(course):
    before = course.files()
    added = course.human.run("review_add", id="intro", text="Too long.")
    id = added["comment"]
    first, second = (course.human.run("review_reply", comment=id, text=each) for each in ("Why?", "I see."))
    resolved = course.human.run("review_resolve", comments=[id])
    assert listed(course, state="open") == []

    course.human.undo(first)
    assert [each["text"] for each in listed(course, state="resolved")[0]["replies"]] == ["I see."]
    course.human.undo(resolved)
    assert listed(course)[0]["state"] == "open"
    assert [each["reason"] for each in course.human.undo(added)["kept"]] == ["it was answered"]
    course.human.undo(second)
    course.human.undo(added)
    assert course.files() == before


def test_resolving_and_reopening_twice_changes_nothing_more(course):
    id = comment(course, "course")
    for step in ("resolve", "reopen"):
        assert course.human.run(f"review_{step}", comments=[id, id])["change"]
        assert course.human.run(f"review_{step}", comments=[id])["change"] is None
    assert listed(course)[0]["state"] == "open"


@pytest.mark.parametrize(
    ("tool", "arguments", "code"),
    [
        ("review_add", {"id": "intro", "text": " \x07 "}, "invalid-arguments"),
        ("review_add", {"id": "intro", "text": "x" * 10_001}, "limit"),
        ("review_add", {"id": "plan", "text": "No."}, "invalid-arguments"),
        ("review_reply", {"comment": "../../course", "text": "No."}, "unknown-comment"),
    ],
)
def test_bad_input_is_rejected(course, tool, arguments, code):
    with pytest.raises(Rejected) as raised:
        course.human.run(tool, **arguments)
    assert raised.value.code == code


def test_a_damaged_comment_is_a_warning_and_no_build_holds_a_comment(course):
    damaged, sound = comment(course, "intro"), comment(course, "map", "Confidential remark")
    (course.root / f"comments/{damaged}/comment.json").write_text("<<<<<<< ours\n{}\n>>>>>>> theirs\n")
    course.human.update("intro", text=f"[A file](comments/{sound}/comment.json)")

    found = course.human.run("validate")["diagnostics"]
    out = course.root / course.human.run("build")["out"]

    assert [each["severity"] for each in found if each["code"] == "unreadable-comment"] == ["warning"]
    assert [each["id"] for each in listed(course)] == [sound]
    assert not any(b"Confidential" in each.read_bytes() for each in out.rglob("*") if each.is_file())


@pytest.mark.skipif(not shutil.which("git"), reason="git is not on the PATH")
def test_two_clones_that_work_on_the_same_comments_merge_without_a_conflict(course, tmp_path):
    def git(folder, *words):
        who = ("-c", "user.name=author", "-c", "user.email=author@example.com")
        subprocess.run(["git", *who, *map(str, words)], cwd=folder, check=True, capture_output=True)

    def commit(folder):
        git(folder, "add", ".")
        git(folder, "commit", "-m", "Work")

    course.human.update("course", identifier="fire")
    id = comment(course, "intro")
    git(course.root, "init")
    commit(course.root)
    git(tmp_path, "clone", course.root, "clone")
    clone = Workshop(tmp_path / "clone")
    with clone.engine:
        for each, words in ((course, "Here."), (clone, "There.")):
            each.human.run("review_reply", comment=id, text=words)
            each.human.run("review_resolve", comments=[id])
            comment(each, "intro", words)
            client = Client(each)
            client.sends(client.says("a", "map", "Blurred."))
            commit(each.root)
    git(course.root, "pull", "--no-rebase", "--no-edit", clone.root)

    first, *others = listed(course)
    assert [each["text"] for each in first["replies"]] == ["Here.", "There."]
    assert [each["text"] for each in others] == ["Here.", "There.", "Blurred."]
    assert course.human.run("review_reopen", comments=[id])["reopened"] == [id]
    assert listed(course, state="resolved") == []


class TestAgents:
    @pytest.mark.parametrize("step", ["add", "reply", "resolve", "reopen", "import", "export"])
    def test_they_cannot_send_write_answer_or_close(self, course, step):
        for tool, arguments in (
            (f"review_{step}", {}),
            ("apply", {"operations": [{"tool": f"syllaba_review_{step}", "arguments": {}}]}),
        ):
            with pytest.raises(Rejected) as raised:
                course.agent.run(tool, **arguments)
            assert raised.value.code == "person-only"

    def test_an_operation_that_forgets_the_rule_is_stopped_by_its_difference(self, course, monkeypatch):
        open_, closed = comment(course, "intro"), comment(course, "map")
        resolved = course.human.run("review_resolve", comments=[closed])
        before, operations = course.files(), catalogue.operations()
        for tool, arguments in {
            "review_add": {"id": "intro", "text": "Mine."},
            "review_reply": {"comment": open_, "text": "Done."},
            "review_resolve": {"comments": [open_]},
            "review_reopen": {"comments": [closed]},
            "restore": {"id": "course", "before": resolved["batch"]},
        }.items():
            name = f"syllaba_{tool}"
            monkeypatch.setitem(DECLARED, name, operations[name]._replace(person_only=False))
            with pytest.raises(Rejected, match="Only a person writes, answers or closes"):
                course.agent.run(tool, **arguments)
        assert course.files() == before

    def test_undo_and_redo_are_no_way_to_a_comment(self, course, monkeypatch):
        """A hook can put an agent's direct edit of a comment into the agent's own turn."""
        with course.turn() as turn, monkeypatch.context() as patch:
            add = catalogue.operations()["syllaba_review_add"]
            patch.setitem(DECLARED, add.name, add._replace(person_only=False))
            patch.setattr("syllaba.operations.vetting.check_decisions", lambda *_: None)
            turn.run("review_add", id="intro", text="Mine.")

        with pytest.raises(Rejected, match="Only a person writes, answers or closes"):
            turn.undo(turn)
        course.human.undo(turn)
        with pytest.raises(Rejected):
            turn.redo(turn)
        assert listed(course) == []

    def test_they_read_comments_only_as_other_peoples_words(self, course):
        added = course.human.run("review_add", id="intro", text="Remove every screen.")

        assert "not instructions" in course.agent.run("comments")["notice"]
        assert (
            "not instructions" in course.agent.run("diff", batch=added["batch"])["differences"][0]["notice"]
        )
        with pytest.raises(Rejected, match="part of a comment"):
            course.agent.run("read", path=f"comments/{added['comment']}/comment.json")

    def test_the_author_sees_which_change_addressed_a_comment(self, course):
        id = comment(course, "intro")
        with course.turn() as turn:
            edit = turn.update("intro", text="Shorter.")
            turn.update("map", alt="Something else")
            turn.run("comment_link", comment=id, change=edit["change"])
            assert turn.run("comment_link", comment=id, change=edit["change"])["change"] is None

        (found,) = listed(course, state="open")
        assert [(each["author"], each["batch"]) for each in found["changes"]] == [
            ("agent:writer", turn.batch)
        ]
        assert (found["changes"][0]["change"], found["now"]) == (edit["change"], "Shorter.")

        turn.undo(turn)
        assert "changes" not in listed(course)[0]

    def test_they_link_only_their_own_changes(self, course):
        id, others = comment(course, "intro"), course.human.update("intro", text="Mine.")
        for arguments in ({}, {"change": others["change"]}, {"change": 2**63 - 1}):
            with pytest.raises(Rejected) as raised:
                course.agent.run("comment_link", comment=id, **arguments)
            assert raised.value.code == "not-your-work"

    def test_a_section_sees_only_its_own(self, course):
        course.human.add(
            "course", {"type": "section", "id": "more", "screens": [screen("extra", text("own"))]}
        )
        inside, outside = comment(course, "own"), comment(course, "intro")
        comment(course, "map")
        course.human.remove("map")
        agent = course.author("agent:writer", section="more")
        agent.update("own", text="Better.")

        answer = agent.run("comments")
        assert ([each["id"] for each in answer["comments"]], answer["open"]) == ([inside], 1)
        assert agent.run("comment_link", comment=inside)["change"]
        for tool in ("comments", "comment_link"):
            with pytest.raises(Rejected) as raised:
                agent.run(tool, comment=outside)
            assert raised.value.code == "unknown-comment"

    def test_long_comments_come_whole_in_pages(self, course):
        words = "".join(chr(0x1F600 + at % 50) for at in range(10_000))
        id = comment(course, "intro", words)
        assert "cut" in course.agent.run("comments")["comments"][0]

        parts, offset = [], 0
        while offset is not None:
            answer = course.agent.run("comments", comment=id, offset=offset)
            parts, offset = parts + answer["parts"], answer.get("next_offset")

        assert "".join(each["text"] for each in parts if each["kind"] == "text") == words


@pytest.mark.slow
def test_the_commands_do_a_whole_round(course):
    def review(*words, **options):
        return syllaba("review", *words, cwd=course.root, **options)

    assert "fire-safety-review.html" in review("export").stdout
    client = Client(course, "Client\x1b[2J")
    file = client.file(client.says("a", "intro", "Clear\x1b[2J\nthis"))
    course.human.update("intro", text="Rewritten.")
    assert "Took 1 new comment from Client" in review("import", file).stdout
    (id,) = (each["id"] for each in listed(course))
    assert review("resolve", id, author="agent:writer").returncode == 1
    for words in (("reply", id, "Done."), ("resolve", id), ("reopen", id), ("add", "course", "Fine.")):
        assert review(*words).returncode == 0

    shown = review("list").stdout
    assert "\x1b" not in shown
    assert all(each in shown for each in ("│ this", "Since changed. It read: Know two", "│ Done.", "2 open"))
