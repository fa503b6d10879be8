"""A shape over a picture often hides a name or an answer, so it is painted into the picture."""

import re
import zlib
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from syllaba.importers.office import rasters
from syllaba.importers.office.content import File, Image
from syllaba.importers.office.outlines import Polygon, box, is_line, outlines, stretched, turned
from syllaba.importers.office.package import NOTHING, Node, at, is_on, number, within
from syllaba.importers.office.slide_order import Frame

_FILLS = ("a:solidFill", "a:gradFill", "a:pattFill", "a:blipFill")
_OF_THE_THEME = {"bg1": "FFFFFF", "lt1": "FFFFFF", "tx1": "000000", "dk1": "000000"}
_GREY = "808080"
_THICK = 76_200
"""Six points. A thinner line hides no word."""


class Paint(NamedTuple):
    colour: str
    pen: int = 0
    """The width of a line. Without one, the shape is filled."""


class Cover(NamedTuple):
    paint: Paint
    outlines: list[Polygon]
    """On the slide, in the units of drawings."""
    slide: complex
    """Its size."""
    is_arrow: bool

    def turned(self, transform: Node, frame: Frame) -> "Cover":
        middle, _ = _measures(frame, self.slide)
        return self._replace(outlines=[turned(each, transform, middle) for each in self.outlines])

    def lies_on(self, picture: Frame) -> bool:
        """An arrow that only reaches it points at it."""
        own = _around([point for each in self.outlines for point in each], self.slide, self.paint.pen / 2)
        return picture.covers(own) if self.is_arrow else own.overlaps(picture)


def paint_of(shape: Node, group: Node = NOTHING, space: str = "p:") -> Paint | None:
    """`None` if what lies below shows. `group` holds its group's fill. Word's tags have no `space`."""
    look, style = at(shape, f"{space}spPr"), at(shape, f"{space}style")
    is_styled = is_on(shape.get("useBgFill")) or number(at(style, "a:fillRef").get("idx"))
    fill = group if at(look, "a:grpFill") is not NOTHING else look
    if not is_line(look) and (colour := _colour(fill, is_styled=bool(is_styled))):
        return Paint(colour)
    pen = number(at(look, "a:ln").get("w"))
    colour = _colour(at(look, "a:ln"), is_styled=bool(number(at(style, "a:lnRef").get("idx"))))
    is_stroke = is_line(look) or at(look, "a:custGeom") is not NOTHING
    return Paint(colour, pen) if colour and is_stroke and pen >= _THICK else None


def _colour(holder: Node, *, is_styled: bool) -> str | None:
    fill = next((each for each in holder if each.tag in _FILLS), NOTHING)
    is_clear = number(within(fill, "a:alpha").get("val"), 100_000) < 90_000
    if is_clear or at(holder, "a:noFill") is not NOTHING or (fill is NOTHING and not is_styled):
        return None
    given = within(fill, "a:srgbClr").get("val", "")
    themed = _OF_THE_THEME.get(within(fill, "a:schemeClr").get("val", ""), _GREY)
    return given if re.fullmatch("[0-9A-Fa-f]{6}", given) else themed


def cover_of(shape: Node, paint: Paint, frame: Frame, slide: complex) -> Cover:
    look, (middle, half) = at(shape, "p:spPr"), _measures(frame, slide)
    placed = [[middle + point for point in each] for each in outlines(look, half)]
    is_arrow = at(look, "a:prstGeom").get("prst", "").endswith("Arrow")
    return Cover(paint, placed, slide, is_arrow).turned(at(look, "a:xfrm"), frame)


def turned_frame(frame: Frame, transform: Node, slide: complex) -> Frame:
    """Where a picture stands once it has been turned."""
    middle, half = _measures(frame, slide)
    return _around(turned([middle + each for each in box(half)], transform, middle), slide)


def _measures(frame: Frame, slide: complex) -> tuple[complex, complex]:
    """Its middle, and half its size."""
    half = stretched(complex(frame.width, frame.height), slide) / 2
    return stretched(complex(frame.left, frame.top), slide) + half, half


def _around(points: Polygon, slide: complex, margin: float = 0) -> Frame:
    xs, ys = [each.real for each in points], [each.imag for each in points]
    left, top, right, bottom = min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin
    return Frame(
        left / slide.real, top / slide.imag, (right - left) / slide.real, (bottom - top) / slide.imag
    )


def covered(image: Image, frame: Frame, covers: list[Cover]) -> Image:
    checksum = zlib.crc32(repr((frame, covers)).encode(), image.file.checksum)
    load = partial(rasters.attempt, partial(_painted, image.file, frame, covers))
    return replace(image, file=File(image.file.name, checksum, load))


def _painted(file: File, frame: Frame, covers: list[Cover]) -> bytes:
    from PIL import ImageDraw

    picture = rasters.opened(file.load())
    kind, mode = ("JPEG", "RGB") if rasters.is_jpeg(picture) else ("PNG", "RGBA")
    pen = ImageDraw.Draw(canvas := picture.convert(mode))
    for (colour, width), polygons, slide, _ in covers:
        middle, half = _measures(frame, slide)
        scale = complex(canvas.width / half.real, canvas.height / half.imag) / 2
        for polygon in polygons:
            points = [(at.real, at.imag) for at in (stretched(e - middle + half, scale) for e in polygon)]
            if not width:
                pen.polygon(points, f"#{colour}")
            # A pixel more on each side, so that rounding leaves no edge of a letter.
            thick = min(round(width * max(scale.real, scale.imag)), 2 * max(canvas.size)) + 2
            pen.line(points if width else [*points, points[0]], f"#{colour}", thick, "curve")
    return rasters.saved(canvas, kind)
