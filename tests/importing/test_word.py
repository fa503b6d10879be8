import random
import re
from html.parser import HTMLParser

import pytest

from tests.importing.office_files import (
    MONO,
    PAGE_BREAK,
    blocks_of,
    colours_of,
    docx,
    entries_of,
    html_of,
    lesson_of,
    losses_of,
    paragraph,
    png,
    run,
    shown,
    spelled,
    zipped,
)

BOLD, ITALIC = "<w:b/>", "<w:i/>"
RENDERED_BREAK = "<w:r><w:lastRenderedPageBreak/></w:r>"


@pytest.fixture
def made(tmp_path):
    return lambda *body, **parts: docx(tmp_path / "manual.docx", *body, **parts)


def heading(level, *runs):
    return paragraph(*runs, style=f"berschrift{level}")


def outline(path):
    return [(page.title, spelled(page.blocks)) for page in lesson_of(path).pages]


def item(text, list=1, level=0, style=""):
    numbered = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list}"/></w:numPr>'
    return paragraph(text, style=style, format=numbered)


def numbering(*schemes):
    """Each scheme is the format and pattern of its levels, and has the list of its number."""
    return "".join(
        f'<w:abstractNum w:abstractNumId="{n}">'
        + "".join(
            f'<w:lvl w:ilvl="{at}"><w:numFmt w:val="{kind}"/><w:lvlText w:val="{text}"/></w:lvl>'
            for at, (kind, text) in enumerate(levels)
        )
        + f'</w:abstractNum><w:num w:numId="{n}"><w:abstractNumId w:val="{n}"/></w:num>'
        for n, levels in enumerate(schemes, 1)
    )


def cell(*inner, format=""):
    held = "".join(each if each.startswith("<w:") else paragraph(each) for each in inner)
    return f"<w:tc><w:tcPr>{format}</w:tcPr>{held}</w:tc>"


