"""Two clones, and the many ways in which git brings one's work to the other."""

import codecs
import os
import subprocess
from contextlib import ExitStack

import pytest

from syllaba import Rejected
from syllaba_cli.connecting import git_settling
from syllaba_cli.connecting.git_setup import put_attributes, put_driver
from tests.builders import Workshop, screen, text
from tests.merging.test_clones import commented, found, french
from tests.merging.test_settling import keeping
from tests.teaching.commands import answer, run

pytestmark = pytest.mark.slow
PULL, REBASE = "pull --no-rebase", "pull --rebase"
EITHER_WAY = pytest.mark.parametrize("how", [PULL, REBASE])


class Clone(Workshop):
    """The course is one folder of its repository."""

    def git(self, *commands):
        for each in commands:
            subprocess.run(["git", *each.split()], cwd=self.root, capture_output=True, check=False)

    def commit(self):
        self.git("add -A .", f"commit -m {os.urandom(4).hex()}")

    def settle(self):
        return answer("git", "settle", cwd=self.root)

    def keep(self, side):
        for path, content in self.files().items():
            if b"<<<<<<<" in content:
                (self.root / path).write_bytes(keeping(side, content.replace(b"\r\n", b"\n")))

    def translate(self, id, field, words):
        self.human.run("translate_text", language="fr", texts=[{"id": id, "field": field, "text": words}])


@pytest.fixture
def clones(folder, tmp_path, monkeypatch):
    """Ours, which pulls, and theirs."""
    settings = tmp_path / "gitconfig"
    settings.write_text("[user]\nname = Author\nemail = a@example.org\n[gc]\nauto = 0\n")
    for name, value in {"CONFIG_NOSYSTEM": "1", "CONFIG_GLOBAL": str(settings), "EDITOR": "true"}.items():
        monkeypatch.setenv(f"GIT_{name}", value)
    (tmp_path / "theirs").mkdir()
    theirs = Clone(folder.rename(tmp_path / "theirs/course"))
    put_attributes(theirs.root)
    theirs.git("init -b main ..", "add -A .", "commit -m Start", "clone .. ../../ours")
    ours = Clone(tmp_path / "ours/course")
    with ExitStack() as stack:
        for each in (ours, theirs):
            stack.enter_context(each.engine)
            put_driver(each.root)
        yield ours, theirs


def move_against_removal(ours, theirs):
    """Git merges this without a word, and the block is back."""
    ours.human.move("doors", parent="welcome")
    theirs.human.remove("doors")
    theirs.commit()


def edit_against_move(ours, theirs):
    ours.human.update("doors", text="Shut them.")
    theirs.human.move("doors", parent="welcome")
    theirs.commit()


WAYS = {
    "autostash": ("pull --autostash",),
    "stash and pop": ("stash", "pull", "stash pop"),
    "squash": ("commit -am Ours", "pull --no-rebase --squash"),
    "cherry-pick": ("commit -am Ours", "fetch", "cherry-pick origin/main"),
}


@pytest.mark.parametrize(
    "commands",
    [
        *WAYS.values(),
        (*WAYS["squash"], "commit --no-edit"),
        ("commit -am Ours", PULL, "checkout -b other", "checkout main"),
    ],
    ids=[*WAYS, "committed squash", "a look at another branch"],
)
def test_a_removed_block_that_git_brought_back_is_marked_once(clones, commands):
    ours, theirs = clones
    move_against_removal(ours, theirs)
    ours.git(*commands)

    assert ours.settle()["conflicts"] == ["screens/welcome.json"]
    ours.keep(int("stash" in commands[0]))
    assert (ours.settle()["conflicts"], ours.parent_of("doors")) == ([], "welcome")
    ours.commit()
    assert run("git", "settle", cwd=ours.root).stdout == "Nothing is left to settle.\n"


@pytest.mark.parametrize("way", WAYS)
def test_an_edit_follows_its_block_however_git_brought_the_move(clones, way):
    ours, theirs = clones
    edit_against_move(ours, theirs)
    ours.git(*WAYS[way])

    assert ours.settle()["conflicts"] == []
    assert (ours.parent_of("doors"), ours.block("doors")["text"]) == ("welcome", "Shut them.")


