import io
import re

import pytest
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.shapes import MSO_SHAPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.util import Inches

from tests.importing.office_files import (
    RELATIONS,
    SPACES,
    blocks_of,
    colours_of,
    html_of,
    lesson_of,
    losses_of,
    png,
    spelled,
)

BULLETS, TWO_LISTS, TITLE_ONLY, BLANK = 1, 3, 5, 6
MP4 = b"\0\0\0\x18ftypmp42" + bytes(40)


class Deck:
    """Its slides are ten inches by seven and a half."""

    def __init__(self, path):
        self.presentation, self._path = Presentation(), path

    def slide(self, title="A slide", layout=TITLE_ONLY):
        slide = self.presentation.slides.add_slide(self.presentation.slide_layouts[layout])
        if slide.shapes.title is not None:
            slide.shapes.title.text = title
        return slide

    @property
    def path(self):
        self.presentation.save(self._path)
        return self._path


@pytest.fixture
def deck(tmp_path):
    return Deck(tmp_path / "talk.pptx")


def at(left, top, width=3, height=0.5):
    return map(Inches, (left, top, width, height))


def box(holder, text, *place):
    shape = holder.shapes.add_textbox(*at(*place))
    shape.text_frame.text = text
    return shape


def picture(slide, content, *place, alt=""):
    shape = slide.shapes.add_picture(io.BytesIO(content), *at(*place))
    shape._element.nvPicPr.cNvPr.set("descr", alt)
    return shape


def xml(tag, inner="", attributes=""):
    return parse_xml(f"<{tag} {SPACES} {attributes}>{inner}</{tag}>")


def test_a_slide_is_a_screen_with_its_bullets_and_its_notes(deck):
    slide = deck.slide("Get\vout", BULLETS)
    body = slide.placeholders[1].text_frame
    body.text = "Leave *now*\nShut doors\nNo bullet\nFirst\nSecond\nLettered"
    _, inner, bare, first, second, lettered = body.paragraphs
    inner.level, inner.runs[0].font.bold = 1, True
    bare._p.get_or_add_pPr().append(xml("a:buNone"))
    for each, kind in ((first, "arabicPeriod"), (second, "arabicPeriod"), (lettered, "alphaLcParenR")):
        each._p.get_or_add_pPr().append(xml("a:buAutoNum", "", f'type="{kind}" startAt="3"'))
    second.runs[0].hyperlink.address = "https://example.org/"
    slide.notes_slide.notes_text_frame.text = "Pause here.\nAsk *why*."
    (page,) = lesson_of(deck.path).pages
    assert (page.title, page.notes) == ("Get out", "Pause here.\nAsk *why*.")
    assert spelled(page.blocks) == [
        "- Leave \\*now\\*\n  - **Shut doors**\n\nNo bullet\n\n3. First\n4. [Second](https://example.org/)"
        "\n\nc) Lettered"
    ]


def test_footers_dates_and_numbers_are_not_content(deck):
    for _ in range(3):
        slide = deck.slide()
        box(slide, "Body", 1, 3)
        box(slide, "Company confidential", 1, 7)
        number = xml("a:fld", "<a:t>7</a:t>", 'type="slidenum"')
        box(slide, "Page ", 8, 7).text_frame.paragraphs[0]._p.append(number)
        for kind in ("ftr", "dt", "sldNum"):
            box(slide, kind, 1, 5)._element.nvSpPr[2].append(xml("p:ph", "", f'type="{kind}"'))
    assert blocks_of(deck.path) == ["Body"] * 3
    assert losses_of(deck.path) == [("header-or-footer", 1, "Company confidential")]


def test_shapes_are_read_by_their_places_even_within_a_moved_group(deck):
    slide = deck.slide()
    group = slide.shapes.add_group_shape()
    box(group, "Last", 1, 1)
    group.top = Inches(6)
    for text, *place in (("two b", 5, 4), ("one b", 5, 2.9), ("two a", 1, 4), ("one a", 1, 3)):
        box(slide, text, *place)
    assert blocks_of(deck.path) == ["one a\n\none b\n\ntwo a\n\ntwo b\n\nLast"]


