"""Files that go to a translator, as they come back."""

import csv
import io
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from lxml import etree

from syllaba import Rejected
from syllaba.translation.xliff_reading import read_xliff
from tests.builders import syllaba, text
from tests.translation.translators import RICH, add_rich, refused, row, rows, states, translate, translate_all

KINDS = {"1.2": "fr.xlf", "2.0": "fr.xlf", "csv": "fr.csv", "xlsx": "fr.xlsx"}
PAIR = "A **bold** word: {var:name} {var:name}"
WORDED = "Un mot **gras** : {var:name} {var:name}"


def export(course, kind="1.2", **options):
    version = {"xliff": kind} if "." in kind else {}
    arguments = {"language": "fr", "out": f"dist/{KINDS[kind]}", "overwrite": True} | version | options
    return course.root / course.human.run("translate_export", **arguments)["out"]


def take(course, file, **options):
    return course.human.run("translate_import", path=str(file), **options)


def edit(file, old, new):
    content, found = re.subn(old, new, file.read_text("utf-8"), count=1, flags=re.DOTALL)
    assert found
    file.write_text(content, "utf-8")
    return file


def wordings(course):
    return {(each["id"], each["field"]): each.get("text") for each in rows(course.human)}


def table(file):
    return list(csv.reader(io.StringIO(file.read_bytes().decode("utf-8-sig"))))


def save(file, lines, **dialect):
    with file.open("w", encoding="utf-8", newline="") as opened:
        csv.writer(opened, **dialect).writerows(lines)
    return file


@pytest.fixture
def rich(course):
    add_rich(course)
    course.human.add("exits", text("pair", PAIR))
    course.human.add("exits", text("formula", "=SUM(A1) & <3"))
    course.human.add(
        "exits", {"type": "fill_blanks", "id": "gap", "prompt": "+1", "text": "Stay [[low|down]]."}
    )
    return course


@pytest.mark.parametrize("kind", KINDS)
def test_what_goes_out_comes_back_unchanged(rich, kind):
    turn = translate_all(rich.agent)
    expected, file = wordings(rich), export(rich, kind)
    assert take(rich, file)["change"] is None
    rich.human.undo(turn)
    assert take(rich, file)["imported"] == len(expected)
    assert wordings(rich) == expected


@pytest.mark.parametrize("kind", ["1.2", "2.0", "csv"])
def test_a_file_whose_source_has_since_changed_imports_as_stale(rich, kind):
    turn = translate_all(rich.agent)
    file = export(rich, kind)
    rich.human.undo(turn)
    change = rich.human.update("rich", text=RICH.replace("`Esc`", "*Enter*"))
    rich.human.rename("exits", "ways")
    rich.human.remove("doors")
    answer = take(rich, file)
    assert (answer["stale"], answer["gone"]) == (["rich:text"], ["doors:text"])
    assert states(rich.human, "stale", "missing") == [("rich", "text")]
    rich.human.undo(change)
    assert states(rich.human, "stale", "missing") == []


def test_a_returned_file_replaces_no_newer_work(course):
    translate_all(course.agent)
    file = edit(export(course), "behind you. é", "Fermez.")
    translate(course.human, "intro", "Relu.")
    course.human.update("doors", text="Lock no door.")
    translate(course.human, "doors", "Ne verrouillez rien.")
    answer = take(course, file)
    assert (answer["change"], answer["outdated"]) == (None, ["intro:text", "doors:text"])


@pytest.mark.parametrize(("kind", "pending"), [("1.2", "needs-review-translation"), ("2.0", "initial")])
def test_a_stale_text_is_current_only_once_the_translator_has_confirmed_it(course, kind, pending):
    translate_all(course.agent)
    course.human.update("intro", text="Know two ways out!")
    file = export(course, kind, todo=True)
    assert "It was: Know two ways out." in file.read_text("utf-8")
    assert take(course, file)["untranslated"] == 1
    take(course, edit(file, pending, "translated"))
    assert states(course.human, "stale") == []


@pytest.mark.parametrize("kind", ["1.2", "2.0"])
def test_an_old_translation_that_nobody_confirmed_never_becomes_current(course, kind):
    turn = translate_all(course.agent)
    course.human.update("intro", text="Know three ways out.")
    file = export(course, kind, todo=True)
    as_exported = file.read_bytes()
    assert take(course, edit(file, ' state="[^>]*', ""))["untranslated"] == 1
    assert states(course.human, "stale") == [("intro", "text")]
    course.human.undo(turn)
    file.write_bytes(as_exported)
    assert take(course, file)["untranslated"] == 1
    assert states(course.human, "current") == []


