"""What stands within one paragraph of a Word document, with its tracked changes accepted."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from syllaba.importers.office import graphics, symbols
from syllaba.importers.office.content import (
    Box,
    Footnote,
    Image,
    Inline,
    Item,
    Mark,
    Paragraph,
    Remark,
    Span,
    WebVideo,
    append,
    is_followable,
    unfollowable,
)
from syllaba.importers.office.equations import equations
from syllaba.importers.office.package import NOTHING, Node, Part, at, is_on, is_set, number, value, within
from syllaba.importers.office.pictures import description, picture
from syllaba.importers.office.word_styles import Settings, Styles, font_of, settings

_SIGNS = {"w:tab": "\t", "w:ptab": "\t", "w:cr": "\n", "w:br": "\n", "w:noBreakHyphen": "\u2011"}
_UNSEEN = {"w:pPr", "w:del", "w:moveFrom", "w:sdtPr", "w:sdtEndPr"}
_DRAWN = {"w:drawing", "w:pict", "w:object", "w:contentPart", "contentPart"}
_TEXT_WIDTH = 5_943_600
"""Of a letter page with Word's margins, in the units of drawings."""
_OLD_SHAPES = {"v:shape", "v:rect", "v:roundrect", "v:oval", "v:line", "v:polyline", "v:arc", "v:curve"}


class Pagination:
    """Word stores no page numbers, only where it last broke the pages."""

    def __init__(self) -> None:
        self.page = 1
        self.is_fresh = True

    def turn(self) -> None:
        self.page, self.is_fresh = self.page + 1, True

    def begin_page(self) -> None:
        """Word marks a page's start even where a break has just made it."""
        if not self.is_fresh:
            self.turn()


@dataclass(slots=True)
class Field:
    instruction: str = ""
    shows_result: bool = False

    @property
    def link(self) -> str:
        if found := re.match(r'\s*HYPERLINK\s+(?:"([^"]*)"|([^\s\\]+))?', self.instruction, re.IGNORECASE):
            anchor = re.search(r'\\l\s+"([^"]*)"', self.instruction)
            return (found[1] or found[2] or "") + (f"#{anchor[1]}" if anchor else "")
        found = re.match(r"\s*REF\s+(\S++).*\\h", self.instruction)
        return f"#{found[1]}" if found else ""

    @property
    def lists_pages(self) -> bool:
        return re.match(r"\s*(TOC|INDEX)\b", self.instruction) is not None


@dataclass
class Story:
    """The main text, or a footnote's, a comment's or a header's."""

    part: Part
    styles: Styles
    items_in: Callable[[Node], list[Item]]
    referred: Callable[[Node], Footnote | Remark | None]
    pages: Pagination = field(default_factory=Pagination)
    fields: list[Field] = field(default_factory=list)
    """Those that are open. A field may span paragraphs."""
    drawings: list[tuple[int, Node]] = field(default_factory=list)
    """Each with its page."""


