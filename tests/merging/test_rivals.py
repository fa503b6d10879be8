"""Two clones that give one id to different options, and ids that a conflict hides."""

import json

import pytest

from tests.builders import text
from tests.merging import test_pulls
from tests.merging.test_clones import found, french
from tests.merging.test_merge import choice
from tests.merging.test_pulls import EITHER_WAY, REBASE
from tests.merging.test_settling import settled, tree

clones = test_pulls.clones


def parts_of(files, slot):
    return json.loads(files["screens/x.json"])["blocks"][0][slot]


def test_an_option_that_both_added_alike_stays_one():
    base, both = tree(x=[choice("a", options="ab")]), tree(x=[choice("a")])

    assert settled(base, both, both) == both


def test_equal_items_in_two_different_categories_of_one_id_stay_in_each():
    def sorting(*titles):
        added = [{"id": "new", "title": each, "items": [{"id": "oil", "text": "Oil"}]} for each in titles]
        return tree(x=[{"id": "q", "type": "sorting", "categories": added}])

    merged = parts_of(settled(sorting(), sorting("Ours"), sorting("Theirs")), "categories")

    assert {each["title"]: len(each["items"]) for each in merged} == {"Ours": 1, "Theirs": 1}
    assert len({item["id"] for each in merged for item in each["items"]}) == 2


@pytest.mark.slow
@EITHER_WAY
@pytest.mark.parametrize(("looks", "renames"), [(False, False), (True, False), (True, True)])
def test_two_options_of_one_id_stay_with_their_translations_and_undo(clones, how, looks, renames):
    ours, theirs = clones
    for each, words in ((theirs, "Theirs"), (ours, "Ours")):
        added = each.human.add("q1", {"id": "new", "type": "option", "text": words})
        each.translate("q1/new", "text", f"{words} en français")
    if renames:
        ours.human.rename("q1/new", "own")
    for each in clones:
        each.commit()
    ours.git(how)
    if looks:
        ours.history()

    assert ours.settle()["conflicts"] == []
    texts = french(ours)
    assert texts.pop("q1/new") == "Theirs en français"
    assert list(texts.values()) == ["Ours en français"]
    assert (ours.errors(), found(ours, "unwritten-key")) == ([], [])
    assert ours.human.undo(added)["kept"] == []
    assert ours.block("q1") == theirs.block("q1")


@pytest.mark.slow
def test_a_rename_that_a_rebase_has_yet_to_bring_is_not_followed(clones):
    ours, theirs = clones
    for each, words in ((ours, "Ours"), (theirs, "Theirs")):
        each.human.update("q1", prompt=words)
        if each is theirs:
            each.human.add("plan", {"id": "aim", "type": "objective", "text": "Act.", "questions": ["q1"]})
        each.commit()
    ours.human.rename("q1", "first")
    ours.commit()
    ours.git(REBASE)

    assert ours.settle()["relinked"]["followed"] == []
    assert ours.files()["plan.json"] == theirs.files()["plan.json"]


def test_a_reference_to_an_id_in_an_unreadable_file_is_not_taken_for_an_earlier_one(course):
    course.human.rename("exits", "ways-out")
    (course.root / "screens/exits.json").write_text('{"id": "exits", ')
    with course.editing("welcome") as data:
        data["blocks"].append(text("link", "See [exits](screen:exits)."))

    assert course.human.run("relink")["followed"] == []