@pytest.mark.parametrize(
    ("state", "imported"), [("", 0), (' state="initial"', 0), (' state="translated"', 1)]
)
def test_in_xliff_2_a_copy_of_the_source_is_a_translation_only_once_confirmed(course, state, imported):
    copied = rf"<segment{state}>\1<target>Know two ways out.</target>"
    file = edit(export(course, "2.0"), r"<segment>(\s*<source>Know two ways out.</source>)", copied)
    assert take(course, file)["imported"] == imported


def test_an_import_names_the_corrections_that_it_replaces_and_counts_only_what_it_changes(course):
    translate_all(course.agent)
    file = edit(edit(export(course), "out. é", "Deux."), "behind you. é", "Fermez.")
    translate(course.human, "intro", "Relu.")
    course.human.update("steps", text="Run.")
    answer = take(course, file, overwrite=True)
    assert (answer["imported"], answer["replaced"], answer["stale"]) == (2, ["intro:text"], ["steps:text"])


BOLD_1, BOLD_2 = '<bpt id="1"/>gras<ept id="1"/>', '<pc id="1">gras</pc>'
TWO = '<ph id="2"/> <ph id="3"/>'


@pytest.mark.parametrize(
    "unit",
    [
        '<source>A <g id="1">bold</g> word: <x id="2"/> <x id="3"/></source>'
        '<target>Un mot <g id="1">gras</g> : <x id="2"/> <x id="3"/></target>',
        '<source>A <bpt id="7">**</bpt>bold<ept id="7">**</ept> word: <ph id="1">{var:name}</ph> '
        '<ph id="8">{var:name}</ph></source>'
        '<target>Un mot <bpt id="7"/>gras<ept id="7"/> : <ph id="1"/> <ph id="8"/></target>',
        f'SOURCE<seg-source><mrk mtype="seg" mid="1">A</mrk> <mrk mtype="seg" mid="2">b</mrk></seg-source>'
        "<target>"
        f'<mrk mtype="seg" mid="1">Un <mrk mtype="term">mot</mrk> {BOLD_1}</mrk> '
        f'<mrk mtype="seg" mid="2">: {TWO}</mrk></target>'
        "<alt-trans><target>Non</target></alt-trans>",
        f'SOURCE<target><g id="tool">Un <![CDATA[mot]]></g><!-- ? -->'
        f'<mrk mtype="x-sdl-deleted">if</mrk> {BOLD_1} : {TWO}</target>',
        f'SOURCE<target>Un mot<bpt id="1">¤</bpt> gras <ept id="1">¤</ept>: {TWO}</target>',
        f"SOURCE<target>{WORDED}</target>",
    ],
    ids=["g and x", "other ids", "segmented", "annotated", "spaces inside", "flattened"],
)
def test_xliff_1_comes_back_as_tools_write_it(rich, unit):
    file = edit(export(rich, within="pair"), "<source>.*</source>", unit.replace("SOURCE", r"\g<0>"))
    take(rich, file)
    assert (row(rich.human, "pair")["text"], row(rich.human, "pair")["state"]) == (WORDED, "current")


def test_xliff_2_comes_back_segmented_reordered_and_annotated(rich):
    parts = (
        '<segment><source>A <sc id="1" dataRef="d1"/>bold<ec startRef="1" dataRef="d1"/> word:</source>'
        f'<target order="3">{TWO}</target></segment><ignorable><source> </source></ignorable>'
        '<segment><source><ph id="2" dataRef="d2"/> <ph id="3" dataRef="d2"/></source><target order="1">'
        f'<mrk id="m" type="term">Un</mrk><cp hex="20"/><sm id="s"/>mot<em startRef="s"/> '
        f"{BOLD_2} :</target></segment>"
    )
    take(rich, edit(export(rich, "2.0", within="pair"), "<segment>.*</segment>", parts))
    assert (row(rich.human, "pair")["text"], row(rich.human, "pair")["state"]) == (WORDED, "current")


RECAP_STATE = r'(id="recap:text".*?<target )state="translated"'


def test_a_fuzzy_match_that_the_translator_has_confirmed_is_taken(course):
    turn = translate_all(course.agent)
    file = edit(export(course), RECAP_STATE, r'\g<0> state-qualifier="fuzzy-match"')
    course.human.undo(turn)
    assert take(course, file)["imported"] == 15


def test_xliff_2_protects_only_the_codes_that_a_stale_translation_must_keep(course):
    course.human.update("intro", text="Press `A` or **run**.")
    translate(course.human, "intro", "Tapez `A` ou **courez**.")
    course.human.update("intro", text="Press `B` or **run**.")
    codes = etree.parse(export(course, "2.0", within="intro")).iter("{*}ph", "{*}pc")
    assert [each.get("canDelete") for each in codes] == [None, "no", None, "no"]