@pytest.mark.parametrize(("direction", "order"), [("0", 1), ("1", -1)])
def test_lists_side_by_side_become_columns_in_the_decks_direction(deck, direction, order):
    slide = deck.slide(layout=TWO_LISTS)
    slide.placeholders[1].text, slide.placeholders[2].text = "Do\nWalk", "Don't\nRun"
    deck.presentation.element.set("rtl", direction)
    assert blocks_of(deck.path) == [
        {"type": "columns", "blocks": ["- Do\n- Walk", "- Don't\n- Run"][::order]}
    ]


def test_labels_stay_with_their_pictures(deck):
    slide = deck.slide()
    for left, name in ((1, "Foam"), (6, "Water")):
        picture(slide, png("red"), left, 2, 3, 3, alt=name)
        box(slide, f"{name}!", left, 5.2)
    (columns,) = blocks_of(deck.path)
    assert [(each["blocks"][0]["alt"], each["blocks"][1]) for each in columns["blocks"]] == [
        ("Foam", "Foam!"),
        ("Water", "Water!"),
    ]


def test_a_slide_without_a_title_takes_its_top_line(deck):
    slide = deck.slide(layout=BLANK)
    code = box(slide, "git add .\n\ngit commit", 1, 3)
    for line in code.text_frame.paragraphs[::2]:
        line.runs[0].font.name = "Courier New"
    box(slide, "Saving work", 1, 0.5)
    (page,) = lesson_of(deck.path).pages
    assert (page.title, spelled(page.blocks)) == ("Saving work", ["```\ngit add .\n\ngit commit\n```"])


def test_merged_cells_survive(deck):
    table = deck.slide().shapes.add_table(3, 2, *at(1, 2)).table
    table.cell(0, 0).merge(table.cell(0, 1))
    table.cell(1, 0).merge(table.cell(2, 0))
    for place, text in {(0, 0): "Fires", (1, 0): "A", (1, 1): "Wood", (2, 1): "Paper"}.items():
        table.cell(*place).text = text
    assert (
        '<tr><th colspan="2">Fires</th></tr><tr><td rowspan="2">A</td><td>Wood</td></tr>'
        "<tr><td>Paper</td></tr>" in html_of(*blocks_of(deck.path)).replace("\n", "")
    )


def test_pictures_are_cropped_and_those_on_a_map_become_part_of_it(deck):
    slide = deck.slide()
    picture(slide, png("red", "green"), 1, 2, 5, 5, alt="A map.").crop_left = 0.5
    picture(slide, png("blue"), 2, 3, 1, 1, alt="A pin.")
    (block,) = lesson_of(deck.path).pages[0].blocks
    assert block["alt"] == "A map. A pin."
    assert colours_of(block["src"].content) == {(0, 128, 0), (0, 0, 255)}
    assert losses_of(deck.path) == []


def _preset(outline, *place):
    return lambda shapes: shapes.add_shape(outline, *at(*place))


def _free_form(shapes):
    """An L, whose box would hide the red half too."""
    corners = [(3.5, 1.5), (7, 1.5), (7, 9), (0, 9), (0, 8), (3.5, 8)]
    first, *rest = ((Inches(x), Inches(y)) for x, y in corners)
    return shapes.build_freeform(*first).add_line_segments(rest).convert_to_shape()


def _mirrored(shapes):
    _free_form(shapes)._element.spPr.xfrm.set("flipH", "1")


def _in_a_mirrored_group(shapes):
    _free_form((group := shapes.add_group_shape()).shapes)
    group._element.recalculate_extents()
    group._element.grpSpPr.xfrm.set("flipH", "1")


def _filled_by_its_group(shapes):
    shape = (group := shapes.add_group_shape()).shapes.add_shape(MSO_SHAPE.RECTANGLE, *at(3.5, 1.5, 3, 6))
    shape._element.remove(shape._element.find("{*}style"))
    shape._element.spPr.append(xml("a:grpFill"))
    group._element.grpSpPr.append(xml("a:solidFill", '<a:srgbClr val="000000"/>'))


def _thick_line(shapes):
    shapes.add_connector(1, *at(5, 1, 5, 8)).line.width = Inches(3)


