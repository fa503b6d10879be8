"""Everyday downloads are published, and validation says beforehand which are not."""

import gzip
import io
import tarfile

import openpyxl
import pytest
from openpyxl.worksheet.table import Table

from syllaba import Rejected
from syllaba.journal.lock import Lock
from syllaba.media.documents.stripper import Stripper
from tests.builders import Workshop
from tests.journal.faults import bound_by_permissions
from tests.media.made import PLACE, exif, picture, put
from tests.media.test_documents import SECRET, publish, unzipped, zipped
from tests.media.test_remarks import deck, saved

__all__ = ["publish"]

DATA = b"floor,exits\n1,2\n"


def tarred(files, compression=""):
    with tarfile.open(None, f"w:{compression}", out := io.BytesIO()) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode, entry.uname, entry.pax_headers = (
                len(content),
                0o755,
                SECRET,
                {"a": SECRET},
            )
            archive.addfile(entry, io.BytesIO(content))
    return out.getvalue()


@pytest.mark.parametrize(
    ("name", "how"), [("a.tar", ""), ("a.tar.gz", "gz"), ("a.tbz", "bz2"), ("a.txz", "xz")]
)
def test_a_tar_archive_keeps_its_files_and_loses_their_owners_and_metadata(publish, name, how):
    content = tarred({"é/a.csv": DATA, "a.png": picture(exif=exif()), "._a.png": SECRET.encode()}, how)

    made = unzipped(publish(zipped({name: content}), "a.zip"))[name]

    with tarfile.open(None, f"r:{how}", io.BytesIO(made)) as archive:
        assert [(each.name, each.mode) for each in archive] == [("é/a.csv", 0o755), ("a.png", 0o755)]
        assert archive.extractfile("é/a.csv").read() == DATA
        archive.fileobj.seek(0)
        assert SECRET.encode() not in (whole := archive.fileobj.read()) and PLACE not in whole


def test_a_compressed_file_is_judged_by_what_it_holds(publish):
    assert publish(data := gzip.compress(DATA), "a.csv.gz") == data
    made = gzip.decompress(publish(gzip.compress(picture(exif=exif())), "a.png.gz"))
    assert made.startswith(b"\x89PNG") and PLACE not in made


@pytest.mark.parametrize("damage", [lambda tar: tar[:1540], lambda tar: tar[:2048] + b"?" + tar[2049:]])
def test_a_damaged_tar_archive_is_not_published_in_part(publish, damage):
    with pytest.raises(Rejected, match="is damaged"):
        publish(damage(tarred({"a.csv": DATA, "b.csv": DATA})), "a.tar")


@pytest.mark.parametrize("formula", ["=SUM(Rates[Rate])", "=VLOOKUP(1,Rates,1)"])
def test_a_hidden_sheet_stays_if_a_formula_draws_on_its_table(publish, formula):
    book = openpyxl.Workbook()
    book.active["A1"], sheet = formula, book.create_sheet("Lookup")
    sheet["A1"], sheet["A2"], sheet.sheet_state = "Rate", 1, "hidden"
    sheet.add_table(Table(displayName="Rates", ref="A1:A2"))
    assert openpyxl.load_workbook(io.BytesIO(publish(saved(book), "a.xlsx"))).sheetnames[1] == "Lookup"
    book.active["A1"] = "Rates"
    with pytest.raises(Rejected, match="hidden sheet"):
        publish(saved(book), "a.xlsx")


def test_validation_names_a_download_that_would_stop_a_build_with_a_step_that_works(course):
    (slides := deck(2)).slides[1]._element.set("show", "0")
    put(course, "media/a.pptx", saved(slides))
    assert course.human.run("validate")["valid"]
    course.human.add("welcome", {"type": "download", "id": "get", "src": "media/a.pptx", "title": "Slides"})

    error = course.human.run("validate")["diagnostics"][0]

    assert (error["code"], error["severity"], error["element"]) == ("unsettled-document", "error", "get")
    # The studio leaves out each sentence that names a command.
    assert "rename it to annotated/a.pptx. " in error["fix"]
    course.human.run("edit_media", path="media/a.pptx", to="media/annotated/a.pptx")
    assert course.human.run("validate")["valid"]
    course.human.run("build")


def offer_decks(course):
    """The second has a hidden slide."""
    (slides := deck(2)).slides[1]._element.set("show", "0")
    for name, content in {"sound": saved(deck(1)), "hiding": saved(slides)}.items():
        put(course, src := f"media/{name}.pptx", content)
        course.human.add("welcome", {"type": "download", "id": name, "src": src, "title": "Slides"})


def refused(course):
    found = course.human.run("validate")["diagnostics"]
    return [each["element"] for each in found if each["code"] == "unsettled-document"]


def test_validation_tries_each_document_once_and_locks_nobody_out_meanwhile(course, monkeypatch):
    offer_decks(course)
    tried, strip = [], Stripper.strip

    def watched(self, source, name, target):
        (lock := Lock(course.root / ".syllaba/lock")).acquire("an edit", patience=0)
        lock.release()
        tried.append(name)
        return strip(self, source, name, target)

    monkeypatch.setattr(Stripper, "strip", watched)

    assert refused(course) == ["hiding"]
    assert [name for name in tried if name.startswith("media/")] == ["media/hiding.pptx", "media/sound.pptx"]


def test_a_read_only_course_is_validated_like_any_other(course):
    offer_decks(course)
    (course.root / ".syllaba").chmod(0o555)
    with bound_by_permissions(), (reader := Workshop(course.root)).engine:
        assert refused(reader) == ["hiding"]
    (course.root / ".syllaba").chmod(0o755)


@pytest.mark.parametrize("format", ["web", "scorm12"])
def test_a_build_tells_what_a_document_loses_only_while_learners_get_it(course, format):
    (slides := deck(1)).slides[0].notes_slide.notes_text_frame.text = "Pause here."
    put(course, "media/a.pptx", saved(slides))
    course.human.add("welcome", {"type": "text", "id": "get", "text": "[Slides](media/a.pptx)"})

    def is_told():
        return any("speaker notes" in note for note in course.human.run("build", format=format)["notes"])

    assert [is_told(), is_told()] == [True, True]
    course.human.remove("get")
    assert not is_told()
