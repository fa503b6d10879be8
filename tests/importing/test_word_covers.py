"""What a box hides in a Word document's picture is not published."""

import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.importing.office_files import blocks_of, losses_of
from tests.media.made import picture

SHAPES = "http://schemas.microsoft.com/office/word/2010/wordprocessingShape"
BLACK = '<a:solidFill><a:srgbClr val="000000"/></a:solidFill>'


@pytest.mark.parametrize(
    ("outline", "fill", "between", "is_kept"),
    [
        ("rect", BLACK, 0, False),
        ("rect", "<a:noFill/>", 0, True),
        ("rightArrow", BLACK, 0, True),
        ("rect", BLACK, 1, True),
    ],
)
def test_a_picture_that_a_filled_box_may_cover_is_left_out(tmp_path, outline, fill, between, is_kept):
    document = docx.Document()
    document.add_paragraph("The staff list.").add_run()._r.append(
        parse_xml(
            f'<w:drawing {nsdecls("w", "wp", "a")} xmlns:s="{SHAPES}"><wp:anchor behindDoc="0"><a:graphic>'
            f'<a:graphicData><s:wsp><s:spPr><a:prstGeom prst="{outline}"/>{fill}</s:spPr></s:wsp>'
            "</a:graphicData></a:graphic></wp:anchor></w:drawing>"
        )
    )
    for _ in range(between):
        document.add_paragraph("Further down.")
    document.add_picture(io.BytesIO(picture()))
    document.save(path := tmp_path / "a.docx")

    assert any(isinstance(each, dict) and each["type"] == "image" for each in blocks_of(path)) == is_kept
    assert any(each[0] == "withheld-picture" for each in losses_of(path)) != is_kept
