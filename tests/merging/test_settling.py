"""What spans files, and so is beyond git's merge driver."""

import json
import random
import re
import subprocess

import pytest

from syllaba import Rejected
from syllaba.merging.courses import settle
from syllaba.merging.files import merge_file
from syllaba_cli.connecting.git_setup import put_attributes, put_driver
from tests.builders import screen, text
from tests.merging.test_clones import cloned, commented, found, french, translate
from tests.merging.test_merge import blocks_in, dump, edited, group, outline
from tests.teaching.commands import answer, run

HUNK = re.compile(rb"<{7} ours\n(.*?)={7}\n(.*?)>{7} theirs\n", re.DOTALL)


def keeping(side, content):
    return HUNK.sub(lambda hunk: hunk[1 + side], content)


def tree(**screens):
    files = {f"screens/{id}.json": dump({"id": id, "blocks": blocks}) for id, blocks in screens.items()}
    return files | {"course.json": dump(outline(s=" ".join(screens)))}


def as_git_leaves(base, ours, theirs):
    def merged(path, was, one, other):
        if was in (one, other) or one == other:
            return other if one == was else one
        return merge_file(path, was or b"", one, other).content if one and other else one or other

    return {path: merged(path, *(each.get(path) for each in (base, ours, theirs))) for path in ours | theirs}


def settled(base, ours, theirs):
    """The course; after a conflict, the course with our side of it and the course with theirs."""
    left = as_git_leaves(base, ours, theirs)
    files = left | settle(base, ours, theirs, 0, left.get).files
    sides = [{p: kept for p, c in files.items() if (kept := keeping(side, c or b""))} for side in (0, 1)]
    return sides[0] if sides[0] == sides[1] else tuple(sides)


A, B, EDITED = text("a", "One."), text("b", "Two."), text("a", "Three.")
BASE, MOVED = tree(x=[A, B], y=[], z=[]), tree(x=[B], y=[A], z=[])


@pytest.mark.parametrize(
    ("other", "with_the_move"),
    [
        pytest.param(tree(x=[B], y=[], z=[]), MOVED, id="removed"),
        pytest.param(tree(x=[B], y=[], z=[A]), MOVED, id="moved elsewhere"),
        pytest.param(tree(y=[], z=[]), tree(y=[A], z=[]), id="removed with its screen"),
        pytest.param(tree(x=[A, B], z=[]), MOVED, id="its new screen removed"),
    ],
)
def test_a_move_to_another_screen_that_collides_is_marked_with_each_side_whole(other, with_the_move):
    assert settled(BASE, MOVED, other) == (with_the_move, other)
    assert settled(BASE, other, MOVED) == (other, with_the_move)


def test_an_edit_follows_a_block_to_another_screen():
    assert settled(BASE, MOVED, tree(x=[EDITED, B], y=[], z=[])) == tree(x=[B], y=[EDITED], z=[])


def test_a_file_that_was_edited_since_the_merge_stops_every_write():
    theirs = tree(x=[B], y=[], z=[])
    left = as_git_leaves(BASE, MOVED, theirs) | {"screens/y.json": tree(y=[EDITED])["screens/y.json"]}

    with pytest.raises(
        Rejected, match=r"moved 'a', and the other removed it. screens/y.json has been edited"
    ):
        settle(BASE, MOVED, theirs, 0, left.get)


def test_two_additions_that_share_only_a_key_stay_two():
    ours = tree(x=[B], y=[A, text("mine", "Mine.") | {"key": "new"}], z=[])
    theirs = tree(x=[EDITED, B], y=[], z=[text("new", "Theirs.")])

    merged = settled(BASE, ours, theirs)

    assert b"Mine." in merged["screens/y.json"] and merged["screens/z.json"] == theirs["screens/z.json"]


