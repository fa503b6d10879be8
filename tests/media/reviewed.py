"""Documents that have been through a review, as flat OpenDocument, which LibreOffice saves in any format."""

import posixpath
import shutil
import subprocess

import pytest
from lxml import etree

from tests.media.test_documents import SECRET, unzipped

_SPACES = {each: f"{each}:1.0" for each in ("office", "text", "table", "style", "presentation")}
_SPACES |= {"draw": "drawing:1.0", "svg": "svg-compatible:1.0", "of": "of:1.2"}
_WHO = f"<dc:creator>{SECRET}</dc:creator><dc:date>2024-01-01T10:00:00</dc:date>"
_SAID = f"{_WHO}<text:p>{SECRET}</text:p>"
_BOX = 'svg:x="1cm" svg:y="1cm" svg:width="9cm" svg:height="3cm"'
_STYLES = """<office:automatic-styles>
<style:style style:name="words" style:family="text"><style:text-properties text:display="none"/></style:style>
<style:style style:name="sheet" style:family="table"><style:table-properties table:display="false"/>
</style:style><style:style style:name="slide" style:family="drawing-page">
<style:drawing-page-properties presentation:visibility="hidden"/></style:style></office:automatic-styles>"""


def flat(kind, body):
    spaces = " ".join(
        f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{each}"' for short, each in _SPACES.items()
    )
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><office:document {spaces} office:version="1.3"'
        ' xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:ooo="http://openoffice.org/2009/office"'
        f' office:mimetype="application/vnd.oasis.opendocument.{kind}">{_STYLES}'
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"
    )


def _slide(words, more="", style=""):
    frame = f"<draw:frame {_BOX}><draw:text-box><text:p>{words}</text:p></draw:text-box></draw:frame>"
    return f'<draw:page draw:name="{words[:3]}" {style}>{frame}{more}</draw:page>'


def _sheet(name, cells, style=""):
    return (
        f'<table:table table:name="{name}" {style}><table:table-row>{cells}</table:table-row></table:table>'
    )


def _cell(words, more=""):
    return f'<table:table-cell office:value-type="string">{more}<text:p>{words}</text:p></table:table-cell>'


_COMMENT = f"<office:annotation>{_SAID}</office:annotation>"
_HIDDEN_SHEET = 'table:style-name="sheet"'
TEXTS = {
    "commented": f'<text:p>Two <office:annotation office:name="a">{_SAID}</office:annotation>ways'
    f'<office:annotation-end office:name="a"/> out.{_COMMENT}</text:p>',
    "veiled": f'<text:p>Two ways<text:span text:style-name="words">{SECRET}</text:span> out.</text:p>',
    "tracked": '<text:tracked-changes><text:changed-region text:id="c"><text:deletion><office:change-info>'
    f"{_WHO}</office:change-info><text:p>{SECRET}</text:p></text:deletion></text:changed-region>"
    '</text:tracked-changes><text:p>Two ways<text:change text:change-id="c"/> out.</text:p>',
}
DECKS = {
    "commented": _slide(
        "Two ways out.",
        f'<presentation:notes><draw:frame presentation:class="notes" {_BOX}><draw:text-box><text:p>{SECRET}'
        f"</text:p></draw:text-box></draw:frame></presentation:notes>"
        f'<ooo:annotation svg:x="1cm" svg:y="1cm">{_SAID}</ooo:annotation>',
    ),
    "hidden": _slide("Two ways out.") + _slide(SECRET, style='draw:style-name="slide"'),
}
BOOKS = {
    "commented": _sheet(
        "Exits",
        _cell("Two ways out.", _COMMENT) + "<table:table-cell table:formula=\"of:=[$'My lists'.A1]\"/>",
    )
    + _sheet("My lists", _cell("Stairs"), _HIDDEN_SHEET),
    "hidden": _sheet("Exits", _cell("Two ways out.")) + _sheet("Answers", _cell(SECRET), _HIDDEN_SHEET),
}


def converted(files, format, out):
    """By LibreOffice, which opens no file that it finds damaged."""
    if not shutil.which("soffice"):
        pytest.skip("run `. .ci/install-office` first")
    profile = f"-env:UserInstallation={(out.parent / 'profile').as_uri()}"
    words = ["soffice", profile, "--headless", "--convert-to", format, "--outdir", out, *files]
    subprocess.run(words, check=True, capture_output=True)
    return [out / f"{each.stem}.{format.partition(':')[0]}" for each in files]


def faults(content):
    """What would make Office call a file damaged, as far as its parts' references go."""
    parts = unzipped(content)
    types = etree.fromstring(parts.pop("[Content_Types].xml"))
    typed = {each.get("PartName")[1:] for each in types if each.get("PartName")}
    endings = {each.get("Extension") for each in types}
    found = [f"a type for no part: {name}" for name in typed - parts.keys()]
    found += [f"no type: {name}" for name in parts.keys() - typed if name.rpartition(".")[2] not in endings]
    for name in ["", *(each for each in parts if each.endswith(".xml"))]:
        folder, base = posixpath.split(name)
        links = etree.fromstring(parts.get(posixpath.join(folder, "_rels", f"{base}.rels"), b"<none/>"))
        inner = (each.get("Target") for each in links if each.get("TargetMode") != "External")
        targets = {posixpath.normpath(posixpath.join("/", folder, each))[1:] for each in inner}
        found += [f"{name} leads to no {each}" for each in targets - parts.keys()]
        used = etree.fromstring(parts.get(name, b"<none/>")).xpath(
            "//@*[contains(namespace-uri(), '/relationships')][. != '']"
        )
        found += [f"{name} uses no {id}" for id in set(used) - {each.get("Id") for each in links}]
    return found
