"""What a Word, PowerPoint or Excel file holds for its authors alone."""

import re
from html import unescape
from typing import Any

from syllaba.media.documents import COMMENTS, HIDDEN_TEXT, NOTES, Sealed, Unsettled, cropped
from syllaba.media.documents.parts import Parts, attribute, named, remove
from syllaba.media.documents.relationships import Link, Relationships

_DROPPED = (
    *("comments", "commentsExtended", "commentsIds", "commentsExtensible", "threadedComment"),
    *("people", "person", "authors", "commentAuthors", "documenttasks", "changesInfo", "revisionInfo"),
    "notesSlide",
    # Google's editors keep a second copy of the comments in these.
    *("workbookmetadata", "presentationmetadata"),
)
_STRAY = re.compile(r"(word|ppt|xl)/((threaded)?comments|notesSlides)[\w/]*\.xml", re.IGNORECASE)
_MAIN = ("word/document.xml", "ppt/presentation.xml", "xl/workbook.xml")
_STORIES = ("officeDocument", "glossaryDocument", "header", "footer", "footnotes", "endnotes")
_PROPOSALS = (
    *("ins", "del", "moveFrom", "moveTo", "cellIns", "cellDel", "cellMerge", "conflictIns", "conflictDel"),
)
_TRACES = (
    *("commentRangeStart", "commentRangeEnd", "commentReference", "numberingChange", "tblGridChange"),
    *(f"{each}Change" for each in ("rPr", "pPr", "sectPr", "tblPr", "tblPrEx", "trPr", "tcPr")),
    *("moveFromRangeStart", "moveFromRangeEnd", "moveToRangeStart", "moveToRangeEnd"),
)
"""Where comments were, and who changed the formatting from what. No word depends on them."""
_FORMULA = re.compile(r"(?:<(?:\w+:)?(?:f|formula\d?)\b[^<>]*+>|<worksheetSource\b)((?:[^<]|<(?![/\w]))*+)")
_OFF = ("0", "false", "off")
# Excel's drawings of this old kind are often not well-formed.
_SHAPE = re.compile(rb"<(\w+:shape)\s(?:[^<]++|<(?!/?\1[\s>]))*+</\1>")
_NOTE = re.compile(rb"""ObjectType=["']Note["']""")
_DRAWN = re.compile(rb"<\w+:(?:shape|group|rect|roundrect|oval|line|image)[\s>]")
_DRAWING_USED = re.compile(rb"<(?:\w+:)?legacyDrawing\s[^<>]*+(?:(?<=/)>|></(?:\w+:)?legacyDrawing>)")


def settle(parts: Parts) -> set[str]:
    """Says what it has left out. Raises `Unsettled`."""
    related = Relationships(parts)
    if not related.to("officeDocument") and any(name in parts.names for name in _MAIN):
        raise Sealed("is damaged")
    if related.to("revisionHeaders"):
        raise Unsettled.changes()
    _check_slides(parts, related)
    _check_sheets(parts, related)
    left_out = _settle_words(parts, related)
    if any(
        named(parts.root(each.target), "comment", "cm")
        for each in related.to("comments")
        if each.target.endswith(".xml")
    ):
        left_out.add(COMMENTS)
    if any(_has_words(parts.root(each.target)) for each in related.to("notesSlide")):
        left_out.add(NOTES)
    for link in related.to("customXml"):
        if b"docsCustomData" in parts.read(link.target):
            (root := parts.root(link.target))[:] = []
            parts.write(link.target, root)
    # The small picture of the first page may show its comments.
    dropped = [*related.to(*_DROPPED, *["thumbnail"] * (COMMENTS in left_out)), *_note_boxes(parts, related)]
    related.cut(dropped, list(filter(_STRAY.fullmatch, parts.names)))
    cropped.blank(parts, related)
    return left_out


def _has_words(notes: Any) -> bool:
    """A slide's number and the date are fields, and no runs."""
    return any("".join(each.itertext()).strip() for each in named(notes, "r"))


def _check_slides(parts: Parts, related: Relationships) -> None:
    """A deck that branches hides the slides that only a link or a custom show leads to."""
    links = related.to("slide")
    slides = {each.target for each in links}
    linked = {each.target for each in links if each.source in slides and each.source != each.target}
    for deck in (each.target for each in related.to("officeDocument") if links):
        root, by_id = parts.root(deck), {each.id: each.target for each in links if each.source == deck}
        linked |= {by_id.get(value, "") for each in named(root, "sld") for value in each.values()}
        listed = (by_id[id] for each in named(root, "sldId") for id in each.values() if id in by_id)
        if hidden := [
            str(number)
            for number, name in enumerate(listed, 1)
            if name not in linked and parts.root(name).get("show") in _OFF
        ]:
            raise Unsettled.hidden("slide", hidden)