def test_translations_follow_the_one_of_two_additions_that_gets_another_id():
    def with_french(files, words):
        return files | {"translations/fr/screens/y.json": dump({"entries": {"new:text": {"text": words}}})}

    ours = with_french(tree(x=[A, B], y=[text("new", "Mine.")], z=[]), "Le mien.")
    theirs = with_french(tree(x=[A, B], y=[], z=[text("new")]), "Le tien.")

    merged = {path: json.loads(content) for path, content in settled(BASE, ours, theirs).items()}

    assert merged["translations/fr/screens/y.json"]["entries"] == {
        f"{merged['screens/y.json']['blocks'][0]['key']}:text": {"text": "Le mien."},
        "new:text": {"text": "Le tien."},
    }


def test_an_edit_since_the_merge_stays_on_both_sides_of_a_conflict():
    theirs, later = tree(x=[B], y=[], z=[]), text("later")
    left = as_git_leaves(BASE, MOVED, theirs) | {"screens/y.json": tree(y=[A, later])["screens/y.json"]}

    marked = settle(BASE, MOVED, theirs, 0, left.get).files["screens/y.json"]

    assert [json.loads(keeping(side, marked))["blocks"] for side in (0, 1)] == [[A, later], [later]]


def test_no_merge_across_screens_loses_an_edit_or_doubles_or_revives_a_block():
    words = [text(id, id * 9) for id in "abcde"]
    base, clean = {"blocks": [group("x", *words[:2]), group("y", words[2], group("g", *words[3:]))]}, 0

    def as_tree(holder):
        return tree(**{each["id"]: each["blocks"] for each in holder["blocks"]})

    def ids(files):
        return [each["id"] for content in files.values() for each in blocks_in(json.loads(content))]

    def side(name, chance):
        while True:
            result, written = edited(base, name, chance)
            if [(e["id"], "title" in e) for e in result["blocks"]] == [("x", False), ("y", False)]:
                return as_tree(result), written

    for seed in (*range(150), 840, 2095):
        chance = random.Random(seed)
        (ours, mine), (theirs, yours) = side("o", chance), side("t", chance)
        merged = settled(as_tree(base), ours, theirs)
        clean += (is_clean := isinstance(merged, dict))
        for files, wanted in (
            [(merged, mine | yours)] if is_clean else zip(merged, (mine, yours), strict=True)
        ):
            assert len(ids(files)) == len(set(ids(files))), seed
            assert all(each.encode() in b"".join(files.values()) for each in wanted), seed
        if is_clean:
            was, one, other, now = (set(ids(each)) for each in (as_tree(base), ours, theirs, merged))
            assert now == (one | other) - (was - (one & other)), seed
    assert clean > 50


def test_a_renamed_screen_keeps_its_key_while_and_after_its_earlier_self_is_left_beside_it(course):
    translate(course, exits="Sorties")
    with cloned(course) as clone:
        clone.human.rename("exits", "ways-out")
        for path, content in clone.files().items():
            (course.root / path).write_bytes(content)

    course.human.run("relink")
    (course.root / "screens/exits.json").unlink()
    course.human.run("relink")

    assert json.loads((course.root / "screens/ways-out.json").read_bytes())["key"] == "exits"
    assert (french(course), found(course, "unwritten-key")) == ({"ways-out": "Sorties"}, [])


class Branches:
    """A course that is one folder of its repository."""

    def __init__(self, course, monkeypatch):
        self.course = course
        monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(course.root.parent / "absent"))
        monkeypatch.setenv("GIT_EDITOR", "true")
        self.git("init -b main ..", "config user.name Author", "config user.email a@example.org")
        put_driver(course.root)
        put_attributes(course.root)
        self.git("add -A .", "commit -m Start", "branch theirs")

    def git(self, *commands, check=True):
        for each in commands:
            subprocess.run(["git", *each.split()], cwd=self.course.root, check=check, capture_output=True)

    def meet(self, how, ours, theirs):
        for branch, work in (("theirs", theirs), ("main", ours)):
            self.git(f"checkout {branch}")
            work(self.course.human)
            self.git("add -A .", "commit -m Work")
        return self.pull(how)

    def pull(self, how):
        self.git(f"pull {how} . theirs", check=False)
        self.course.history()  # as a server that watches the folder would
        return answer("git", "settle", cwd=self.course.root)


