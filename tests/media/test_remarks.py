"""A download reaches learners without what its authors and reviewers wrote for each other."""

import io

import docx
import openpyxl
import pptx
import pytest
import xlsxwriter
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pypdf import PdfReader, PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, RectangleObject, TextStringObject

from syllaba import Rejected
from tests.media import reviewed
from tests.media.made import BLUE, PLACE, opened, picture, put
from tests.media.reviewed import converted, faults, flat
from tests.media.test_documents import SECRET, drawn, leaks, publish, unzipped, written, zipped

__all__ = ["publish"]

BY = f'{nsdecls("w")} w:id="9" w:author="{SECRET}"'
GOOGLE = "http://customschemas.google.com/relationships/presentationmetadata"


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def letter(more=None):
    document = docx.Document()
    run = document.add_paragraph().add_run("Two ways out.")
    document.add_comment(run, text=SECRET, author=SECRET)
    if more:
        document.sections[0].footer.paragraphs[0]._p.append(parse_xml(more))
    return document


def deck(count=1):
    made = pptx.Presentation()
    for _ in range(count):
        made.slides.add_slide(made.slide_layouts[5]).shapes.title.text = "Two ways out."
    return made


def test_a_word_file_loses_comments_hidden_text_and_who_changed_its_formatting(publish):
    document = letter(f"<w:r {nsdecls('w')}><w:rPr><w:b/><w:rPrChange {BY}/></w:rPr><w:t>Bold</w:t></w:r>")
    document.styles.add_style("Hidden", 2).font.hidden = True
    document.styles.add_style("Answer", 2).base_style = document.styles["Hidden"]
    (paragraph := document.paragraphs[0]).add_run(SECRET).font.hidden = True
    paragraph.add_run(SECRET, "Answer")
    paragraph.add_run(" Shown.", "Answer").font.hidden = False

    made = publish(saved(document), "a.docx")

    again = docx.Document(io.BytesIO(made))
    assert (leaks(made), faults(made), len(again.comments)) == (False, [], 0)
    assert (
        again.paragraphs[0].text == "Two ways out. Shown."
        and b"<w:comment" not in unzipped(made)["word/document.xml"]
    )
    assert again.sections[0].footer.paragraphs[0].runs[0].bold


@pytest.mark.parametrize("change", ["ins", "del", "moveFrom"])
def test_a_tracked_change_anywhere_stops_the_file_at_any_depth(publish, change):
    content = saved(letter(f"<w:{change} {BY}><w:r><w:t>Three</w:t></w:r></w:{change}>"))
    with pytest.raises(Rejected, match=r"'a\.docx' in media/a\.zip has tracked changes"):
        publish(zipped({"a.docx": content}), "a.zip")


@pytest.mark.parametrize(
    "kind", ["http://schemas.microsoft.com/office/2018/10/relationships/comments", GOOGLE]
)
def test_a_deck_loses_notes_and_comments_with_the_extensions_that_name_them(publish, kind):
    (slides := deck()).slides[0].notes_slide.notes_text_frame.text = SECRET
    parts, slide, links = unzipped(saved(slides)), "ppt/slides/slide1.xml", "ppt/slides/_rels/slide1.xml.rels"
    parts["ppt/comments/a b.xml"] = f"<cmLst><cm>{SECRET}</cm></cmLst>"
    link = f'<Relationship Id="c" Type="{kind}" Target="/PPT/comments/a%20b.xml"/></Relationships>'
    parts[links] = parts[links].replace(b"</Relationships>", link.encode())
    extension = b'<p:extLst><p:ext uri="u"><n:commentRel xmlns:n="n" r:id="c"/></p:ext></p:extLst></p:sld>'
    parts[slide] = parts[slide].replace(b"</p:sld>", extension)

    made = publish(zipped(parts), "a.pptx")

    (again,) = pptx.Presentation(io.BytesIO(made)).slides
    assert (leaks(made), faults(made), again.has_notes_slide) == (False, [], False)
    assert again.shapes.title.text == "Two ways out."