def _turned_picture(shapes):
    shapes[-1].rotation, shapes[-1].top, shapes[-1].height = 90, Inches(4), Inches(1)
    shapes.add_shape(MSO_SHAPE.RECTANGLE, *at(2.9, 4.5, 1.2, 2.6))


@pytest.mark.parametrize(
    ("draw", "seen"),
    [
        (_preset(MSO_SHAPE.RECTANGLE, 3.5, 1.5, 3, 6), "red"),
        (_preset(MSO_SHAPE.CLOUD, 3.5, 1.5, 3, 6), "red"),
        (_preset(MSO_SHAPE.DOWN_ARROW, 2, 1, 6, 7), "red green"),
        (_preset(MSO_SHAPE.DONUT, 0, 1, 7, 7), "red green"),
        (_free_form, "red"),
        (_mirrored, "green"),
        (_in_a_mirrored_group, "green"),
        (_filled_by_its_group, "red"),
        (_thick_line, "red"),
        (_turned_picture, "red"),
    ],
)
def test_what_a_shape_hides_in_a_picture_stays_hidden(deck, draw, seen):
    slide = deck.slide()
    picture(slide, png("red", "green"), 1, 2, 5, 5)
    draw(slide.shapes)
    colours = colours_of(lesson_of(deck.path).pages[0].blocks[0]["src"].content)
    assert ((255, 0, 0) in colours, (0, 128, 0) in colours) == ("red" in seen, "green" in seen)
    assert ("covered-picture", 1, "") in losses_of(deck.path)


def test_an_arrow_that_only_points_at_a_picture_is_not_painted_into_it(deck):
    picture(slide := deck.slide(), png("red"), 3, 2, 5, 5)
    slide.shapes.add_shape(MSO_SHAPE.RIGHT_ARROW, *at(0.5, 3, 3, 1))
    assert colours_of(lesson_of(deck.path).pages[0].blocks[0]["src"].content) == {(255, 0, 0)}


def test_a_drawing_a_chart_and_smartart_are_listed_and_their_words_kept(deck):
    shapes = deck.slide().shapes
    shapes.add_shape(MSO_SHAPE.OVAL, *at(1, 2)).text = "Spark"
    shapes.add_shape(MSO_SHAPE.DOWN_ARROW, *at(1, 3))
    data = CategoryChartData()
    data.categories = ["May", "June"]
    data.add_series("Fires", (4.4, 2))
    deck.slide().shapes.add_chart(XL_CHART_TYPE.BAR_CLUSTERED, *at(1, 2, 5, 4), data)
    slide = deck.slide()
    points = "".join(
        f'<dgm:pt modelId="{each}"><dgm:t><a:p><a:r><a:t>{each}</a:t></a:r></a:p></dgm:t></dgm:pt>'
        for each in ("Leave", "Calmly", "Alarm")
    )
    links = "".join(
        f'<dgm:cxn srcId="{above}" destId="{below}" srcOrd="{order}"/>'
        for above, below, order in (("0", "Leave", 1), ("0", "Alarm", 0), ("Leave", "Calmly", 0))
    )
    model = f'<dgm:ptLst><dgm:pt modelId="0" type="doc"/>{points}</dgm:ptLst><dgm:cxnLst>{links}</dgm:cxnLst>'
    content = f"<dgm:dataModel {SPACES}>{model}</dgm:dataModel>".encode()
    part = Part(PackURI("/ppt/diagrams/data1.xml"), "application/xml", slide.part.package, content)
    id = slide.part.relate_to(part, f"{RELATIONS}/diagramData")
    graphic = f'<a:graphic><a:graphicData><dgm:relIds r:dm="{id}"/></a:graphicData></a:graphic>'
    slide.shapes._spTree.append(xml("p:graphicFrame", graphic))
    assert losses_of(deck.path) == [("drawing", 1, ""), ("chart", 2, ""), ("smartart", 3, "")]
    assert blocks_of(deck.path)[::2] == [
        "Spark",
        "|  | Fires |\n| --- | --- |\n| May | 4.4 |\n| June | 2 |",
        "- Alarm\n- Leave\n  - Calmly",
    ]
    assert all(each.startswith("<!-- Not imported: slide") for each in blocks_of(deck.path)[1::2])