@pytest.mark.parametrize(
    "commands",
    [
        ("stash", "pull"),
        ("stash", "pull", "stash drop"),
        ("commit -am Ours", REBASE, "rebase --skip"),
        ("commit -am Ours", "pull --no-rebase --squash", "restore --staged --worktree --source HEAD ."),
    ],
)
def test_work_that_was_put_aside_is_not_brought_back(clones, commands):
    ours, theirs = clones
    edit_against_move(ours, theirs)
    ours.git(*commands)
    before = ours.files()

    assert (ours.settle()["files"], ours.files()) == ([], before)


@EITHER_WAY
def test_an_earlier_pull_is_settled_too_and_later_work_stays(clones, how):
    ours, theirs = clones
    move_against_removal(ours, theirs)
    ours.git("commit -am Ours", how)
    theirs.human.update("intro", text="Committed.")
    theirs.commit()
    ours.human.update("welcome", title="Uncommitted")
    ours.git(f"{how} --autostash")

    assert ours.settle()["conflicts"] == ["screens/welcome.json"]
    ours.keep(int(how == PULL))
    assert (ours.parent_of("doors"), ours.block("intro")["text"]) == (None, "Committed.")
    assert ours.screen("welcome")["title"] == "Uncommitted"


@pytest.mark.parametrize(
    ("collide", "how", "back"),
    [
        (edit_against_move, PULL, "reset --hard"),
        (edit_against_move, REBASE, "rebase --abort"),
        (move_against_removal, PULL, "reset --hard ORIG_HEAD"),
    ],
)
def test_a_merge_that_is_made_again_is_settled_again(clones, collide, how, back):
    ours, theirs = clones
    collide(ours, theirs)
    ours.git("commit -am Ours", how)
    first = ours.settle()["files"]
    ours.git(back)
    assert ours.settle()["files"] == []
    ours.git(how)

    assert ours.settle()["files"] == first != []


def test_each_collision_of_a_long_rebase_is_marked_once(clones):
    ours, theirs = clones
    move_against_removal(ours, theirs)
    ours.commit()
    for each, words in ((ours, "Ours."), (theirs, "Theirs.")):
        each.human.update("summary", title=words)
        each.commit()
    ours.human.move("steps", parent="welcome")
    ours.commit()
    theirs.human.remove("steps")
    theirs.commit()
    ours.git(REBASE)

    assert ours.settle()["conflicts"] == ["screens/summary.json", "screens/welcome.json"]
    ours.keep(1)
    ours.git("add -A .", "rebase --continue")
    assert ours.settle()["notes"] == ["One side removed 'steps', and the other moved it."]
    ours.keep(0)
    assert (ours.parent_of("doors"), ours.parent_of("steps"), ours.errors()) == ("welcome", None, [])


def test_what_cannot_be_settled_is_said_once_and_links_still_follow(clones):
    ours, theirs = clones
    theirs.human.rename("summary", "ending")
    move_against_removal(ours, theirs)
    ours.human.add("exits", text("onward", "[Go](screen:summary)"))
    ours.git("commit -am Ours", PULL)
    ours.keep(0)
    ours.commit()
    ours.human.update("doors", text="Since.")

    done = run("git", "settle", cwd=ours.root)

    assert done.status == 1 and "screens/welcome.json has been edited since" in done.stdout
    assert (ours.block("doors")["text"], ours.block("onward")["text"]) == ("Since.", "[Go](screen:ending)")
    assert run("git", "settle", cwd=ours.root).status == 0


def test_a_conflict_of_gits_own_is_named_and_is_the_only_error(clones):
    ours, theirs = clones
    for each, words in ((ours, "Ours"), (theirs, "Theirs")):
        each.human.update("exits", title=words)
    edit_against_move(ours, theirs)
    ours.git("commit -am Ours", PULL)
    ours.settle()

    again = run("git", "settle", cwd=ours.root)

    assert again.status == 1 and "conflict  screens/exits.json" in again.stdout
    assert ours.errors() == [("conflict-markers", "screens/exits.json")]


def test_windows_line_ends_and_a_byte_order_mark_stay(clones):
    ours, theirs = clones
    (theirs.root / ".gitattributes").write_text("*.json merge=syllaba\n")
    for file in theirs.root.glob("screens/*.json"):
        file.write_bytes(codecs.BOM_UTF8 + file.read_bytes())
    theirs.commit()
    ours.git("config core.autocrlf true", PULL)
    edit_against_move(ours, theirs)
    ours.git("commit -am Ours", PULL)

    assert (ours.settle()["conflicts"], ours.block("doors")["text"]) == ([], "Shut them.")
    for name in ("exits", "welcome"):
        content = ours.files()[f"screens/{name}.json"]
        assert content.startswith(codecs.BOM_UTF8) and content.count(b"\n") == content.count(b"\r\n")


