"""A picture as the page or slide shows it."""

import posixpath
import re
import zlib
from dataclasses import dataclass
from typing import NamedTuple

from syllaba.importers.images import SUFFIXES
from syllaba.importers.office import rasters
from syllaba.importers.office.content import File, Image, Loss, is_followable
from syllaba.importers.office.package import Node, Package, Part, at, is_on, number, within

_CONVERTED = (".tif", ".tiff")
_SHOWN = (*SUFFIXES, *_CONVERTED, ".jfif", ".jpe", ".tmp", ".bin")
"""Word keeps a pasted screenshot as .tmp."""
_GUESSED = re.compile(r" ?(Description automatically generated.*|AI-generated content may be incorrect\.?)")
_FILE_NAME = re.compile(r"(\S+|[A-Za-z]:\\.*)\.(png|jpe?g|gif|svg|bmp|tiff?|[ew]mf)", re.IGNORECASE)
_SEARCH_LABEL = re.compile(r"See the source image|Related image|Image result for .*")
_WHOLE = 100_000
DEGREE = 60_000


class Framing(NamedTuple):
    crop: tuple[float, ...] = (0, 0, 0, 0)
    """The share that is cut from the left, top, right and bottom."""
    degrees: float = 0
    is_mirrored: bool = False
    is_flipped: bool = False


@dataclass(frozen=True)
class _Loader:
    """Equal for equal pictures, so that a logo on every slide is read once."""

    package: Package
    name: str
    framing: Framing

    def __call__(self) -> bytes:
        content = self.package.content(self.name)
        if self.framing == Framing() and not self.name.lower().endswith(_CONVERTED):
            return content
        # What was cropped away may be private, so a picture that cannot be cropped gives no image at all.
        otherwise = b"" if any(self.framing.crop) else content
        return rasters.attempt(lambda: _framed(content, self.framing)) or otherwise


def file_of(part: Part, framing: Framing | None = None) -> File:
    entry, framing = part.package.entry(part.name), framing or Framing()
    checksum = zlib.crc32(repr(framing).encode(), entry.CRC if entry else 0)
    return File(posixpath.basename(part.name), checksum, _Loader(part.package, part.name, framing))


def description(properties: Node) -> str:
    """Office fills alt text in with a file's name, a search engine's label, or a guess that it signs."""
    text = " ".join(
        (properties.get("descr") or properties.get("title") or properties.get("alt") or "").split()
    )
    unsigned = _GUESSED.sub("", text)
    # A guess has no full stop, so with one a person has rewritten it and left the signature.
    is_guess = unsigned != text and not re.search(r"[.!?](?: |$)", unsigned)
    return "" if is_guess or _FILE_NAME.fullmatch(text) or _SEARCH_LABEL.fullmatch(text) else unsigned


def picture(part: Part, node: Node, properties: Node, share: float) -> Image | Loss:
    """`node` holds an `a:blip` or a `v:imagedata`, and `properties` its alt text and link."""
    alt, blip, framing = description(properties), within(node, "a:blip"), _framing(node)
    id = blip.get("r:embed") or blip.get("r:link") or within(node, "v:imagedata").get("r:id")
    # Beside an SVG stands a PNG of it, which has a size and can be cropped.
    if not (held := part.linked(id) or part.linked(within(blip, "svgBlip").get("r:embed"))):
        link = part.links.get(id or "")
        where = (
            f"is kept outside the file, at {link.target[:200]}" if link and link.is_outside else "is missing"
        )
        return Loss("missing-image", f"A picture {where}. Add it as an image block.", alt, leaves_gap=True)
    if not held.name.lower().endswith(_SHOWN):
        kind = posixpath.splitext(held.name)[1][1:].upper()
        message = (
            f"A picture is in the format {kind}, which browsers do not show. Save it as PNG, and add it."
        )
        return Loss("not-an-image", message, alt, leaves_gap=True)
    link = part.links.get(at(properties, "a:hlinkClick").get("r:id", ""))
    address = link.target if link and link.is_outside and is_followable(link.target) else ""
    is_decorative = is_on(within(properties, "decorative").get("val"))
    return Image(file_of(held, framing), "" if is_decorative else alt, is_decorative, share, address)


def _framing(node: Node) -> Framing:
    cut, old, turn = within(node, "a:srcRect"), within(node, "v:imagedata"), within(node, "a:xfrm")
    sides = ("left", "top", "right", "bottom")
    crop = tuple(
        max(0, _share(cut.get(side[0]), _WHOLE) or _share(old.get(f"crop{side}"), 1)) for side in sides
    )
    return Framing(
        crop, number(turn.get("rot")) / DEGREE % 360, is_on(turn.get("flipH")), is_on(turn.get("flipV"))
    )


def _share(written: str | None, whole: int) -> float:
    found = re.fullmatch(r"(-?(?:[0-9]{0,12}\.)?[0-9]{1,20})([%f]?)", written or "")
    return float(found[1]) / {"%": 100, "f": 65536, "": whole}[found[2]] if found else 0


def _framed(content: bytes, framing: Framing) -> bytes:
    from PIL import Image as Pillow
    from PIL import ImageOps, ImageSequence

    def frame(image: Pillow.Image) -> Pillow.Image:
        left, top, right, bottom = framing.crop
        width, height = image.size
        box = (
            round(width * left),
            round(height * top),
            round(width * (1 - right)),
            round(height * (1 - bottom)),
        )
        image = image.crop(box).convert("RGB" if kind == "JPEG" else "RGBA")
        image = ImageOps.mirror(image) if framing.is_mirrored else image
        image = ImageOps.flip(image) if framing.is_flipped else image
        return image.rotate(-framing.degrees, Pillow.Resampling.BICUBIC, expand=True)

    with rasters.opened(content) as image:
        kind = "JPEG" if rasters.is_jpeg(image) and not framing.degrees % 90 else "PNG"
        if image.format != "GIF":
            return rasters.saved(frame(image), kind)
        first, *rest = map(frame, ImageSequence.Iterator(image))
        return rasters.saved(first, "GIF", save_all=True, append_images=rest, disposal=2)
