"""A box over a picture often hides a name or an answer, so it is painted into the picture."""

import re
import zlib
from cmath import rect
from dataclasses import replace
from functools import partial
from math import pi, radians
from typing import NamedTuple

from syllaba.importers.office import rasters
from syllaba.importers.office.content import File, Image
from syllaba.importers.office.package import NOTHING, Node, at, number, within
from syllaba.importers.office.pictures import DEGREE
from syllaba.importers.office.slide_order import Frame

_OUTLINES = re.compile(r"rect|ellipse|flowChart(Alternate)?Process|(round|snip)\w*Rect")
"""The box around an arrow or a brace would hide what that points at."""
_OF_THE_THEME = {"bg1": "FFFFFF", "lt1": "FFFFFF", "tx1": "000000", "dk1": "000000"}
_GREY = "808080"
# Points are complex numbers, which a product turns.
_CIRCLE = [rect(1, pi * step / 32) for step in range(64)]
_SQUARE = [1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j]


class Cover(NamedTuple):
    frame: Frame
    colour: str
    """Empty for a shape that is not painted."""
    is_round: bool
    degrees: float


def cover_of(
    shape: Node, outline: str, frame: Frame, *, is_animated: bool, space: str = "p:"
) -> Cover | None:
    """`None` where the slide shows what lies below, if only for a while. Word's tags have no `space`."""
    look = at(shape, f"{space}spPr")
    is_styled = number(at(shape, f"{space}style", "a:fillRef").get("idx")) and at(look, "a:noFill") is NOTHING
    fills = (at(look, name) for name in ("a:solidFill", "a:gradFill", "a:pattFill"))
    fill = next((each for each in fills if each is not NOTHING), NOTHING)
    is_clear = number(within(fill, "a:alpha").get("val"), 100_000) < 90_000
    if is_animated or is_clear or (fill is NOTHING and not is_styled):
        return None
    given = within(fill, "a:srgbClr").get("val", "")
    themed = _OF_THE_THEME.get(within(fill, "a:schemeClr").get("val", ""), _GREY)
    colour = given if re.fullmatch("[0-9A-Fa-f]{6}", given) else themed
    degrees = number(at(look, "a:xfrm").get("rot")) / DEGREE % 360
    return Cover(frame, colour if _OUTLINES.fullmatch(outline) else "", outline == "ellipse", degrees)


def covered(image: Image, frame: Frame, covers: list[Cover]) -> Image:
    checksum = zlib.crc32(repr((frame, covers)).encode(), image.file.checksum)
    load = partial(rasters.attempt, partial(_painted, image.file, frame, covers))
    return replace(image, file=File(image.file.name, checksum, load))


def _painted(file: File, frame: Frame, covers: list[Cover]) -> bytes:
    from PIL import ImageDraw

    picture = rasters.opened(file.load())
    kind, mode = ("JPEG", "RGB") if rasters.is_jpeg(picture) else ("PNG", "RGBA")
    canvas = picture.convert(mode)
    across, down = canvas.width / frame.width, canvas.height / frame.height
    for (left, top, width, height), colour, is_round, degrees in covers:
        middle = complex((left + width / 2 - frame.left) * across, (top + height / 2 - frame.top) * down)
        # A pixel more on each side, so that rounding leaves no edge of a letter.
        x, y, turn = width * across / 2 + 1, height * down / 2 + 1, rect(1, radians(degrees))
        outline = _CIRCLE if is_round else _SQUARE
        points = [middle + complex(each.real * x, each.imag * y) * turn for each in outline]
        ImageDraw.Draw(canvas).polygon([(each.real, each.imag) for each in points], f"#{colour}")
    return rasters.saved(canvas, kind)
