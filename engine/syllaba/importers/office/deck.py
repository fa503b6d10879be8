"""A presentation's slides, in order, each with what it says."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from syllaba.importers.office import graphics
from syllaba.importers.office.content import Item, Loss, Paragraph, Remark, Span
from syllaba.importers.office.package import NOTHING, Node, Package, Part, at, is_on, within
from syllaba.importers.office.plain import plain
from syllaba.importers.office.slide_layout import FURNITURE, Layout, placeholder
from syllaba.importers.office.slide_order import Shape, in_order
from syllaba.importers.office.slide_shapes import Shapes
from syllaba.importers.office.slide_text import Words

_FOOT = 0.88
"""How far down a slide its footers begin."""
_LONGEST_TITLE = 100


@dataclass(slots=True)
class Slide:
    number: int
    anchor: str
    section: tuple[str, str]
    """Its section's id and name."""
    is_hidden: bool
    title: Paragraph | None
    items: list[Item]


def slides_of(
    package: Package,
    progress: Callable[[int, int], None] = lambda *_: None,
    seen: Callable[[Part], object] = id,
) -> list[Slide]:
    """`seen` is given each slide while its XML is in memory."""
    deck = package.main
    listed = at(deck.xml, "p:sldIdLst").findall("p:sldId")
    sections = {
        each.get("id"): (section.get("id", ""), section.get("name", ""))
        for section in deck.xml.iter("section")
        for each in section.iter("sldId")
    }
    authors = {
        each.get("id"): each.get("name", "")
        for part in deck.related("commentAuthors", "authors")
        for each in part.xml
    }
    layouts: dict[str, Layout] = {}
    read = []
    for number, entry in enumerate(listed, 1):
        progress(number - 1, len(listed))
        if not (part := deck.linked(entry.get("r:id"))):
            raise KeyError(entry.get("r:id"))
        layout = part.needed("slideLayout")
        if layout.name not in layouts:
            layouts[layout.name] = Layout(layout.xml, layout.xml_of("slideMaster"))
        shapes = Shapes(part, layouts[layout.name])
        shapes.read(at(deck.xml, "p:sldSz"))
        is_hidden, section = part.xml.get("show") in ("0", "false"), sections.get(entry.get("id"), ("", ""))
        remarks = [*_notes(part), *_comments(part, authors)]
        read.append((Slide(number, part.name, section, is_hidden, None, remarks), shapes))
        seen(part)
        del part.xml
    _drop_typed_footers([shapes for _, shapes in read])
    for slide, shapes in read:
        slide.title, rest = _title(shapes)
        body = in_order(shapes.shapes, is_rtl=is_on(deck.xml.get("rtl")))
        slide.items = [*rest, *body, *shapes.losses, *slide.items]
    return [slide for slide, _ in read]


def _notes(slide: Part) -> Iterator[Item]:
    for part in slide.related("notesSlide"):
        shapes = (each for each in part.xml.iter("p:sp") if placeholder(each).get("type") not in FURNITURE)
        if text := plain(item for each in shapes for item in Words(part).items(at(each, "p:txBody"), [])):
            yield Remark(text)
        if any(within(part.xml, tag) is not NOTHING for tag in ("p:pic", "p:graphicFrame")):
            words = " ".join(map(graphics.said, part.xml.iter("p:graphicFrame")))
            yield Loss("notes-page", "A picture or table on the slide's notes page was left out.", words)


def _comments(slide: Part, authors: dict[str | None, str]) -> Iterator[Item]:
    def text(comment: Node) -> str:
        return at(comment, "p:text").text or graphics.said(at(comment, "txBody"))

    for part in slide.related("comments"):
        for comment in part.xml:
            for each in (comment, *comment.iter("reply")):
                if said := text(each):
                    yield Remark(said, f"Comment by {authors.get(each.get('authorId')) or 'a reviewer'}")


def _drop_typed_footers(slides: list[Shapes]) -> None:
    """The same words at the foot of most slides are a footer, though they are in an ordinary text box."""

    def at_foot(shape: Shape) -> str:
        return plain(shape.items) if shape.frame.top >= _FOOT and not shape.is_picture else ""

    counts = Counter(text for each in slides for text in set(map(at_foot, each.shapes)) if text)
    footers = {text for text, count in counts.items() if count >= max(3, len(slides) / 2)}
    unlisted = set(footers)
    for slide in slides:
        for text in sorted(unlisted.intersection(map(at_foot, slide.shapes))):
            slide.losses.append(
                Loss("header-or-footer", "A footer that most slides repeat was left out.", text)
            )
            unlisted.remove(text)
        slide.shapes = [each for each in slide.shapes if at_foot(each) not in footers]


def _title(shapes: Shapes) -> tuple[Paragraph | None, list[Item]]:
    """Without a title of its own, a slide takes its topmost words if they are short and stand apart."""
    items = shapes.title
    if not items:
        worded = [each for each in shapes.shapes if not each.is_picture]
        top = min(worded, key=lambda each: each.frame.top, default=None)
        if not top or top.frame.top > 0.5 or not _is_short(top.items):
            return None, []
        shapes.shapes = [each for each in shapes.shapes if each is not top]
        items = top.items
    lines = [each for each in items if isinstance(each, Paragraph)]
    title = Paragraph([inline for each in lines for inline in (*each.inlines, Span(" "))], "title")
    return title, [each for each in items if not isinstance(each, Paragraph)]


def _is_short(items: list[Item]) -> bool:
    lines = [
        each for each in items if isinstance(each, Paragraph) and each.role == "text" and not each.marker
    ]
    is_alike = len({each.is_all("bold") for each in lines}) == 1
    return (
        is_alike
        and len(lines) == len(items) <= 2
        and 0 < sum(len(each.text) for each in lines) <= _LONGEST_TITLE
    )
