"""A box over a picture often hides a name or an answer.

Word stores where a box stands on the page, but not where a picture in the text does. So the box cannot be
painted in, and the picture is left out.
"""

from syllaba.importers.office.content import Image, Loss, Paragraph
from syllaba.importers.office.package import NOTHING, Node, at, is_on, within
from syllaba.importers.office.slide_covers import cover_of
from syllaba.importers.office.slide_order import Frame

_MESSAGE = (
    "A filled box may hide part of a picture, so the picture was left out. Take a screenshot of both, and add"
    " it as an image block."
)


def paragraphs_under_covers(root: Node) -> set[Node]:
    """Word anchors a shape to the paragraph that it is dropped on, or to the one beside that."""
    if within(root, "wsp") is NOTHING:
        return set()
    boxed = {each for box in root.iter("w:txbxContent") for each in box.iter("w:p")}
    listed = [each for each in root.iter("w:p") if each not in boxed]
    places = (place for place, each in enumerate(listed) if any(map(_holds_cover, each.iter("w:drawing"))))
    return {each for place in places for each in listed[max(0, place - 1) : place + 2]}


def _holds_cover(drawing: Node) -> bool:
    frame = next(iter(drawing), NOTHING)
    is_above = frame.tag == "anchor" and not is_on(frame.get("behindDoc"))
    return (is_above or within(frame, "pic") is not NOTHING) and any(map(_is_cover, frame.iter("wsp")))


def _is_cover(shape: Node) -> bool:
    """One with words is a label or a caption."""
    outline = at(shape, "spPr", "a:prstGeom").get("prst", "rect")
    cover = cover_of(shape, outline, Frame(0, 0, 0, 0), is_animated=False, space="")
    return bool(cover and cover.colour) and not any(each.text for each in shape.iter("w:t"))


def take_pictures(paragraph: Paragraph) -> list[Loss]:
    pictures = [each for each in paragraph.inlines if isinstance(each, Image)]
    paragraph.inlines[:] = [each for each in paragraph.inlines if not isinstance(each, Image)]
    return [Loss("withheld-picture", _MESSAGE, each.alt, leaves_gap=True) for each in pictures]