def table(*rows):
    cells = ("".join(each if each.startswith("<w:t") else cell(each) for each in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def drawing(data, alt=""):
    graphic = f"<a:graphic><a:graphicData>{data}</a:graphicData></a:graphic>"
    return f'<w:r><w:drawing><wp:inline><wp:docPr descr="{alt}"/>{graphic}</wp:inline></w:drawing></w:r>'


def picture(id, alt="", crop=""):
    return drawing(f'<pic:pic><pic:blipFill><a:blip r:embed="{id}"/>{crop}</pic:blipFill></pic:pic>', alt)


def field(instruction, *result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{n}"/></w:r>' for n in ("begin", "separate", "end")
    )
    return begin, f"<w:r><w:instrText>{instruction}</w:instrText></w:r>", separate, *result, end


def test_headings_of_any_language_and_style_begin_screens_and_skip_no_level(made):
    path = made(
        paragraph("Fire safety", style="Titel"),
        heading(1, "Alarms"),
        paragraph("Listen."),
        heading(4, "Tests"),
        paragraph("Weekly."),
        paragraph("Exits", style="Own"),
        paragraph("Two."),
        paragraph("Drills", format='<w:outlineLvl w:val="0"/>'),
        paragraph("Yearly."),
    )
    assert lesson_of(path).sections[0].title == "Fire safety"
    assert outline(path) == [
        ("Alarms", ["Listen.", "## Tests\n\nWeekly."]),
        ("Exits", ["Two."]),
        ("Drills", ["Yearly."]),
    ]


def test_a_long_chapter_is_cut_at_its_subheadings_and_then_between_paragraphs(made):
    long = [paragraph("word " * 500)]
    path = made(
        *(heading(1, "Short"), paragraph("A."), heading(2, "Stays"), paragraph("B.")),
        *(heading(1, "Long"), heading(2, "First"), *long, heading(2, "Second"), *long * 4),
    )
    assert [title for title, _ in outline(path)] == ["Short", "Long", "Second", "Second (2)"]
    assert outline(path)[1][1][0].startswith("## First\n\nword")
    assert "".join(blocks_of(path)).count("word") == 2500


def test_without_heading_styles_bold_lines_begin_screens(made):
    path = made(
        *(paragraph(each) for each in (run("Alarms", BOLD), "Listen.", run("Exits", BOLD), run("Run.", BOLD)))
    )
    assert outline(path) == [("Alarms", ["Listen."]), ("Exits", ["**Run.**"])]


def test_emphasis_code_and_links_come_over(made):
    path = made(
        paragraph(
            *(
                "A ",
                run("very ", BOLD),
                run("bold", '<w:rStyle w:val="Strong"/>'),
                ", ",
                run("slanted ", ITALIC),
            ),
            *(run("not", '<w:rStyle w:val="Strong"/><w:b w:val="0"/>'), " m"),
            *(run("2", '<w:vertAlign w:val="superscript"/>'), " ", run("ls *", MONO), " "),
            f'<w:hyperlink r:id="web">{run("site")}</w:hyperlink>',
            *(" ", *field('HYPERLINK "https://example.org/b"', "field"), *field('XE "index entry"')),
            f'<w:hyperlink r:id="disk">{run(" share")}</w:hyperlink>',
        ),
        links={"web": ("hyperlink", "https://example.org/a (1)"), "disk": ("hyperlink", "file:///C:/a.doc")},
    )
    assert blocks_of(path) == [
        "A **very bold**, *slanted* not m<sup>2</sup> `ls *` [site](https://example.org/a%20%281%29)"
        " [field](https://example.org/b) share"
    ]
    assert losses_of(path) == [("unresolved-link", 1, "")]


class Marks(HTMLParser):
    """Each character that shows, with the tags around it."""

    def __init__(self, html):
        super().__init__()
        self.open, self.found = [], []
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.open += [tag] * (tag != "br")

    def handle_endtag(self, tag):
        self.open.remove(tag)

    def handle_data(self, data):
        tags = set(self.open) - {"div", "p", "span"}
        self.found += ((each, tags) for each in data if not each.isspace())


def test_whatever_is_typed_stays_text_with_exactly_its_marks(made):
    pieces = [
        *"ab1 .*_`~$#>-+=|\\[]()<&!:",
        " ",
        " ",
        "“",
        "火",
        "\xa0",
        "<b>",
        "&amp;",
        "1. ",
        "{var:x}",
        ":::",
    ]
    formats = {"strong": BOLD, "em": ITALIC, "del": "<w:strike/>", "code": MONO}
    chance = random.Random(8)
    cases = [
        [
            (
                "".join(chance.choices(pieces, k=chance.randint(1, 3))),
                {t for t in formats if chance.random() < 0.3},
            )
            for _ in range(chance.randint(0, 5))
        ]
        for _ in range(500)
    ]
    for case in cases:
        case.insert(chance.choice((0, len(case))), ("z", set()))
    body = (
        heading(1, "Case") + paragraph(*(run(text, "".join(map(formats.get, tags))) for text, tags in case))
        for case in cases
    )
    for case, markdown in zip(cases, blocks_of(made(*body)), strict=True):
        typed = [(each, tags) for text, tags in case for each in text if not each.isspace()]
        assert Marks(html_of(markdown)).found == typed, markdown


def test_lists_nest_count_on_restart_and_keep_their_letters(made):
    schemes = numbering(
        [("decimal", "%1."), ("bullet", "o")], [("upperRoman", "Part %1"), ("lowerLetter", "(%2)")]
    )
    again = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    path = made(
        *(item("Pull"), item("firmly", level=1), item("Aim"), paragraph("Then:"), item("Squeeze")),
        *(
            item("Anew", 3),
            item("Next", 3),
            paragraph("So"),
            item("Law", 2),
            item("one", 2, 1),
            item("two", 2, 1),
        ),
        numbering=f'{schemes}<w:num w:numId="3"><w:abstractNumId w:val="1"/>{again}</w:num>',
    )
    (markdown,) = blocks_of(path)
    assert markdown == (
        "1. Pull\n   - firmly\n2. Aim\n\nThen:\n\n3. Squeeze\n\n1) Anew\n2) Next\n\nSo"
        "\n\nPart I Law\n\n(a) one\n\n(b) two"
    )
    assert re.findall("<[ou]l[^>]*>", html_of(markdown)) == ["<ol>", "<ul>", '<ol start="3">', "<ol>"]


def test_numbered_headings_keep_their_numbers(made):
    path = made(
        *(item("Scope", style="berschrift1"), item("Who", level=1, style="berschrift2"), paragraph("All.")),
        *(item("Duties", style="berschrift1"), paragraph("Some.")),
        numbering=numbering([("decimal", "%1."), ("decimal", "%1.%2")]),
    )
    assert outline(path) == [("1. Scope", ["## 1.1 Who\n\nAll."]), ("2. Duties", ["Some."])]


def test_code_is_known_by_its_style_or_its_font_but_a_typescript_is_not_code(made):
    code = (paragraph("if a:", style="Listing"), paragraph(), paragraph(run("    b = '```'", MONO)))
    assert blocks_of(made(*code, paragraph("Run it."))) == ["````\nif a:\n\n    b = '```'\n````", "Run it."]
    assert blocks_of(made(paragraph("Once."), styles={"Standard": ("Normal", f"<w:rPr>{MONO}</w:rPr>")})) == [
        "Once."
    ]


def test_a_plain_table_is_markdown(made):
    (markdown,) = blocks_of(
        made(table(["Sign", "Means"], [paragraph(run("a|b", MONO)), cell("x|y", "or z")]))
    )
    assert markdown == "| Sign | Means |\n| --- | --- |\n| `a\\|b` | x\\|y<br>or z |"
    assert "<td><code>a|b</code></td><td>x|y<br>or z</td>" in html_of(markdown)


def test_merged_cells_lists_and_tables_within_cells_survive(made):
    path = made(
        table(
            [cell("Both", format='<w:gridSpan w:val="2"/>')],
            [cell("<Tall>", format='<w:vMerge w:val="restart"/>'), cell(item("a"), item("b"))],
            [cell("", format="<w:vMerge/>"), cell(table(["c", "d"], ["e", "f"]))],
        ),
        numbering=numbering([("bullet", "o")]),
    )
    html = re.sub(r"\n|</?(div|p|tbody|thead)\b[^>]*>", "", html_of(*blocks_of(path)))
    assert html == (
        '<table><tr><th colspan="2">Both</th></tr><tr><td rowspan="2">&lt;Tall&gt;</td>'
        "<td><ul><li>a</li><li>b</li></ul></td></tr><tr><td>"
        "<table><tr><th>c</th><th>d</th></tr><tr><td>e</td><td>f</td></tr></table></td></tr></table>"
    )


def test_a_picture_keeps_its_alt_text_and_caption_and_nothing_that_was_cropped_away(made):
    path = made(
        paragraph(picture("map", "The exits", '<a:srcRect r="50000"/>')),
        paragraph("Figure ", *field("SEQ Figure", "1"), style="Caption"),
        paragraph("Press ", picture("map", "icon.png"), "."),
        links={"map": ("image", "media/map.png")},
        files={"media/map.png": png("red", "blue")},
    )
    figure, text = lesson_of(path).pages[0].blocks
    assert spelled(figure) == {"type": "image", "src": "map.png", "alt": "The exits", "caption": "Figure 1"}
    assert colours_of(figure["src"].content) == {(255, 0, 0)}
    assert str(text) == "Press ![](map.png)."


def test_footnotes_stay_with_their_text_and_comments_become_notes(made):
    note = '<w:r><w:footnoteReference w:id="5"/></w:r>'
    path = made(
        paragraph("Law", note, "(new)", '<w:r><w:commentReference w:id="5"/></w:r>'),
        footnotes=f'<w:footnote w:id="5">{paragraph(" The Act.")}{paragraph("Of 2005.", note)}</w:footnote>',
        comments=f'<w:comment w:id="5" w:author="Editor">{paragraph("Still true?")}</w:comment>',
    )
    assert blocks_of(path) == ["Law[^1]\\(new)\n\n[^1]: The Act.\n\n    Of 2005."]
    assert lesson_of(path).pages[0].notes == "Comment by Editor: Still true?"


def test_a_text_box_comes_once_and_a_boxed_paragraph_is_a_callout(made):
    inner = f"<w:txbxContent>{paragraph(run('Warning', BOLD))}{paragraph('No lifts.')}</w:txbxContent>"
    new = drawing(f"<wps:wsp><wps:txbx>{inner}</wps:txbx></wps:wsp>")[5:-6]
    old = f"<w:pict><v:shape><v:textbox>{inner}</v:textbox></v:shape></w:pict>"
    both = f'<mc:Choice Requires="wps">{new}</mc:Choice><mc:Fallback>{old}</mc:Fallback>'
    callout = {"type": "callout", "tone": "warning", "title": "Warning", "text": "No lifts."}
    path = made(
        paragraph("Go.", f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>"),
        paragraph(f"<w:r>{old}</w:r>"),
        paragraph("Mind.", format='<w:pBdr><w:left w:val="single"/></w:pBdr>'),
    )
    assert blocks_of(path) == ["Go.", callout, callout, {"type": "callout", "text": "Mind."}]


def test_tracked_changes_are_accepted_and_content_controls_opened(made):
    def control(inner):
        return f'<w:sdt><w:sdtPr><w:alias w:val="x"/></w:sdtPr><w:sdtContent>{inner}</w:sdtContent></w:sdt>'

    gone = "<w:del><w:r><w:delText>five</w:delText></w:r></w:del>"
    moved = f"<w:moveFrom>{run('away')}</w:moveFrom><w:moveTo>{run(' here')}</w:moveTo>"
    path = made(
        paragraph("Wait ", gone, f"<w:ins>{run('two')}</w:ins>", format="<w:rPr><w:del/></w:rPr>"),
        control(paragraph(control(run(" minutes")), moved)),
        table(["a", "b"], [f"<w:trPr><w:del/></w:trPr>{cell('old')}"], ["c", "d"]),
    )
    assert blocks_of(path) == ["Wait two minutes here", "| a | b |\n| --- | --- |\n| c | d |"]
    assert losses_of(path) == [("tracked-changes", None, "")]


def maths(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


X, N = maths("x"), maths("n")


@pytest.mark.parametrize(
    ("equation", "latex", "drawn"),
    [
        (f"<m:f><m:num>{X}</m:num><m:den>{N}</m:den></m:f>", r"\frac{x}{n}", "<mfrac>"),
        (
            f"<m:sSubSup><m:e>{X}</m:e><m:sub>{N}</m:sub><m:sup>{X}</m:sup></m:sSubSup>",
            "{x}_{n}^{x}",
            "<msubsup>",
        ),
        (f"<m:rad><m:deg>{N}</m:deg><m:e>{X}</m:e></m:rad>", r"\sqrt[n]{x}", "<mroot>"),
        (f"<m:nary><m:sub>{N}</m:sub><m:sup/><m:e>{X}</m:e></m:nary>", r"\int_{n} {x}", "∫"),
        (
            f'<m:d><m:dPr><m:begChr m:val="{{"/><m:endChr m:val=""/></m:dPr><m:e>{X}</m:e></m:d>',
            r"\left\{ x\right.",
            "{",
        ),
        (
            f"<m:func><m:fName>{maths('sin')}</m:fName><m:e>{X}</m:e></m:func>",
            r"\operatorname{sin}\,x",
            ">sin<",
        ),
        (f"<m:m><m:mr><m:e>{X}</m:e><m:e>{N}</m:e></m:mr></m:m>", r"\begin{matrix}x&n\end{matrix}", "<mtd>"),
        ('<m:r><m:rPr><m:scr m:val="double-struck"/></m:rPr><m:t>∈R</m:t></m:r>', r"∈\mathbb{R}", "ℝ"),
        (maths("5%≤$α"), r"5\%≤\$α", "α"),
    ],
)
def test_an_equation_becomes_maths(made, equation, latex, drawn):
    (markdown,) = blocks_of(made(paragraph("So ", f"<m:oMath>{equation}</m:oMath>", ".")))
    assert markdown == f"So ${latex}$."
    assert "<math" in html_of(markdown)
    assert drawn in html_of(markdown)


def test_signs_in_symbol_fonts_are_what_they_look_like(made):
    signs = (f'<w:r><w:sym w:font="Wingdings" w:char="{code}"/></w:r>' for code in ("F0FC", "F021"))
    path = made(paragraph("5 ", run("m", '<w:rFonts w:ascii="Symbol"/>'), "g ", *signs))
    assert shown(*blocks_of(path)).strip() == "5 μg ✓\ufffd"
    assert losses_of(path) == [("symbol", 1, "")]


@pytest.mark.parametrize(
    ("stroke", "code"), [("", "line-or-box"), ('<v:stroke endarrow="block"/>', "drawing")]
)
def test_a_lone_line_leaves_a_gap_if_it_points(made, stroke, code):
    path = made(paragraph("Go.", f"<w:r><w:pict><v:line>{stroke}</v:line></w:pict></w:r>"))
    assert losses_of(path) == [(code, 1, "")]
    assert ("Not imported" in str(blocks_of(path))) == bool(stroke)


def test_what_cannot_be_carried_is_listed_by_page_with_its_words(made):
    arrow = '<wps:wsp><wps:spPr><a:prstGeom prst="rightArrow"/></wps:spPr></wps:wsp>'
    toc = field("TOC \\o", "Alarms 1")
    path = made(
        *(paragraph(*toc[:-1]), paragraph("Exits 2", toc[-1])),
        paragraph("One", run("the answer", "<w:vanish/>"), PAGE_BREAK),
        paragraph(RENDERED_BREAK, picture("old", "A plan")),
        paragraph(RENDERED_BREAK, '<w:r><w:object><o:OLEObject ProgID="Visio.Drawing"/></w:object></w:r>'),
        paragraph(
            drawing(arrow * 2, "The route"), picture("far", "Elsewhere"), format="<w:pageBreakBefore/>"
        ),
        links={"old": ("image", "media/plan.emf"), "far": ("image", "file:///C:/far.png")},
        files={"media/plan.emf": b"\1\0\0\0"},
        header=paragraph("Internal"),
    )
    assert losses_of(path) == [
        ("contents", 1, "Alarms 1\nExits 2"),
        ("hidden-text", 1, "the answer"),
        ("not-an-image", 2, "A plan"),
        ("embedded-object", 3, ""),
        ("drawing", 4, "The route"),
        ("missing-image", 4, "Elsewhere"),
        ("header-or-footer", None, "Internal"),
    ]
    first, *gaps = blocks_of(path)
    assert first == "One"
    assert [re.match(r"<!-- Not imported: page (\d)", each)[1] for each in gaps] == ["2", "3", "4", "4"]


def test_a_row_that_spans_two_pages_turns_the_page_once(made):
    split = cell(paragraph("top", RENDERED_BREAK, "rest"))
    fresh = cell(paragraph(RENDERED_BREAK, "new"))
    path = made(heading(1, "A"), table([split, split], [fresh, fresh]), heading(1, "B"), paragraph("After."))
    assert [[each.number for each in page.places] for page in lesson_of(path).pages] == [[1, 2, 3], [3]]


def test_strict_files_read_as_transitional_ones(made, tmp_path):
    path = made(heading(1, "Alarms"), paragraph(run("Listen.", BOLD)))
    strict = {
        name: re.sub(
            rb"schemas.openxmlformats.org/(wordprocessingml|officeDocument)/2006",
            rb"purl.oclc.org/ooxml/\1",
            xml,
        )
        for name, xml in entries_of(path).items()
    }
    assert outline(zipped(tmp_path / "strict.docx", strict)) == [("Alarms", ["**Listen.**"])]


def test_an_import_links_cross_references_cites_its_pages_and_is_undone_whole(made, course):
    before = course.files()
    path = made(
        heading(1, "Alarms"),
        paragraph("See ", *field("REF _Ref1 \\h", "Exits"), *field("REF _Gone \\h", " too"), PAGE_BREAK),
        heading(1, '<w:bookmarkStart w:name="_Ref1"/>', "Ways out"),
        paragraph(picture("map", "The exits")),
        links={"map": ("image", "media/image1.png")},
        files={"media/image1.png": png("red")},
    )
    answer = course.human.run("import", paths=[str(path)])
    alarms, exits = map(course.screen, course.outline()[answer["sections"][0]["id"]])
    assert alarms["blocks"][0]["text"] == f"See [Exits](screen:{exits['id']}) too"
    assert [(each["source"], each["page"]) for each in exits["cites"]] == [("sources/manual.docx", 2)]
    assert course.files()[exits["blocks"][0]["src"]] == png("red")
    assert answer["diagnostics"] == []
    course.human.undo()
    assert course.files() == before
