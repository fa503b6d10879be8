"""A Word document's paragraphs and tables, in order."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from syllaba.importers.office import symbols, word_covers
from syllaba.importers.office.content import (
    Box,
    Cell,
    Footnote,
    Item,
    Loss,
    Paragraph,
    Remark,
    Span,
    Table,
    walk,
)
from syllaba.importers.office.package import NOTHING, Node, Package, Part, at, is_set, number, value
from syllaba.importers.office.plain import plain
from syllaba.importers.office.word_runs import Runs, Story
from syllaba.importers.office.word_styles import Numbering, Styles, is_boxed, outlined, settings

_CHANGES = {"w:ins", "w:del", "w:moveFrom", "w:moveTo"}
_REMOVED = ("w:del", "w:moveFrom")


@dataclass(slots=True)
class _Found:
    item: Item
    is_boxed: bool = False


class Document:
    def __init__(self, package: Package) -> None:
        self._part = package.main
        self.styles, self.numbering = Styles(self._part), Numbering(self._part)
        self.drawings: list[tuple[int, Node]] = []
        """Those of the main text that has been read, each with its page."""
        self._footnotes = 0
        self._open: set[tuple[str, str]] = set()

    def items(self) -> Iterator[Item]:
        if (body := at(self._part.xml, "w:body")) is NOTHING:
            raise KeyError("w:body")
        return _Body(self, self._part).items(body)

    def left_out(self) -> Iterator[Loss]:
        """What belongs to no page in particular."""
        margins = (
            plain(_Body(self, each).items(each.xml)) for each in self._part.related("header", "footer")
        )
        if said := [text for text in dict.fromkeys(margins) if any(map(str.isalpha, text))]:
            yield Loss("header-or-footer", "The pages' headers and footers were left out.", "\n".join(said))
        if any(each.tag in _CHANGES for each in self._part.xml.iter()):
            yield Loss("tracked-changes", "It has tracked changes, which were read as accepted.")

    @cached_property
    def _referable(self) -> dict[tuple[str, str], tuple[Part, Node]]:
        parts = self._part.related("footnotes", "endnotes", "comments")
        return {
            (f"{each.tag}Reference", each.get("w:id", "")): (part, each)
            for part in parts
            for each in part.xml
        }

    def referred(self, reference: Node) -> Footnote | Remark | None:
        if (key := (reference.tag, reference.get("w:id", ""))) not in self._referable or key in self._open:
            return None
        part, node = self._referable[key]
        self._open.add(key)
        items = list(_Body(self, part, has_pages=False).items(node))
        self._open.remove(key)
        if node.tag == "w:comment":
            return Remark(plain(items), f"Comment by {node.get('w:author') or 'a reviewer'}")
        self._footnotes += 1
        return Footnote(str(self._footnotes), items)


def _inside(node: Node, *tags: str) -> Iterator[Node]:
    """Its children with these tags, whatever content controls and insertions wrap them."""
    for child in node:
        if child.tag in tags:
            yield child
        elif child.tag in ("w:sdt", "w:sdtContent", "w:customXml", "w:ins", "w:moveTo"):
            yield from _inside(child, *tags)


class _Body:
    def __init__(self, document: Document, part: Part, *, has_pages: bool = True) -> None:
        self._document, self._has_pages = document, has_pages
        self._story = Story(part, document.styles, lambda node: list(self.items(node)), document.referred)
        if part is part.package.main:
            self._story.drawings = document.drawings
        self._anchors: list[str] = []
        self._cells = 0
        sections = list(part.xml.iter("w:sectPr")) if part is part.package.main else []
        self._covered = word_covers.paragraphs_under_covers(part.xml) if part is part.package.main else set()
        # A section's own settings say whether it begins on a new page.
        self._after = dict(pairwise(sections))

    def items(self, container: Node) -> Iterator[Item]:
        for is_in_box, run in groupby(_tidied(self._found(container)), lambda each: each.is_boxed):
            items = (each.item for each in run)
            yield from [Box(list(items))] if is_in_box else items

    def _found(self, container: Node) -> Iterator[_Found]:
        joined: list[Node] = []
        for node in _inside(container, "w:p", "w:tbl", "w:altChunk", "w:bookmarkStart"):
            if node.tag == "w:p":
                joined.append(node)
                # With its mark deleted, a paragraph runs on into the next.
                if any(each.tag in _REMOVED for each in at(node, "w:pPr", "w:rPr")):
                    continue
            elif node.tag == "w:bookmarkStart":
                self._anchors.append(node.get("w:name", ""))
                continue
            if joined:
                yield from self._paragraph(joined)
                joined = []
            if node.tag == "w:tbl":
                yield from map(_Found, self._table(node))
            elif node.tag == "w:altChunk":
                message = (
                    "Another document is inserted here, unconverted. Save the file from Word to merge it."
                )
                yield _Found(Loss("embedded-object", message, leaves_gap=True, page=self._story.pages.page))
        if joined:
            yield from self._paragraph(joined)

    def _paragraph(self, nodes: list[Node]) -> Iterator[_Found]:
        own, pages, styles = at(nodes[-1], "w:pPr"), self._story.pages, self._document.styles
        style = styles.of_paragraph(own)
        format = settings(style.paragraph, own)
        if is_set(format.get("w:pageBreakBefore", NOTHING)):
            pages.begin_page()
        role, level = style.role, style.level
        if (outline := at(own, "w:outlineLvl")) is not NOTHING and role in ("text", "heading"):
            role, level = outlined(outline)
        # How a heading, caption or quotation looks is the course's to say.
        runs = Runs(self._story, style.run if role == "text" else {})
        for node in nodes:
            runs.read(node)
        marker = self._document.numbering.marker(format, own, value(own, "w:pStyle"))
        paragraph = Paragraph(runs.inlines, role, level, marker, runs.pages if self._has_pages else range(0))
        if not self._covered.isdisjoint(nodes):
            runs.beside += word_covers.take_pictures(paragraph)
        is_words = all(isinstance(each, Span) for each in runs.inlines)
        is_line_in_cell = self._cells and "\n" not in paragraph.text
        if role == "text" and not marker and not is_line_in_cell:
            if paragraph.is_all("code") or (paragraph.is_blank and styles.is_code(style.run)):
                paragraph.role = "code"
        elif role == "code" and not is_words:
            paragraph.role = "text"
        self._anchors += runs.anchors
        if not paragraph.is_blank:
            paragraph.anchors, self._anchors = self._anchors, []
        shown: Item = paragraph
        if runs.lists_pages or any(name.startswith("toc ") for name in style.names[:1]):
            message = "A table of contents or an index was left out: the course has its own menu."
            shown = Loss("contents", message, " ".join(paragraph.text.split()))
        is_in_box = paragraph.role in ("text", "quote") and not self._cells and is_boxed(style, format)
        for item in (shown, *runs.beside, *_losses(runs, paragraph)):
            if isinstance(item, Loss | Remark) and self._has_pages:
                item.page = item.page or runs.pages.start or pages.page
            yield _Found(item, is_in_box and not isinstance(item, Box))
        following = self._after.get(at(own, "w:sectPr"))
        if following is not None and value(following, "w:type") not in ("continuous", "nextColumn"):
            pages.begin_page()

    def _table(self, node: Node) -> Iterator[Item]:
        rows = [each for each in _inside(node, "w:tr") if at(each, "w:trPr", "w:del") is NOTHING]
        self._cells += 1
        above: dict[int, Cell] = {}
        cells = [self._row(row, above) for row in rows]
        self._cells -= 1
        if not any(cell.items for row in cells for cell in row):
            return
        if len(cells) == len(cells[0]) == 1:
            items = cells[0][0].items
            is_code = all(each.is_all("code") for each in items if isinstance(each, Paragraph))
            for each in items if is_code else ():
                if isinstance(each, Paragraph):
                    each.role = "code"
            yield from items if is_code else [Box(items)]
        else:
            yield Table(cells, _header_rows(node, rows, cells))

    def _row(self, row: Node, above: dict[int, Cell]) -> list[Cell]:
        """`above` has the cell that each column last began."""
        column = min(number(value(row, "w:trPr", "w:gridBefore")), 63)
        cells = [Cell([], column)] if column > 0 else []
        pages = self._story.pages
        start = furthest = pages.page, pages.is_fresh
        for node in _inside(row, "w:tc"):
            # Each cell of a row that spans two pages has a mark of the same break.
            pages.page, pages.is_fresh = start
            cell = Cell(list(self.items(node)), max(1, number(value(node, "w:tcPr", "w:gridSpan"))))
            furthest = max(furthest, (pages.page, pages.is_fresh), key=lambda each: (each[0], not each[1]))
            if column == 0 and cell.items and (first := _first_page(cell)) > start[0]:
                start = first, True
            if _continues(node, "w:vMerge") and column in above:
                above[column].rows += 1
                above[column].items += cell.items
            elif _continues(node, "w:hMerge") and cells:
                cells[-1].columns += cell.columns
                cells[-1].items += cell.items
            else:
                cells.append(cell)
                above[column] = cell
            column += cell.columns
        pages.page, pages.is_fresh = furthest
        return cells


def _first_page(cell: Cell) -> int:
    return next((each.pages.start for each in walk(cell.items) if isinstance(each, Paragraph)), 0)


def _continues(cell: Node, merge: str) -> bool:
    return (found := at(cell, "w:tcPr", merge)) is not NOTHING and value(found) != "restart"


def _header_rows(table: Node, rows: list[Node], cells: list[list[Cell]]) -> int:
    repeated = next(
        (n for n, row in enumerate(rows) if not is_set(at(row, "w:trPr", "w:tblHeader"))), len(rows)
    )
    first = [each for cell in cells[0] for each in cell.items if isinstance(each, Paragraph)]
    is_bold = bool(first) and all(each.is_all("bold") for each in first)
    is_denied = at(table, "w:tblPr", "w:tblLook").get("w:firstRow") in ("0", "false")
    return repeated or int(len(rows) > 1 and (is_bold or not is_denied))


def _losses(runs: Runs, paragraph: Paragraph) -> Iterator[Loss]:
    if runs.hidden.strip():
        yield Loss("hidden-text", "Hidden text was left out.", runs.hidden.strip())
    if symbols.UNKNOWN in paragraph.text:
        yield symbols.unknown()


def _tidied(found: Iterator[_Found]) -> Iterator[_Found]:
    """Empty paragraphs only make space, except within code. A table of contents is listed once."""
    blanks: list[_Found] = []
    last: Item | None = None
    for each in found:
        item = each.item
        if isinstance(item, Paragraph) and item.is_blank:
            blanks.append(each)
            continue
        if isinstance(item, Loss) and isinstance(last, Loss) and item.code == last.code == "contents":
            last.words += "\n" + item.words
            continue
        if isinstance(item, Paragraph) and isinstance(last, Paragraph) and item.role == last.role == "code":
            yield from (_Found(Paragraph([], "code")) for _ in blanks)
        yield each
        if not isinstance(item, Remark):
            blanks, last = [], item
