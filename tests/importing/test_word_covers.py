"""What a shape hides in a Word document's picture is not published."""

import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.importing.office_files import blocks_of, losses_of
from tests.media.made import picture

SHAPES = "http://schemas.microsoft.com/office/word/2010/wordprocessingShape"
BLACK = '<a:solidFill><a:srgbClr val="000000"/></a:solidFill>'
FREE_FORM = "<a:custGeom/>"


def shape(look, words=""):
    box = (
        words and f"<s:txbx><w:txbxContent><w:p><w:r><w:t>{words}</w:t></w:r></w:p></w:txbxContent></s:txbx>"
    )
    return (
        f'<w:drawing {nsdecls("w", "wp", "a")} xmlns:s="{SHAPES}"><wp:anchor behindDoc="0"><a:graphic>'
        f"<a:graphicData><s:wsp><s:spPr>{look}</s:spPr>{box}</s:wsp></a:graphicData></a:graphic></wp:anchor>"
        "</w:drawing>"
    )


def old_shape(attributes):
    return f'<w:pict {nsdecls("w")} xmlns:v="urn:schemas-microsoft-com:vml"><v:rect {attributes}/></w:pict>'


@pytest.mark.parametrize(
    ("drawn", "between", "is_kept"),
    [
        (shape(BLACK), 0, False),
        (shape(FREE_FORM + BLACK), 0, False),
        (shape(f'<a:prstGeom prst="cloud"/>{BLACK}'), 0, False),
        (shape(BLACK, "Redacted"), 0, False),
        (shape(f'{FREE_FORM}<a:ln w="200000">{BLACK}</a:ln>'), 0, False),
        (old_shape('fillcolor="black"'), 0, False),
        (old_shape('filled="f"'), 0, True),
        (shape(f'<a:prstGeom prst="line"/>{BLACK}'), 0, True),
        (shape(BLACK, "A sidebar says more than any stamp on a picture would."), 0, True),
        (shape("<a:noFill/>"), 0, True),
        (shape(BLACK), 1, True),
    ],
    ids=lambda each: "" if isinstance(each, str) else None,
)
def test_a_picture_that_a_filled_shape_may_cover_is_left_out(tmp_path, drawn, between, is_kept):
    document = docx.Document()
    document.add_paragraph("The staff list.").add_run()._r.append(parse_xml(drawn))
    for _ in range(between):
        document.add_paragraph("Further down.")
    document.add_picture(io.BytesIO(picture()))
    document.save(path := tmp_path / "a.docx")

    assert any(isinstance(each, dict) and each["type"] == "image" for each in blocks_of(path)) == is_kept
    assert any(each[0] == "withheld-picture" for each in losses_of(path)) != is_kept