def test_a_hidden_slide_is_refused_unless_a_link_leads_to_it(publish):
    (slides := deck(2)).slides[1]._element.set("show", "0")
    with pytest.raises(Rejected, match="has the hidden slide 2,"):
        publish(saved(slides), "a.pptx")

    slides.slides[0].shapes.title.click_action.target_slide = slides.slides[1]

    assert len(pptx.Presentation(io.BytesIO(publish(saved(slides), "a.pptx"))).slides) == 2


def workbook(*, has_button=False, formula="='Tom''s & co'!A1"):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet, hidden = book.add_worksheet(), book.add_worksheet("Tom's & co")
        sheet.write("A1", formula)
        sheet.write_comment("A1", SECRET, {"author": SECRET})
        hidden.autofilter("A1:A2")
        hidden.hide()
        if has_button:
            sheet.insert_button("C3", {"caption": "Check"})
    return file.getvalue()


@pytest.mark.parametrize("has_button", [False, True])
def test_a_workbook_loses_comments_and_keeps_its_buttons_and_the_sheets_that_it_draws_on(publish, has_button):
    made = publish(workbook(has_button=has_button), "a.xlsx")

    again, drawing = (
        openpyxl.load_workbook(io.BytesIO(made)),
        unzipped(made).get("xl/drawings/vmlDrawing1.vml", b""),
    )
    assert (leaks(made), faults(made), again.active["A1"].comment, len(again.sheetnames)) == (
        False,
        [],
        None,
        2,
    )
    assert (b"Check" in drawing, b'"Note"' in drawing) == (has_button, False)


def test_a_hidden_sheet_that_nothing_draws_on_is_refused(publish):
    with pytest.raises(Rejected, match=r"has the hidden sheet .Tom's & co."):
        publish(workbook(formula="=1"), "a.xlsx")


def annotated(*kinds):
    (writer := PdfWriter()).add_blank_page(20, 20)
    for kind in kinds:
        words = {"/T": SECRET, "/Contents": "Shown" if kind == "/FreeText" else SECRET}
        entries = {name: TextStringObject(each) for name, each in words.items()}
        entries |= {"/Subtype": NameObject(kind), "/Rect": RectangleObject([0, 0, 9, 9])}
        writer.add_annotation(0, DictionaryObject({NameObject(name): each for name, each in entries.items()}))
    return writer


def test_a_pdf_loses_its_comments_and_keeps_what_is_drawn_on_its_pages(publish):
    writer = annotated("/Text", "/Highlight", "/Square", "/FreeText")
    writer.root_object[NameObject("/Tags")] = ArrayObject(writer.pages[0]["/Annots"])

    made = publish(written(writer), "a.pdf")

    kept = [each.get_object() for each in PdfReader(io.BytesIO(made), strict=True).pages[0]["/Annots"]]
    assert [(each["/Subtype"], each.get("/Contents")) for each in kept] == [
        ("/Square", None),
        ("/FreeText", "Shown"),
    ]
    assert PLACE not in made and drawn(made) == drawn(written(annotated("/Square", "/FreeText")))


def test_a_comment_that_was_deleted_in_a_later_revision_of_a_pdf_goes(publish):
    writer = PdfWriter(io.BytesIO(written(annotated("/Text"))), incremental=True)
    del writer.pages[0]["/Annots"]
    assert PLACE in written(writer) and PLACE not in publish(written(writer), "a.pdf")


@pytest.mark.parametrize(("kind", "reason"), [("/StrikeOut", "struck out"), ("/Redact", "only marked")])
def test_a_pdf_with_edits_that_are_only_marked_is_refused(publish, kind, reason):
    with pytest.raises(Rejected, match=reason):
        publish(written(annotated(kind)), "a.pdf")


