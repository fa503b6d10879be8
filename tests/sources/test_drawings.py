"""A page whose drawing has changed is a changed page, though its words are the same."""

import docx
import openpyxl
import pypdf
import pytest
from docx.oxml import parse_xml
from openpyxl.chart import BarChart, PieChart, Reference
from pptx import Presentation
from pptx.enum.shapes import MSO_SHAPE
from pypdf.annotations import Line
from pypdf.generic import ContentStream

from tests.importing.office_files import deck, pdf
from tests.importing.test_word_covers import shape
from tests.sources.test_citations import ALARM, LEAVE, cite, flags


def slides(folder, is_left):
    presentation = Presentation(path := deck(folder / "a.pptx", ["One", ALARM], ["Two", LEAVE]))
    for slide, is_turned in zip(presentation.slides, (False, is_left), strict=True):
        slide.shapes.add_shape(MSO_SHAPE.RIGHT_ARROW, 0, 0, 900, 900).rotation = 180 * is_turned
    presentation.save(path)
    return path


def word(folder, is_left):
    document = docx.Document()
    for words, way in ((ALARM, "right"), (LEAVE, "left" if is_left else "right")):
        arrow = parse_xml(shape(f'<a:prstGeom prst="{way}Arrow"/>'))
        document.add_paragraph(words).add_run()._r.append(arrow)
        document.add_page_break()
    document.save(path := folder / "a.docx")
    return path


def paths(folder, is_left):
    writer = pypdf.PdfWriter(path := pdf(folder / "a.pdf", ALARM, LEAVE))
    for page, (base, tip) in zip(writer.pages, ((0, 9), (9, 0) if is_left else (0, 9)), strict=True):
        drawn = ContentStream(None, writer)
        drawn.set_data(page.get_contents().get_data() + b" %d 0 m %d 5 l %d 9 l f" % (base, tip, base))
        page.replace_contents(drawn)
    writer.write(path)
    return path


def annotations(folder, is_left):
    writer = pypdf.PdfWriter(path := pdf(folder / "a.pdf", ALARM, LEAVE))
    if is_left:
        writer.add_annotation(1, Line(p1=(0, 0), p2=(9, 9), rect=(0, 0, 9, 9)))
    writer.write(path)
    return path


def web_page(folder, is_left):
    (path := folder / "a.html").write_text(
        f'<h1>{ALARM}</h1><h1>{LEAVE}</h1><svg><path d="M0 0h{-9 if is_left else 9}"/></svg>'
    )
    return path


def workbook(folder, is_left):
    book, chart = openpyxl.Workbook(), PieChart() if is_left else BarChart()
    book.active.append([ALARM])
    (sheet := book.create_sheet()).append([4, LEAVE])
    chart.add_data(Reference(sheet, 1, 1))
    sheet.add_chart(chart)
    book.save(path := folder / "a.xlsx")
    return path


@pytest.mark.parametrize(
    ("make", "flagged"),
    [
        *((each, ["exits"]) for each in (slides, word, paths, annotations)),
        *((each, ["welcome", "exits"]) for each in (web_page, workbook)),
    ],
)
def test_a_change_that_is_only_drawn_flags_what_cites_it(course, add, tmp_path, make, flagged):
    add(path := make(tmp_path, False))
    cite(course, "welcome", path.name, 1)
    cite(course, "exits", path.name, 2)
    add(make(tmp_path, True))
    assert flags(course) == [("source-changed", each) for each in flagged]