def test_an_indented_file_whose_source_has_changed_keeps_its_old_source(course):
    file = export(course, within="intro")
    edit(file, "<source>(.*)</source>", r"<source>\n     \1\n </source><target>\n     Deux.\n </target>")
    change = course.human.update("intro", text="Know three ways out.")
    take(course, file)
    course.human.undo(change)
    assert (row(course.human, "intro")["text"], row(course.human, "intro")["state"]) == ("Deux.", "current")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (r"(<target[^>]*>Read about )<bpt.*?</ept>", r"\1", "the link screen:exits"),
        ('id="recap:text"', 'id="recpa:text"', "No text of the course has this id"),
        (
            "again. é",
            'again.<mrk mtype="seg" mid="1">Un</mrk><mrk mtype="seg" mid="2"/>',
            "Only some of its segments",
        ),
        (RECAP_STATE, r'\1state="needs-review-translation" state-qualifier="fuzzy-match"', "a fuzzy match"),
        (RECAP_STATE, r'\1state-qualifier="rejected-inaccurate"', "rejected by a reviewer"),
    ],
)
def test_one_bad_unit_is_named_and_never_silently_skipped(course, old, new, cause):
    turn = translate_all(course.agent)
    file = edit(export(course), old, new)
    course.human.undo(turn)
    assert re.search(
        rf"rec..:text \(line \d+\): .*{cause}", refused("invalid-translation", take, course, file).message
    )
    assert not (course.root / "translations/fr/course.json").exists()
    assert take(course, file, skip_bad=True, dry_run=True)["change"] is None
    answer = take(course, file, skip_bad=True)
    assert (answer["imported"], len(answer["problems"])) == (14, 1)


@pytest.mark.parametrize("kind", ["1.2", "csv"])
def test_the_wrong_course_is_noticed_and_a_new_title_is_not_taken_for_one(course, kind):
    translate_all(course.agent)
    file = export(course, kind)
    course.human.update("course", title="Fire drills")
    take(course, file)
    for each in rows(course.human):
        course.human.update(each["id"], **{each["field"]: "Other words"})
    refused("wrong-course", take, course, file)


def test_a_file_that_is_reused_for_another_language_brings_only_what_was_translated(course):
    translate_all(course.agent)
    file = edit(edit(export(course), 'target-language="fr"', 'target-language="de"'), "out. é", "raus.")
    assert take(course, file)["untranslated"] == 14
    assert states(course.human, "current", language="de") == [("intro", "text")]


def test_the_wrong_language_is_noticed(course):
    file = edit(export(course, within="intro"), "</source>", "</source><target>Deux.</target>")
    refused("wrong-language", take, course, file, language="de")
    refused("wrong-language", take, course, edit(file, 'target-language="fr"', 'target-language="fr-FR"'))
    assert take(course, file, language="fr")["language"] == "fr"
    assert take(course, edit(file, '"fr-FR"', '"DE"'))["language"] == "de"
    refused("bad-language", take, course, edit(file, '"DE"', '"en"'))


@pytest.mark.parametrize("delimiter", [";", "\t", ","])
def test_a_csv_with_another_delimiter_and_an_extra_column_is_read(course, delimiter):
    file = export(course, "csv")
    header, *lines = table(file)
    lines = [["ok", *line[:2], f"{line[1]}; é, è", *line[3:]] for line in lines]
    answer = take(
        course,
        save(file, [["French"], [], ["Reviewer", *map(str.upper, header)], *lines, []], delimiter=delimiter),
    )
    assert (answer["imported"], answer["notes"]) == (15, ["Not read: the column 'Reviewer'."])
    assert row(course.human, "intro")["text"] == "Know two ways out.; é, è"


def test_a_row_that_an_unquoted_comma_has_cut_is_named(course):
    file = export(course, "csv", within="intro")
    file.write_text("Id,Source,Translation\nintro:text,Know two ways out.,Deux sorties, au moins.\n")
    assert (
        "row 2): It has more cells"
        in refused("invalid-translation", take, course, file, language="fr").message
    )


def test_a_cell_that_begins_like_a_formula_stays_text(rich):
    import openpyxl

    assert {"'=SUM(A1) & <3", "'+1"} <= {line[1] for line in table(export(rich, "csv"))}
    cells = [cell for line in openpyxl.load_workbook(export(rich, "xlsx")).active for cell in line]
    assert {cell.data_type for cell in cells if cell.value == "=SUM(A1) & <3"} == {"s"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("<xliff><file>", "not well-formed"),
        ("<html/>", "not XLIFF"),
        ('<!DOCTYPE xliff [<!ENTITY a SYSTEM "secret.txt">]><xliff>&a;</xliff>', "uses the entity &a;"),
    ],
)
def test_a_file_that_is_no_xliff_gets_its_cause(course, tmp_path, content, cause):
    (tmp_path / "secret.txt").write_text("secret")
    (file := tmp_path / "fr.xlf").write_text(content)
    with pytest.raises(Rejected, match=cause):
        take(course, file)


