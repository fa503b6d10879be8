"""Takes the metadata out of a picture, a recording, or a text that holds some. Nothing is encoded again."""

import base64
import binascii
import io
import math
import re
import struct
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import IO
from urllib.parse import unquote_to_bytes

from syllaba.media import containers
from syllaba.media.containers import AAC, FLAC, ID3, MP3, OGG, WAV, Patch, Truncated, read_at
from syllaba.media.documents import Sealed
from syllaba.media.pictures import metadata

HEAD = 4096
"""An MP3 may begin with padding."""
_PIECE = 1 << 20
_BOXES = re.compile(containers.BOXES + rb"|\0\0\0.....(isom|mp4[12]|qt  |M4[AV] )", re.DOTALL)
"""Players read on where only the brand is left of an ftyp."""
_SOUND = re.compile(b"|".join((ID3, MP3, AAC, FLAC, OGG, WAV)), re.DOTALL)
_BREAK = rb"""\s++|&#x?1?[03aAdD];|%0[aAdD]|%20|\\[nr\s]|\\(?=/)|"\s*\+\s*"|'\s*\+\s*'"""
"""What XML, an address or a script may put between the letters of base64."""
_INLINE = re.compile(rb"(;(?i:base64),)((?:[A-Za-z0-9+/]++|%2[bBfF]|" + _BREAK + rb")++(?:=|%3[dD]){0,2})")
_TEXT = (".svg", ".html", ".htm", ".css", ".js", ".mjs", ".json", ".md")
_DRAWINGS_OWN = re.compile(
    rb"""\s(?:inkscape:export-filename|sodipodi:(?:absref|docbase|docname))\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+')"""
    rb"|<(dc:(?:creator|contributor|coverage)|x:xmpmeta)\b(?:[^<]++|<(?!/?\1\b))*+</\1>"
)
"""Where a drawing's author keeps it, who they are, and the XMP of the photos that were placed in it."""


def is_recording(head: bytes) -> bool:
    return bool(_BOXES.match(head) or re.match(containers.MATROSKA, head) or _SOUND.match(head))


def stripped(content: bytes, name: str) -> bytes:
    if metadata.is_picture(content):
        return metadata.bare(content).content
    if name.lower().endswith(".svg"):
        content = _DRAWINGS_OWN.sub(b"", content)
    return without_inline_metadata(content) if may_inline(name) else untagged(content)


def may_inline(path: str) -> bool:
    return path.lower().endswith(_TEXT)


def without_inline_metadata(text: bytes) -> bytes:
    """Drawing programs put a photo into an SVG as it came from the camera, under any stated type."""

    def bare(found: re.Match[bytes]) -> bytes:
        with suppress(binascii.Error):
            content = base64.b64decode(unquote_to_bytes(re.sub(_BREAK, b"", found[2])) + b"==")
            if metadata.is_picture(content):
                cleaned = metadata.bare(content).content
            else:
                cleaned = without_inline_metadata(untagged(content))
            if cleaned != content:
                return found[1] + base64.b64encode(cleaned)
        return found[0]

    return _INLINE.sub(bare, text)


def tags(file: IO[bytes]) -> Iterable[Patch]:
    """What blanks a recording's tags. Raises `Sealed`."""
    try:
        return list(_tags(file))
    except (Truncated, struct.error):
        raise Sealed("is damaged or cut short") from None


def _tags(file: IO[bytes]) -> Iterable[Patch]:
    head = read_at(file, 0, HEAD)
    if _BOXES.match(head):
        from syllaba.media.containers import boxes

        return boxes.tags(file)
    if re.match(containers.MATROSKA, head):
        from syllaba.media.containers import matroska

        return matroska.tags(file)
    if _SOUND.match(head):
        from syllaba.media.containers import sound_tags

        return sound_tags.tags(file)
    return ()


def patched(
    file: IO[bytes], patches: Iterable[Patch], seen: Callable[[bytes], object] = len
) -> Iterator[bytes]:
    """`seen` is given the original bytes."""

    def passing(count: float, instead: bytes | None = None) -> Iterator[bytes]:
        while count > 0 and (piece := file.read(int(min(count, _PIECE)))):
            seen(piece)
            count -= len(piece)
            yield piece if instead is None else instead[: len(piece)].ljust(len(piece), b"\0")
            instead = instead and b""

    patches = sorted(patches)
    file.seek(0)
    for at, content, length in patches:
        yield from passing(at - file.tell())
        yield from passing(at + length - file.tell(), content)
    yield from passing(math.inf)


def untagged(content: bytes) -> bytes:
    return b"".join(patched(file := io.BytesIO(content), tags(file)))