def test_rich_text_loses_its_comments_and_no_letter_of_its_text(publish):
    text = rb"{\rtf1\b{\*\atnid A}\chatn{\*\annotation{\b \}x}}Two \\deleted \{\\*\\annotation\}}"
    assert publish(text, "a.rtf") == rb"{\rtf1\b{}{}{}Two \\deleted \{\\*\\annotation\}}"


def test_a_build_says_what_it_left_out_and_an_annotated_folder_keeps_that_without_the_metadata(course):
    (document := letter()).core_properties.author = "The owner"
    put(course, "media/a.docx", saved(document))
    put(course, "media/b.xlsx", workbook(formula="=1"))
    for name in ("a.docx", "b.xlsx"):
        course.human.run("add", parent="welcome", element={"type": "download", "src": f"media/{name}"})

    with pytest.raises(Rejected, match=r"(?s)Show or delete that sheet.*annotated/b\.xlsx") as rejection:
        course.human.run("build")
    assert rejection.value.code == "unsettled-document"
    course.human.run("edit_media", path="media/b.xlsx", to="annotated/b.xlsx")
    for _ in range(2):
        (note,) = (answer := course.human.run("build"))["notes"]
        assert "media/a.docx without its comments" in note
    site = course.root / answer["out"]
    assert not leaks((site / "media/a.docx").read_bytes())
    course.human.run("edit_media", path="media/a.docx", to="annotated/a.docx")

    assert course.human.run("build")["notes"] == []
    kept = docx.Document(site / "media/annotated/a.docx")
    assert (len(kept.comments), kept.core_properties.author) == (1, "")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "bodies", "formats"),
    [
        ("text", reviewed.TEXTS, ["docx", "odt", "rtf"]),
        ("presentation", reviewed.DECKS, ["pptx", "odp"]),
        ("spreadsheet", reviewed.BOOKS, ["xlsx", "ods"]),
    ],
    ids=["texts", "decks", "workbooks"],
)
def test_what_libreoffice_saved_opens_in_it_again_without_the_remarks(
    publish, tmp_path, kind, bodies, formats
):
    own, published, stopped = f"f{formats[1]}", [], set()
    for name, body in bodies.items():
        (tmp_path / f"{name}.{own}").write_text(flat(kind, body))
    sources = list(tmp_path.glob(f"*.{own}"))
    for file in [each for format in formats for each in converted(sources, format, tmp_path / "saved")]:
        assert leaks(file.read_bytes())
        try:
            made = publish(file.read_bytes(), file.name)
        except Rejected as rejection:
            assert rejection.code == "unsettled-document"
            stopped.add(file.name)
        else:
            assert not leaks(made) and not (file.suffix.endswith("x") and faults(made))
            published.append(tmp_path / f"{file.stem}-{file.suffix[1:]}{file.suffix}")
            published[-1].write_bytes(made)

    unsettled = {f"{name}.{format}" for name in bodies.keys() & {"tracked", "hidden"} for format in formats}
    assert stopped - {"veiled.rtf"} == unsettled
    for file in converted(published, "pdf", tmp_path / "opened"):
        assert "Two ways out." in PdfReader(file).pages[0].extract_text()


@pytest.mark.parametrize(("suffix", "mode"), [("png", "RGB"), ("png", "P"), ("jpg", "RGB")])
def test_what_is_cropped_from_a_picture_is_blanked_unless_it_shows_elsewhere(publish, suffix, mode):
    def has_red(slides):
        made = pptx.Presentation(io.BytesIO(publish(saved(slides), "a.pptx")))
        image = opened(made.slides[0].shapes[1].image.blob).convert("RGB")
        assert image.size == (80, 80) and image.getpixel((70, 70)) == pytest.approx(BLUE, abs=40)
        return image.getpixel((10, 10))[0] > 128

    slides, photo = deck(2), picture(suffix, (80, 80), mode=mode)
    slides.slides[0].shapes.add_picture(io.BytesIO(photo), 0, 0).crop_left = 0.6
    assert not has_red(slides)
    slides.slides[1].shapes.add_picture(io.BytesIO(photo), 0, 0)
    assert has_red(slides)