@pytest.mark.parametrize("way", [("commit -am Ours", PULL), WAYS["autostash"]])
def test_the_next_run_finishes_one_that_was_interrupted(clones, monkeypatch, way):
    ours, theirs = clones
    edit_against_move(ours, theirs)
    ours.git(*way)
    write, written = git_settling.write_bytes, []

    def failing(file, content):
        if file.suffix == ".json" and written:
            raise Rejected("file-system", "The disk is full.", "Make room.")
        written.extend([file] * (file.suffix == ".json"))
        return write(file, content)

    with monkeypatch.context() as patched:
        patched.setattr(git_settling, "write_bytes", failing)
        assert ours.settle()["error"]["code"] == "file-system"

    assert (ours.settle()["conflicts"], ours.block("doors")["text"], ours.errors()) == ([], "Shut them.", [])


def test_settling_joins_no_request_of_an_agents(clones, monkeypatch):
    ours, theirs = clones
    theirs.human.rename("exits", "ways-out")
    theirs.commit()
    agent = ours.author("agent:shell")
    turn = agent.run("mark", request="Add a link")["batch"]
    agent.add("welcome", text("onward", "[Go](screen:exits)"))
    ours.git("commit -am Ours", PULL)
    monkeypatch.setenv("SYLLABA_AUTHOR", "agent:shell")

    assert ours.settle()["relinked"]["batch"] not in (None, turn)


OPTIONS = [{"id": "a", "text": "Yes", "correct": True}, {"id": "b", "text": "No"}]
CHECKS = {
    "text": lambda words: ("welcome", text("check", words), "text"),
    "choice": lambda words: (
        "exits",
        {"id": "check", "type": "choice", "prompt": words, "options": OPTIONS},
        "prompt",
    ),
    "screen": lambda words: ("closing", screen("check", text(words.lower()), title=words), "title"),
}


@pytest.mark.parametrize(
    ("mine", "other", "then"),
    [
        ("choice", "choice", "keeps"),
        ("choice", "text", "keeps"),
        ("screen", "text", "keeps"),
        ("choice", "choice", "renames"),
        ("text", "screen", "renames"),
        ("text", "choice", "removes"),
        ("choice", "text", "removes"),
    ],
)
def test_a_colleagues_element_keeps_its_key_whatever_had_its_id_here(clones, mine, other, then):
    ours, theirs = clones
    for each, kind, words in ((ours, mine, "Ours"), (theirs, other, "Theirs")):
        parent, element, field = CHECKS[kind](words)
        each.human.add(parent, element)
        each.translate("check", field, f"{words} en français")
    theirs.human.run("review_add", id="check", text="Why?")
    if then != "keeps":
        ours.human.rename("check", "own") if then == "renames" else ours.human.remove("check")
    for each in clones:
        each.commit()
    ours.git(PULL)
    ours.history()

    assert ours.settle()["conflicts"] == []
    ours.commit()
    theirs.git("pull --no-rebase ../ours main")
    assert theirs.settle()["relinked"]["batch"] is None
    for each in clones:
        texts = french(each)
        assert texts.pop("check") == "Theirs en français"
        assert list(texts.values()) == ["Ours en français"] * (then != "removes")
        assert (commented(each), each.errors(), found(each, "unwritten-key")) == (["check"], [], [])
    for batch in ours.history():
        ours.human.undo(batch["id"], dry_run=True)


def test_a_colleagues_new_block_is_not_taken_for_the_one_that_it_replaced(clones):
    ours, theirs = clones
    words = theirs.block("doors")["text"]
    theirs.human.add("exits", text("shut", words + " Always."), after="doors")
    theirs.human.remove("doors")
    theirs.translate("shut", "text", "Fermez.")
    theirs.commit()
    ours.git(PULL)
    ours.settle()

    assert (french(ours), ours.files()) == ({"shut": "Fermez."}, theirs.files())


def test_undo_leaves_a_colleagues_element_that_has_the_key_of_one_of_ours(clones):
    ours, theirs = clones
    ours.human.add("exits", {"id": "check", "type": "group", "blocks": [text("inner"), text("other")]})
    batches = [ours.human.move("inner", parent="exits"), ours.human.remove("check")]
    theirs.human.add("welcome", text("check", "Theirs."))
    for each in clones:
        each.commit()
    ours.git(PULL)
    ours.settle()
    before = ours.files()

    for batch in batches:
        assert {each["code"] for each in ours.human.undo(batch)["kept"]} == {"id-taken"}
    assert ours.files() == before