class Runs:
    def __init__(self, story: Story, inherited: Settings) -> None:
        self._story, self._inherited = story, inherited
        self.inlines: list[Inline] = []
        self.beside: list[Item] = []
        """What hangs on the paragraph and follows it, such as a text box."""
        self.anchors: list[str] = []
        self.pages = range(0)
        self.hidden = ""
        self.lists_pages = False

    def read(self, node: Node, link: str = "") -> None:
        for child in node:
            match child.tag:
                case "w:r":
                    self._run(child, link)
                case "w:hyperlink":
                    held, anchor = self._story.part.links.get(child.get("r:id", "")), child.get("w:anchor")
                    self.read(
                        child, self._usable((held.target if held else "") + (f"#{anchor}" if anchor else ""))
                    )
                case "w:fldSimple":
                    self.read(child, self._usable(Field(child.get("w:instr", "")).link) or link)
                case "m:oMath" | "m:oMathPara":
                    self._show(*equations(child))
                case "w:bookmarkStart":
                    self.anchors.append(child.get("w:name", ""))
                case tag if tag not in _UNSEEN:
                    self.read(child, link)

    def _usable(self, link: str) -> str:
        if not link or is_followable(link):
            return link
        self.beside.append(unfollowable(link))
        return ""

    def _show(self, *inlines: Inline) -> None:
        pages = self._story.pages
        for inline in inlines:
            append(self.inlines, inline)
        self.pages, pages.is_fresh = range(self.pages.start or pages.page, pages.page + 1), False

    def _run(self, run: Node, link: str) -> None:
        story, own = self._story, at(run, "w:rPr")
        style = story.styles.named(value(own, "w:rStyle"))
        format = settings(self._inherited | style.run if style.run else self._inherited, own)
        marks, is_hidden = story.styles.marks(format), is_set(format.get("w:vanish", NOTHING))
        for child in run:
            match child.tag:
                case "w:fldChar" | "w:instrText":
                    self._field(child)
                case "w:lastRenderedPageBreak":
                    story.pages.begin_page()
                case "w:br" if child.get("w:type") == "page":
                    self.inlines.append(Span(" "))
                    story.pages.turn()
                case "w:rPr":
                    pass
                case _ if not all(each.shows_result for each in story.fields):
                    pass
                case _ if is_hidden and child.tag != "w:commentReference":
                    self.hidden += "".join(each.text or "" for each in child.iter("w:t"))
                case _:
                    self._content(child, font_of(format), marks, link)

    def _field(self, node: Node) -> None:
        fields = self._story.fields
        if (kind := node.get("w:fldCharType")) == "begin":
            if (box := at(node, "w:ffData", "w:checkBox")) is not NOTHING:
                state = at(box, "w:checked") if box.find("w:checked") is not None else at(box, "w:default")
                self._show(Span("☒" if is_set(state) else "☐"))
            if entries := (choices := at(node, "w:ffData", "w:ddList")).findall("w:listEntry"):
                self._show(Span(value(entries[number(value(choices, "w:result")) % len(entries)])))
            fields.append(Field())
        elif fields and kind == "separate":
            fields[-1].shows_result = True
            self._usable(fields[-1].link)
        elif fields and kind == "end":
            fields.pop()
        elif fields:
            fields[-1].instruction += node.text or ""

    def _content(self, node: Node, font: str, marks: frozenset[Mark], link: str) -> None:
        text = _SIGNS.get(node.tag, "")
        match node.tag:
            case "w:t":
                text = symbols.as_drawn(re.sub("[\r\n]", " ", node.text or ""), font)
            case "w:sym":
                code = node.get("w:char", "")
                sign = (
                    chr(int(code, 16))
                    if re.fullmatch("(?i)[0-9a-cef][0-9a-f]{1,3}", code)
                    else symbols.UNKNOWN
                )
                text = symbols.as_drawn(sign, node.get("w:font", ""))
            case "w:ruby":
                self.read(at(node, "w:rubyBase"), link)
                text = f"({''.join(each.text or '' for each in at(node, 'w:rt').iter('w:t'))})"
            case "w:footnoteReference" | "w:endnoteReference" | "w:commentReference":
                self._place(self._story.referred(node))
            case "w:drawing":
                self._drawing(node)
            case "w:pict" | "w:object":
                self._old_drawing(node)
            case "w:contentPart" | "contentPart":
                self._place(graphics.ink())
        if node.tag in _DRAWN:
            self._story.drawings.append((self._story.pages.page, node))
        if text:
            fields = self._story.fields
            self.lists_pages |= any(each.lists_pages for each in fields)
            link = link or next(filter(is_followable, (each.link for each in fields)), "")
            self._show(Span(text, marks, link))

    def _place(self, *found: Image | Footnote | Item | None) -> None:
        for each in found:
            if isinstance(each, Image | Footnote):
                self._show(each)
            elif each:
                self._show()
                self.beside.append(each)

    def _text_box(self, shape: Node) -> None:
        if items := self._story.items_in(within(shape, "w:txbxContent")):
            # Word keeps the caption of a floating picture in a text box.
            is_figure = any(isinstance(each, Paragraph) and each.role == "caption" for each in items)
            self._place(*(items if is_figure else [Box(items)]))

    def _drawing(self, node: Node) -> None:
        part, frame = self._story.part, next(iter(node), NOTHING)
        properties, data = at(frame, "docPr"), at(frame, "a:graphic", "a:graphicData")
        share = number(at(frame, "extent").get("cx"), _TEXT_WIDTH) / _TEXT_WIDTH
        video = re.search(r'src="(https://[^"\s]+)"', within(data, "webVideoPr").get("embeddedHtml", ""))
        if is_on(properties.get("hidden")):
            self.hidden += " ".join(each.text or "" for each in data.iter("w:t")) or "A hidden drawing."
        elif video:
            self._place(WebVideo(video[1].replace("&amp;", "&"), description(properties)))
        elif at(data, "pic") is not NOTHING:
            self._place(picture(part, data, properties, share))
        elif any(each.tag in ("wsp", "wgp", "wpc") for each in data):
            if drawn := self._shapes(data):
                self._place(graphics.drawing(drawn, data, description(properties)))
        else:
            self._place(*graphics.graphic(part, data, properties))

    def _shapes(self, group: Node) -> int:
        """Places their pictures and words, and counts those that are more than a box for words."""
        drawn = 0
        for shape in group:
            if shape.tag == "pic":
                self._place(picture(self._story.part, shape, within(shape, "cNvPr"), 1))
            elif shape.tag == "graphicFrame":
                self._place(*graphics.graphic(self._story.part, within(shape, "a:graphicData"), NOTHING))
            elif shape.tag == "wsp":
                if (fill := at(shape, "spPr", "a:blipFill")) is not NOTHING:
                    self._place(picture(self._story.part, fill, at(shape, "cNvPr"), 1))
                self._text_box(shape)
                is_box = at(shape, "spPr", "a:prstGeom").get("prst", "rect") in ("rect", "roundRect")
                drawn += not (is_box and at(shape, "txbx") is not NOTHING)
            else:
                drawn += self._shapes(shape)
        return drawn

    def _old_drawing(self, node: Node) -> None:
        if node.tag == "w:object":
            alt = description(within(node, "v:shape"))
            self._place(graphics.embedded_object(within(node, "OLEObject").get("ProgID", ""), alt))
        elif drawn := self._old_shapes(node):
            self._place(graphics.drawing(drawn, node))

    def _old_shapes(self, group: Node) -> int:
        drawn = 0
        for shape in group:
            if shape.tag == "v:group":
                drawn += self._old_shapes(shape)
            elif at(shape, "v:imagedata") is not NOTHING:
                self._place(picture(self._story.part, shape, shape, 1))
            elif at(shape, "v:textbox") is not NOTHING:
                self._text_box(shape)
            elif art := at(shape, "v:textpath").get("string"):
                self._show(Span(art))
            else:
                drawn += shape.tag in _OLD_SHAPES and shape.get("hr") != "t"
        return drawn