def test_an_export_replaces_no_file_that_a_translator_has_changed(course):
    file = edit(export(course), "</source>", "</source><target>Titre</target>")
    with pytest.raises(Rejected):
        export(course, overwrite=False)
    assert "Titre" in file.read_text("utf-8")


@pytest.fixture
def mixed(rich):
    """A course with a text in each state."""
    translate_all(rich.agent)
    rich.human.run("translate_approve", within="welcome")
    rich.human.update("recap", text="Read *all*\x0b of it.")
    rich.human.update("q1", hints=["<kbd>New</kbd> ~~old~~ ![a](media/exits.svg)"])
    return rich


@pytest.mark.parametrize(("version", "name"), [("1.2", "1.2-transitional"), ("2.0", "2.0")])
def test_an_export_is_valid_by_the_standards_schema(mixed, samples, version, name):
    folder = (samples.parent / "schemas/xliff").as_uri()
    wrapper = f"""<schema xmlns="http://www.w3.org/2001/XMLSchema">
        <import namespace="http://www.w3.org/XML/1998/namespace" schemaLocation="{folder}/xml.xsd"/>
        <import namespace="urn:oasis:names:tc:xliff:document:{version}"
            schemaLocation="{folder}/xliff-core-{name}.xsd"/>
        </schema>"""
    etree.XMLSchema(etree.fromstring(wrapper)).assertValid(etree.parse(export(mixed, version)))


def test_the_standards_own_valid_files_are_read(course, samples):
    files = sorted((samples.parent / "schemas/xliff-valid").glob("*.xlf"))
    assert len(files) > 20
    for file in files:
        assert len(read_xliff(file).units) == len(re.findall(r"<unit\b", file.read_text("utf-8")))
        with pytest.raises(Rejected):
            take(course, file)


_THROUGH_THE_TOOLKIT = """
import sys
from translate.storage import xliff, xliff2
store = (xliff.xlifffile if sys.argv[2] == "1.2" else xliff2.Xliff2File).parsefile(sys.argv[1])
for unit in store.units:
    if unit.source == "Know two ways out.":
        unit.target = "Deux sorties."
store.savefile(sys.argv[1])
"""


@pytest.fixture
def toolkit():
    if not (folder := os.environ.get("SYLLABA_TEST_TOOLKIT")):
        pytest.skip("SYLLABA_TEST_TOOLKIT does not name the programs of translate-toolkit")
    return lambda name, *words: subprocess.run([Path(folder, name), *words], check=True, capture_output=True)


@pytest.mark.outside_checker
@pytest.mark.parametrize("version", ["1.2", "2.0"])
def test_an_export_survives_translate_toolkit(rich, toolkit, version):
    turn = translate_all(rich.agent)
    expected, file = wordings(rich), export(rich, version)
    rich.human.undo(turn)
    toolkit("python", "-c", _THROUGH_THE_TOOLKIT, file, version)
    take(rich, file)
    assert wordings(rich) == expected | {("intro", "text"): "Deux sorties."}


@pytest.mark.outside_checker
def test_what_translate_toolkit_rewrites_is_imported(rich, toolkit):
    file = export(rich)
    toolkit("podebug", "--rewrite=xxx", "--progress=none", file, done := file.with_name("done.xlf"))
    take(rich, done)
    assert states(rich.human, "missing", "stale") == []
    assert row(rich.human, "pair")["text"] == f"xxx{PAIR}xxx"


@pytest.mark.slow
def test_the_commands_export_and_import_from_any_folder(course, tmp_path):
    def run(*words):
        return syllaba("-C", course.root, "translate", *words, cwd=tmp_path, author="agent:shell")

    assert "15 to translate" in run("export", "--language", "fr", "--out", "fr.xliff").stdout
    edit(tmp_path / "fr.xliff", "</source>", "</source><target>Sécurité incendie</target>")
    assert run("import", "fr.xliff").stdout.startswith("Saved 1 text in fr, 14 not translated.")
    assert run("import", "none.xlf").returncode == 1


@pytest.mark.slow
def test_the_manuals_examples_run(folder):
    page = (Path(__file__).parents[2] / "docs/translation.md").read_text("utf-8")
    lines = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).splitlines()
    assert len(lines) > 5
    for line in lines:
        done = syllaba(*shlex.split(line, comments=True)[1:], cwd=folder)
        assert done.returncode == 0, (line, done.stderr)
