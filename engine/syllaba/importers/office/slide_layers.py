"""Pictures that lie on each other, such as pins on a map, become the one picture that the slide shows."""

import zlib
from dataclasses import replace
from functools import partial

from syllaba.importers.office import rasters
from syllaba.importers.office.content import File, Image, Loss, Paragraph
from syllaba.importers.office.slide_covers import Cover, covered
from syllaba.importers.office.slide_order import Frame, Shape

_MOST = 100
"""Each picture is compared with every other, so any more on one slide stay as they are."""
_WIDEST = 1600
_FLAT = (".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff")
Layers = list[tuple[Frame, Image]]


def flattened(shapes: list[Shape], covers: list[tuple[range, Cover]]) -> tuple[list[Shape], list[Loss]]:
    """`shapes` are in the order that they are drawn. Each cover comes with the places of those below it."""
    shapes, losses = _under_covers(shapes, covers)
    pictures = [(at, each.frame, image) for at, each in enumerate(shapes) if (image := _image(each))][:_MOST]
    stacks: dict[int, Layers] = {}
    for at, frame, image in pictures:
        base = next((n for n, layers in stacks.items() if _lies_on(frame, image, *layers[0])), at)
        stacks.setdefault(base, []).append((frame, image))
    merged = {at for at, _, _ in pictures} - stacks.keys()
    kept = [
        _as_one(shape, stacks[at]) if len(stacks.get(at, ())) > 1 else shape
        for at, shape in enumerate(shapes)
        if at not in merged
    ]
    bases = [layers[0][0] for layers in stacks.values()]
    if any(one is not other and one.covers(other) for one in bases for other in bases):
        message = "Pictures that lay over each other came over one by one. Make one picture of them."
        losses.append(Loss("layered-pictures", message))
    return kept, losses


def _under_covers(shapes: list[Shape], covers: list[tuple[range, Cover]]) -> tuple[list[Shape], list[Loss]]:
    shapes, losses = [*shapes], []
    for at, shape in enumerate(shapes):
        match shape.items:
            case [Paragraph([Image() as image]), *rest]:
                if above := [each for below, each in covers if at in below and each.lies_on(shape.frame)]:
                    shapes[at] = replace(
                        shape, items=[Paragraph([covered(image, shape.frame, above)]), *rest]
                    )
                    message = "A shape lay over a picture, and is painted into it. Check what it hides."
                    losses = [Loss("covered-picture", message)]
    return shapes, losses


def _image(shape: Shape) -> Image | None:
    match shape.items:
        case [Paragraph([Image() as image])] if shape.is_picture:
            return image
    return None


def _lies_on(frame: Frame, image: Image, below: Frame, base: Image) -> bool:
    """One as large as the other is more likely to take its place, in an animation."""
    is_flat = all(each.file.name.lower().endswith(_FLAT) and not each.link for each in (image, base))
    return is_flat and below.covers(frame) and 0 < 2 * frame.width * frame.height < below.width * below.height


def _as_one(shape: Shape, layers: Layers) -> Shape:
    base = layers[0][1]
    checksum = zlib.crc32(repr([(frame, each.file.checksum) for frame, each in layers]).encode())
    alt = " ".join(dict.fromkeys(each.alt for _, each in layers if each.alt))
    file = File(base.file.name, checksum, partial(rasters.attempt, partial(_drawn, layers)))
    image = replace(base, file=file, alt=alt, is_decorative=base.is_decorative and not alt)
    return replace(shape, items=[Paragraph([image])])


def _drawn(layers: Layers) -> bytes:
    from PIL import Image as Pillow

    def opened(image: Image) -> Pillow.Image:
        return rasters.opened(image.file.load()).convert("RGBA")

    frames = [frame for frame, _ in layers]
    left, top = min(each.left for each in frames), min(each.top for each in frames)
    right, bottom = max(each.right for each in frames), max(each.bottom for each in frames)
    # Frames are shares of the slide, so the lowest picture's own proportions give the scale.
    width, height = opened(layers[0][1]).size
    across, down = width / frames[0].width, height / frames[0].height
    scale = min(_WIDEST / max(across * (right - left), down * (bottom - top)), 2)
    across, down = across * scale, down * scale
    canvas = Pillow.new("RGBA", (round((right - left) * across), round((bottom - top) * down)))
    for frame, image in layers:
        size = max(1, round(frame.width * across)), max(1, round(frame.height * down))
        corner = round((frame.left - left) * across), round((frame.top - top) * down)
        canvas.alpha_composite(opened(image).resize(size), corner)
    return rasters.saved(canvas, "PNG")
