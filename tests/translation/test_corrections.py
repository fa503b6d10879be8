"""A correction that was made in the course outlives a file that went out before it."""

import re

import openpyxl
import pytest

from tests.translation.test_files import KINDS, edit, export, take
from tests.translation.translators import row, translate, translate_all


def reword(file, old, new):
    if file.suffix != ".xlsx":
        return edit(file, re.escape(old), new)
    book = openpyxl.load_workbook(file)
    for cell in book.active["C"]:
        cell.value = cell.value and cell.value.replace(old, new)
    book.save(file)
    return file


def wording(course, id):
    return row(course.human, id)["text"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_later_correction_is_kept_and_listed_unless_the_file_is_meant_to_win(course, kind):
    translate_all(course.agent)
    file = reword(reword(export(course, kind), "out. é", "out. Deux."), "behind you. é", "Fermez.")
    translate(course.human, "intro", "Relu.")
    translate(course.human, "steps", "Revu.")

    answer = take(course, file)

    assert (answer["imported"], answer["kept"], answer["outdated"]) == (1, ["intro:text"], ["steps:text"])
    assert (wording(course, "intro"), wording(course, "doors")[-7:]) == ("Relu.", "Fermez.")
    assert take(course, file, overwrite=True)["replaced"] == ["intro:text"]
    assert (wording(course, "intro"), wording(course, "steps")) == ("Know two ways out. Deux.", "Revu.")


@pytest.mark.parametrize("is_stale", [False, True])
@pytest.mark.parametrize(("old", "new"), [(r' extradata="[^"]*"', ""), ("out. é", "out.\n   é")])
def test_a_correction_outlives_a_tool_that_drops_the_checks_or_wraps_the_lines(course, old, new, is_stale):
    translate_all(course.agent)
    file = export(course)
    file.write_text(re.sub(old, new, file.read_text("utf-8")), "utf-8")
    translate(course.human, "intro", "Relu.")
    if is_stale:
        course.human.update("intro", text="Know three ways out.")
    answer = take(course, file)
    assert (answer["change"], answer["kept"], wording(course, "intro")) == (None, ["intro:text"], "Relu.")


def test_a_file_without_checks_brings_what_is_missing_or_stale(course):
    translate(course.human, "intro", "Relu.")
    course.human.update("intro", text="Know three ways out.")
    (file := course.root / "fr.csv").write_text(
        f"Id,Source,Translation (fr)\nintro:text,Know three ways out.,Trois.\n"
        f"doors:text,{row(course.human, 'doors')['source']},Fermez.\n"
    )
    assert take(course, file)["imported"] == 2


def test_a_copy_of_the_source_that_awaits_work_replaces_no_translation(course):
    translate(course.human, "intro", "Relu.")
    assert (
        take(course, edit(export(course), 'translated">Relu.', 'new">Know two ways out.'))["change"] is None
    )