def test_an_equation_comes_as_maths_and_not_as_its_picture(deck):
    slide = deck.slide()
    shape = box(slide, "Area ", 1, 3)._element
    square = "<m:sSup><m:e><m:r><m:t>r</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup>"
    shape.txBody.p_lst[0].append(xml("a14:m", f"<m:oMath>{square}</m:oMath>"))
    both = xml("mc:AlternateContent", '<mc:Choice Requires="a14"/><mc:Fallback/>')
    both[0].append(shape)
    both[1].append(picture(slide, png("red"), 1, 3)._element)
    slide.shapes._spTree.append(both)
    assert blocks_of(deck.path) == ["Area ${r}^{2}$"]


def test_sections_hidden_slides_and_recordings_in_a_real_import(deck, course):
    menu, secret, detail, film = (deck.slide(title) for title in ("Menu", "Secret", "Detail", "Film"))
    box(menu, "More", 1, 3).click_action.target_slide = detail
    box(menu, "The answer", 11, 3)
    box(secret, "Salaries", 1, 3)
    for each in (secret, detail):
        each.element.set("show", "0")
    for top, name, content in ((2, "drill.mp4", MP4), (4, "old.wmv", b"0&\xb2u")):
        (file := course.root.parent / name).write_bytes(content)
        film.shapes.add_movie(str(file), *at(1, top), mime_type=f"video/{name[-3:]}")
    ids = [f'<p14:sldId id="{each.slide_id}"/>' for each in deck.presentation.slides]
    sections = "".join(
        f'<p14:section name="{name}" id="{name}"><p14:sldIdLst>{"".join(held)}</p14:sldIdLst></p14:section>'
        for name, held in (("Start", ids[:3]), ("Practice", ids[3:]))
    )
    deck.presentation.element.append(
        xml("p:extLst", f"<p:ext><p14:sectionLst>{sections}</p14:sectionLst></p:ext>")
    )

    answer = course.human.run("import", paths=[str(deck.path)])

    assert [each["title"] for each in answer["sections"]] == ["Start", "Practice"]
    menu, detail, film = (
        course.screen(id) for each in answer["sections"] for id in course.outline()[each["id"]]
    )
    assert [each["text"] for each in menu["blocks"]] == [f"[More](screen:{detail['id']})"]
    assert (detail["role"], detail["cites"][0]["page"]) == ("branch", 3)
    assert course.files()[film["blocks"][0]["src"]] == MP4
    assert [(each["code"], each["slide"], each["text"]) for each in answer["notes"]] == [
        ("hidden-shape", 1, "The answer"),
        ("hidden-slide", 2, "# Secret\nSalaries"),
        ("missing-recording", 4, "old.wmv"),
    ]
    assert course.errors() == []


@pytest.mark.parametrize(
    ("written", "alt"),
    [
        ("A picture containing text, clock\n\nDescription automatically generated", None),
        ("A screenshot of a computer\n\nAI-generated content may be incorrect.", None),
        ("See the source image", None),
        ("Image result for exit sign", None),
        ("The exit is on the left.\n\nDescription automatically generated", "The exit is on the left."),
        ("Logo", "Logo"),
    ],
)
def test_filler_does_not_pass_for_alt_text(deck, written, alt):
    picture(deck.slide(), png("red"), 1, 2, 3, 3, alt=written)
    (block,) = blocks_of(deck.path)
    assert block.get("alt") == alt


def test_a_lone_shape_leaves_a_gap_unless_it_is_a_plain_line(deck):
    deck.slide().shapes.add_connector(1, *at(1, 2, 5, 2))
    pointer = deck.slide().shapes.add_connector(1, *at(1, 2, 5, 2))
    pointer._element.spPr.append(xml("a:ln", '<a:tailEnd type="triangle"/>'))
    deck.slide().shapes.add_shape(MSO_SHAPE.MATH_NOT_EQUAL, *at(1, 2))

    assert losses_of(deck.path) == [("line-or-box", 1, ""), ("drawing", 2, ""), ("drawing", 3, "")]
    assert re.findall(r"Not imported: slide (\d)", str(blocks_of(deck.path))) == ["2", "3"]