@EITHER_WAY
@pytest.mark.parametrize("looks", [False, True])
@pytest.mark.parametrize(
    ("mine", "other"), [("choice", "choice"), ("screen", "screen"), ("text", "choice"), ("screen", "text")]
)
def test_undo_follows_an_element_that_made_way_for_a_colleagues(clones, mine, other, how, looks):
    ours, theirs = clones
    made = ours.human.add(*CHECKS[mine]("Ours")[:2])
    field = CHECKS[mine]("")[2]
    edited = ours.human.update("check", **{field: "Reworded"})
    theirs.human.add(*CHECKS[other]("Theirs")[:2])
    for each in clones:
        each.commit()
    ours.git(how)
    if looks:
        ours.history()
    assert ours.settle()["conflicts"] == []

    assert [ours.human.undo(batch)["kept"] for batch in (edited, made)] == [[], []]
    assert (ours.files(), found(ours, "unwritten-key")) == (theirs.files(), [])


def test_a_copy_takes_the_key_of_an_original_that_went_while_it_was_marked(clones):
    ours, theirs = clones
    turn = ours.human.update("doors", text="Shut them.")
    theirs.human.rename("exits", "ways-out")
    # So much has changed that git loses track of the file.
    theirs.human.add("ways-out", text("long", "Walk. " * 500))
    for each, words in ((ours, "Ours"), (theirs, "Theirs")):
        each.human.update("steps", text=words)
        each.commit()
    ours.git(PULL)
    ours.history()
    assert ours.settle()["conflicts"] == ["screens/ways-out.json"]
    ours.keep(1)

    assert ours.settle()["relinked"]["keyed"] == []
    assert (ours.human.undo(turn)["kept"], ours.files()) == ([], theirs.files())


def test_what_settling_writes_is_no_direct_edit(clones):
    ours, theirs = clones
    edit_against_move(ours, theirs)
    ours.git("commit -am Ours", PULL)
    ours.history()
    ours.settle()

    assert [each["request"] for each in ours.history()[:2]] == ["git settle", "git merge"]


@pytest.mark.parametrize(("how", "name"), [(PULL, "git merge"), (REBASE, "git rebase")])
def test_a_batch_of_a_merge_and_its_settling_is_named_after_the_merge(clones, how, name):
    ours, theirs = clones
    theirs.human.move("steps", parent="summary")
    edit_against_move(ours, theirs)
    ours.git("commit -am Ours", how)
    ours.settle()

    assert ours.history()[0]["request"] == name


def test_following_a_renamed_picture_is_no_edit_that_keeps_a_block(clones):
    ours, theirs = clones
    (theirs.root / "media").mkdir(exist_ok=True)
    (theirs.root / "media/sign.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    theirs.commit()
    ours.git(PULL)
    turn = ours.human.add("exits", text("signs", "Follow ![the sign](media/sign.svg)."))
    theirs.human.run("edit_media", path="media/sign.svg", to="media/arrow.svg")
    for each in clones:
        each.commit()
    ours.git(PULL)
    ours.settle()
    assert "media/arrow.svg" in ours.block("signs")["text"]

    assert (ours.human.undo(turn)["kept"], ours.files()) == ([], theirs.files())


def test_two_plans_that_were_begun_apart_are_one_with_nothing_to_settle(clones):
    ours, theirs = clones
    for each, field in ((ours, "goal"), (theirs, "audience")):
        each.human.update("plan", **{field: "Staff"})
        each.commit()
    ours.git(PULL)

    assert (ours.settle()["files"], ours.errors()) == ([], [])


def test_an_element_makes_way_again_when_the_merge_is_made_again(clones):
    ours, theirs = clones
    for each, words in ((ours, "Ours"), (theirs, "Theirs")):
        each.human.add(*CHECKS["choice"](words)[:2])
        each.commit()
    results = []
    for _ in range(2):
        ours.git("reset --hard")
        ours.history()
        ours.git(PULL)
        assert ours.settle()["conflicts"] == []
        results.append(ours.files())

    assert (results[1], ours.errors(), found(ours, "unwritten-key")) == (results[0], [], [])