def _check_sheets(parts: Parts, related: Relationships) -> None:
    """Formulas, lists and charts may draw on a hidden sheet, and would break without it."""
    sheets = related.to("worksheet", "chartsheet")
    for book in {each.source for each in sheets if each.source.endswith(".xml")}:
        root, by_id = parts.root(book), {each.id: each.target for each in sheets}
        hidden = {
            each.get("name", ""): by_id.get(attribute(each, "id") or "")
            for each in named(root, "sheet")
            if each.get("state", "visible") != "visible"
        }
        # Excel itself names each sheet's filter and print area.
        names = (each for each in named(root, "definedName") if not each.get("name", "").startswith("_xlnm."))
        tables = {
            name: [parts.root(e.target).get("displayName") for e in related.to("table") if e.source == part]
            for name, part in hidden.items()
        }
        unused = _not_named(tables, " ".join(f"<f>{each.text}</f>" for each in names))
        for link in related.to("worksheet", "chart", "pivotCacheDefinition"):
            if unused and link.target not in hidden.values():
                unused = _not_named(unused, unescape(parts.read(link.target).decode(errors="replace")))
        if unused:
            raise Unsettled.hidden("sheet", list(map(repr, unused)))


def _not_named(sheets: dict[str, list[str]], text: str) -> dict[str, list[str]]:
    """Each sheet comes with its tables, which a formula names without their sheet."""
    formulas = " ".join(_FORMULA.findall(text)) if any(sheets.values()) else ""
    words = set(re.findall(r"[\w.\\]+", formulas))

    def is_named(name: str) -> bool:
        plain, quoted = re.escape(name), re.escape(name.replace("'", "''"))
        return bool(re.search(rf"""(?<![\w.]){plain}!|'{quoted}'!| sheet="{plain}\"""", text))

    return {
        name: tables for name, tables in sheets.items() if words.isdisjoint(tables) and not is_named(name)
    }


def _note_boxes(parts: Parts, related: Relationships) -> list[Link]:
    """Takes the comments' boxes out of a sheet's drawing, and gives the drawings that held nothing else."""
    emptied = []
    for link in related.to("vmlDrawing"):
        was = parts.read(link.target)
        if (left := _SHAPE.sub(lambda shape: b"" if _NOTE.search(shape[0]) else shape[0], was)) == was:
            continue
        parts.edits[link.target] = left
        if not _DRAWN.search(left) and link.source in parts.names:
            sheet, count = _DRAWING_USED.subn(b"", parts.read(link.source))
            if count:
                parts.edits[link.source] = sheet
                emptied.append(link)
    return emptied


def _settle_words(parts: Parts, related: Relationships) -> set[str]:
    left_out, hiding = set(), set[str | None]()
    for link in [*related.to("styles", "numbering"), *related.to(*_STORIES)]:
        if (
            not link.target.endswith(".xml")
            or "wordprocessingml" not in (root := parts.root(link.target)).tag
        ):
            continue
        # A list's definition keeps such marks after every change in the text has been accepted.
        if (marks := named(root, *_PROPOSALS)) and link.kind in _STORIES:
            raise Unsettled.changes()
        for each in (marks := marks + named(root, *_TRACES)):
            remove(each)
        hiding |= _hiding_styles(root) if link.kind == "styles" else set()
        hidden = [each for each in named(root, "t") if each.text and _is_hidden(each.getparent(), hiding)]
        for each in hidden:
            each.text = None
            left_out.add(HIDDEN_TEXT)
        if marks or hidden:
            parts.write(link.target, root)
    return left_out


def _setting(holder: Any, path: str) -> str | None:
    found = None if holder is None else holder.find("/".join(f"{{*}}{each}" for each in path.split("/")))
    return None if found is None else attribute(found, "val") or "on"


def _hiding_styles(root: Any) -> set[str | None]:
    styles = {attribute(each, "styleId"): each for each in named(root, "style")}

    def hides(style: Any) -> bool:
        # Word allows no longer a chain, and a damaged file's may be a circle.
        for _ in range(16):
            if own := _setting(style, "rPr/vanish"):
                return own not in _OFF
            style = styles.get(_setting(style, "basedOn") or "")
        return False

    return {id for id, style in styles.items() if id and hides(style)}


def _is_hidden(run: Any, hiding: set[str | None]) -> bool:
    if own := _setting(run, "rPr/vanish"):
        return own not in _OFF
    if not hiding:
        return False
    paragraph = next(run.iterancestors("{*}p"), None)
    # Two styles that both hide a text show it.
    return (_setting(run, "rPr/rStyle") in hiding) != (_setting(paragraph, "pPr/pStyle") in hiding)
