"""A shape over a picture often hides a name or an answer.

Word stores where a shape stands on the page, but not where a picture in the text does. So the shape cannot be
painted in, and the picture is left out.
"""

from syllaba.importers.office.content import Image, Loss, Paragraph
from syllaba.importers.office.package import NOTHING, Node, at, is_on, within
from syllaba.importers.office.slide_covers import paint_of

_MESSAGE = (
    "A filled shape may hide part of a picture, so the picture was left out. Take a screenshot of both, and"
    " add it as an image block."
)
_OLD_AREAS = ("v:shape", "v:rect", "v:roundrect", "v:oval", "v:polyline")
_LONGEST_STAMP = 40


def paragraphs_under_covers(root: Node) -> set[Node]:
    """Word anchors a shape to the paragraph that it is dropped on, or to the one beside that."""
    if within(root, "wsp") is NOTHING and within(root, "w:pict") is NOTHING:
        return set()
    boxed = {each for box in root.iter("w:txbxContent") for each in box.iter("w:p")}
    listed = [each for each in root.iter("w:p") if each not in boxed]
    places = (place for place, each in enumerate(listed) if _holds_cover(each))
    near = (each for place in places for each in listed[max(0, place - 1) : place + 2])
    return {inner for each in near for inner in each.iter("w:p")}


def _holds_cover(paragraph: Node) -> bool:
    shapes = [each for old in paragraph.iter("w:pict") for each in old.iter() if _is_old_cover(each)]
    for frame in (each for drawing in paragraph.iter("w:drawing") for each in drawing):
        is_above = frame.tag == "anchor" and not is_on(frame.get("behindDoc"))
        if is_above or within(frame, "pic") is not NOTHING:
            group = within(frame, "grpSpPr")
            # A shape that is filled with a picture is that picture.
            drawn = (each for each in frame.iter("wsp") if at(each, "spPr", "a:blipFill") is NOTHING)
            shapes += (each for each in drawn if paint_of(each, group, space=""))
    return not all(map(_is_text_box, shapes))


def _is_old_cover(shape: Node) -> bool:
    """Such a shape is filled unless it says otherwise."""
    if shape.tag not in _OLD_AREAS or shape.get("hr") == "t" or at(shape, "v:textpath") is not NOTHING:
        return False
    is_clear = {shape.get("filled"), at(shape, "v:fill").get("on")} & {"f", "false"}
    is_line = shape.get("connectortype") or shape.get("type") == "#_x0000_t32"
    is_behind = "z-index:-" in shape.get("style", "").replace(" ", "")
    return not (is_clear or is_line or is_behind) and at(shape, "v:imagedata") is NOTHING


def _is_text_box(shape: Node) -> bool:
    """It holds a caption, a picture or a passage. A few words may be a stamp, such as "Redacted"."""
    is_caption = any("caption" in each.get("w:val", "").lower() for each in shape.iter("w:pStyle"))
    holds_picture = any(each.tag in ("pic", "v:imagedata") for each in shape.iter())
    return (
        is_caption
        or holds_picture
        or sum(len(each.text or "") for each in shape.iter("w:t")) > _LONGEST_STAMP
    )


def take_pictures(paragraph: Paragraph) -> list[Loss]:
    pictures = [each for each in paragraph.inlines if isinstance(each, Image)]
    paragraph.inlines[:] = [each for each in paragraph.inlines if not isinstance(each, Image)]
    return [Loss("withheld-picture", _MESSAGE, each.alt, leaves_gap=True) for each in pictures]
