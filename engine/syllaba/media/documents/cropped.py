"""Office keeps the whole of a cropped picture, such as the rest of a screenshot. That part is blanked.

The picture keeps its size, so nothing that refers to it changes.
"""

import io
import math
import re
from collections import defaultdict
from typing import Any

from syllaba import limits
from syllaba.media.documents import Sealed
from syllaba.media.documents.parts import Parts
from syllaba.media.documents.relationships import Relationships
from syllaba.media.pictures import metadata

Crop = tuple[float, float, float, float]
"""The share that is cut from the left, top, right and bottom."""

_WHOLE: Crop = (0, 0, 0, 0)
_CROPS = re.compile(rb"""srcRect\s[^>]*?=["'][1-9]""")
_LOOKS = ("icc_profile", "dpi")
_MARGIN = 2
"""Pixels that a viewer's smoothing still reads."""
_LEAST = 0.02
"""A smaller crop trims a border, and is not worth encoding a photo again."""


def blank(parts: Parts, related: Relationships) -> None:
    links = defaultdict[str, dict[str, str]](dict)
    for link in related.to("image"):
        links[link.source][link.id] = link.target
    shown = defaultdict[str, set[Crop]](set)
    for source, pictures in links.items():
        is_cropping = source in parts.names and source.endswith(".xml") and _CROPS.search(parts.read(source))
        unused = set(pictures)
        for element in parts.root(source).iter("{*}*") if is_cropping else ():
            for id in (
                each for name, each in element.items() if "/relationships}" in name and each in pictures
            ):
                shown[pictures[id]].add(_crop_of(element))
                unused.discard(id)
        for id in unused:
            shown[pictures[id]].add(_WHOLE)
    for name, crops in shown.items():
        if all(max(each) >= _LEAST for each in crops) and parts.edits.get(name, b"") is not None:
            content = parts.read(name)
            if metadata.is_picture(content) and (blanked := _blanked(name, metadata.bare(content), crops)):
                parts.edits[name] = blanked


def _crop_of(element: Any) -> Crop:
    """Strict files write a percentage, and the others its thousandths."""
    cut = element.getparent().find("{*}srcRect") if element.tag.endswith("}blip") else None
    written = ("0" if cut is None else cut.get(side, "0") for side in "ltrb")
    found = (re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]{1,9})?)(%?)", each) for each in written)
    left, top, right, bottom = (
        float(each[1]) / (100 if each[2] else 100_000) if each else 0 for each in found
    )
    return left, top, right, bottom


def _blanked(name: str, picture: metadata.Bare, crops: set[Crop]) -> bytes | None:

    from PIL import Image

    # Viewers differ on whether a crop comes before or after a photo is turned upright.
    if picture.format not in ("PNG", "JPEG") or picture.is_animated or picture.orientation != 1:
        return None
    width, height = picture.size
    try:
        if width * height > limits.PICTURE_PIXELS:
            raise ValueError
        with Image.open(io.BytesIO(picture.content), formats=[picture.format]) as image:
            kept = []
            for left, top, right, bottom in crops:
                x, y = max(0, int(width * left) - _MARGIN), max(0, int(height * top) - _MARGIN)
                end = math.ceil(width * (1 - right)) + _MARGIN, math.ceil(height * (1 - bottom)) + _MARGIN
                kept.append(
                    (image.crop((x, y, max(x, min(width, end[0])), max(y, min(height, end[1])))), (x, y))
                )
            # A colour from its edge leaves no ringing in a JPEG.
            image.paste(kept[0][0].crop((0, 0, 1, 1)).resize(image.size))
            for part, corner in kept:
                image.paste(part, corner)
            options: dict[str, Any] = {each: image.info[each] for each in _LOOKS if each in image.info}
            options |= {"quality": "keep"} if picture.format == "JPEG" else {}
            image.save(saved := io.BytesIO(), picture.format, **options)
    except (OSError, ValueError, SyntaxError):
        sealed = Sealed("is cropped and cannot be decoded")
        sealed.within.append(name)
        raise sealed from None
    return saved.getvalue()