@pytest.fixture
def branches(course, monkeypatch):
    return Branches(course, monkeypatch)


def move_doors(author):
    author.move("doors", parent="welcome")


EITHER_WAY = pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])


@pytest.mark.slow
@EITHER_WAY
def test_a_block_that_was_moved_and_removed_is_marked_once(course, branches, how):
    done = branches.meet(how, move_doors, lambda author: author.remove("doors"))

    assert done["conflicts"] == ["screens/welcome.json"] and "'doors'" in done["notes"][0]
    assert len(found(course, "conflict-markers")) == 1
    file = course.root / "screens/welcome.json"
    file.write_bytes(keeping(int(how == "--rebase"), file.read_bytes()))
    assert run("git", "settle", cwd=course.root).stdout == "Nothing is left to settle.\n"
    assert (course.parent_of("doors"), course.errors()) == ("welcome", [])


@pytest.mark.slow
@EITHER_WAY
def test_a_stopped_merge_gets_the_edit_of_a_block_that_was_moved(course, branches, how):
    done = branches.meet(how, lambda author: author.update("doors", text="Shut them."), move_doors)
    branches.git("add -A .", "rebase --continue" if how == "--rebase" else "commit --no-edit")

    assert (done["conflicts"], answer("git", "settle", cwd=course.root)["files"]) == ([], [])
    assert (course.parent_of("doors"), course.block("doors")["text"]) == ("welcome", "Shut them.")
    assert course.errors() == []


@pytest.mark.slow
def test_two_screens_that_were_given_one_id_both_stay_with_their_links(course, branches):
    def adding(name, section):
        def work(author):
            author.add(section, screen("more", text(f"{name}-words"), title=name))
            author.add("welcome", text(f"{name}-link", "[More](screen:more)"))

        return work

    done = branches.meet("--no-rebase", adding("ours", "basics"), adding("theirs", "closing"))

    homes = {name: course.parent_of(f"{name}-words") for name in ("ours", "theirs")}
    assert (done["conflicts"], course.errors()) == ([], [])
    assert homes["ours"] != homes["theirs"] and homes["theirs"] == "more"
    assert all(course.block(f"{name}-link")["text"] == f"[More](screen:{id})" for name, id in homes.items())


@pytest.mark.slow
@EITHER_WAY
def test_a_colleagues_block_keeps_its_comment_beside_one_with_the_same_id(course, branches, how):
    def theirs(author):
        author.add("exits", text("tip", "Theirs."))
        author.run("review_add", id="tip", text="Why?")

    branches.git("checkout theirs")
    with cloned(course) as clone:
        theirs(clone.human)
        files = clone.files()
    for path, content in files.items():
        (course.root / path).parent.mkdir(parents=True, exist_ok=True)
        (course.root / path).write_bytes(content)
    branches.git("add -A .", "commit -m Theirs", "checkout main")
    course.human.add("welcome", text("tip", "Ours."))
    branches.git("add -A .", "commit -m Ours")
    branches.pull(how)

    assert (commented(course), course.block("tip"), course.errors()) == (["tip"], text("tip", "Theirs."), [])


@pytest.mark.slow
def test_an_edit_follows_a_screen_that_git_lost_track_of(course, branches):
    def rework(author):
        author.rename("exits", "ways-out")
        author.add("ways-out", text("long", "Many more words. " * 200))

    branches.meet("--no-rebase", lambda author: author.update("doors", text="Shut them."), rework)

    assert (course.parent_of("doors"), course.block("doors")["text"]) == ("ways-out", "Shut them.")
    assert (course.errors(), found(course, "unwritten-key"), found(course, "unlisted-screen")) == ([], [], [])


@pytest.mark.slow
@EITHER_WAY
def test_a_new_link_follows_the_screen_that_a_colleague_renamed(course, branches, how):
    done = branches.meet(
        how,
        lambda author: author.add("welcome", text("onward", "[Go](screen:exits)")),
        lambda author: author.rename("exits", "ways-out"),
    )

    assert (course.block("onward")["text"], course.errors()) == ("[Go](screen:ways-out)", [])
    assert done["conflicts"] == []
