"""Takes out of a picture all that does not bear on how it looks, and leaves its pixels' bytes alone.

Location is written in Exif, XMP, IPTC and makers' own blocks, and in the previews and films that phones
append. So only known blocks stay. This needs no imaging library, which a build would have to import.
"""

import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

_START = re.compile(rb"\xff\xd8\xff|\x89PNG|RIFF....WEBP|GIF8[79]a|II\*\0|MM\0\*", re.DOTALL)
_ORIENTATION, _GPS = 0x112, 0x8825
_PRIVATE_TAGS = (269, 270, 315, 316, 700, 33723, 34377)
"""Its name, description, artist and computer, and XMP, IPTC and Photoshop's."""
_TYPE_BYTES = (1, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8)
_MARKER = re.compile(rb"\xff[^\x00\xff\x01\xd0-\xd8]")
_JPEG_KEPT = ((0xE0, b"JFIF\0"), (0xE2, b"ICC_PROFILE\0"), (0xEE, b"Adobe"))
_PNG_KEPT = (
    b"IHDR PLTE IDAT IEND tRNS cHRM gAMA iCCP sBIT sRGB cICP mDCV cLLI bKGD pHYs acTL fcTL fdAT".split()
)
_WEBP_KEPT = (b"VP8X", b"VP8 ", b"VP8L", b"ALPH", b"ICCP", b"ANIM", b"ANMF")
_GIF_KEPT = (b"NETSCAPE2.0", b"ANIMEXTS1.0", b"ICCRGBG1012")
_METADATA = re.compile(rb"eXIf|tEXt|[iz]TXt|EXIF|Exif\0|XMP |caBX|<\?xpacket|<x:xmpmeta")


@dataclass
class Bare:
    content: bytes
    """With its orientation, if that is not upright, as its only Exif."""
    format: Literal["JPEG", "PNG", "WEBP", "GIF", "TIFF"]
    size: tuple[int, int] = (0, 0)
    orientation: int = 1
    is_animated: bool = False
    is_lossless: bool = False


def is_picture(head: bytes) -> bool:
    return _START.match(head) is not None


def bare(content: bytes) -> Bare:
    """Of a file that `is_picture`. In a damaged one, what follows the damage stays up to any metadata."""
    return {0xFF: _jpeg, 0x89: _png, ord("R"): _webp, ord("G"): _gif}.get(content[0], _tiff)(content)


def _past_damage(rest: bytes) -> bytes:
    return _METADATA.split(rest, maxsplit=1)[0]


def _entries(tiff: bytes, at: int) -> Iterator[tuple[int, int, int, int]]:
    """Of one directory: each tag, its number or offset, and where its value is with its length."""
    order = "<" if tiff.startswith(b"II") else ">"
    for entry in range(at + 2, at + 2 + 12 * struct.unpack_from(f"{order}H", tiff, at)[0], 12):
        tag, type, count, offset = struct.unpack_from(f"{order}HHII", tiff, entry)
        length = count * _TYPE_BYTES[type if type < len(_TYPE_BYTES) else 0]
        value = struct.unpack_from(f"{order}H", tiff, entry + 8)[0] if type == 3 else offset
        yield tag, value, offset if length > 4 else entry + 8, length


def _first_directory(tiff: bytes) -> int:
    return int.from_bytes(tiff[4:8], "little" if tiff.startswith(b"II") else "big")


def orientation_in(exif: bytes) -> int:
    tiff = exif.removeprefix(b"Exif\0\0")
    with suppress(struct.error):
        for tag, value, _, _ in _entries(tiff, _first_directory(tiff)):
            if tag == _ORIENTATION and 1 <= value <= 8:
                return value
    return 1


def _exif(orientation: int) -> bytes:
    return struct.pack(">4sIHHHIH6x", b"MM\0*", 8, 1, _ORIENTATION, 3, 1, orientation)


def _jpeg(content: bytes) -> Bare:
    found, kept, at = Bare(b"", "JPEG"), [content[:2]], 2
    has_exif = in_scan = False
    while marker := _MARKER.search(content, at):
        start, code = marker.start(), marker[0][1]
        kept += [content[at:start]] * in_scan
        if code == 0xD9:
            kept.append(marker[0])
            break
        at = start + 2 + max(2, int.from_bytes(content[start + 2 : start + 4]))
        body, in_scan = content[start + 4 : at], code == 0xDA
        if 0xC0 <= code <= 0xCF and code not in (0xC4, 0xC8, 0xCC):
            found.size = int.from_bytes(body[3:5]), int.from_bytes(body[1:3])
        if code < 0xE0 or any(code == each and body.startswith(name) for each, name in _JPEG_KEPT):
            kept.append(content[start:at])
        elif code == 0xE1 and body.startswith(b"Exif\0") and not has_exif:
            has_exif, found.orientation = True, orientation_in(body[6:])
            if found.orientation != 1:
                kept.append(b"\xff\xe1\0\x22Exif\0\0" + _exif(found.orientation))
    else:
        kept.append(content[at:])
    found.content = b"".join(kept)
    return found


def png_chunks(content: bytes) -> Iterator[tuple[bytes, int, int]]:
    """The type, start and end of each that is whole."""
    at = 8
    while (end := at + 12 + int.from_bytes(content[at : at + 4])) <= len(content):
        yield content[at + 4 : at + 8], at, end
        at = end


def png_chunk(type: bytes, content: bytes) -> bytes:
    return len(content).to_bytes(4) + type + content + zlib.crc32(type + content).to_bytes(4)


def _png(content: bytes) -> Bare:
    size = int.from_bytes(content[16:20]), int.from_bytes(content[20:24])
    found, kept, end = Bare(b"", "PNG", size, is_lossless=True), [content[:8]], 8
    has_pixels = False
    for type, at, end in png_chunks(content):
        if type in _PNG_KEPT:
            kept.append(content[at:end])
        # Browsers pass over Exif that comes after the pixels.
        elif type == b"eXIf" and not has_pixels and (turn := orientation_in(content[at + 8 : end - 4])) != 1:
            found.orientation = turn
            kept.append(png_chunk(type, _exif(turn)))
        found.is_animated |= type == b"acTL"
        has_pixels |= type == b"IDAT"
        if type == b"IEND":
            break
    else:
        kept.append(_past_damage(content[end:]))
    found.content = b"".join(kept)
    return found


def _webp(content: bytes) -> Bare:
    found, chunks, at = Bare(b"", "WEBP"), [], 12
    end = min(len(content), 8 + int.from_bytes(content[4:8], "little"))
    while at + 8 <= end:
        type, length = struct.unpack_from("<4sI", content, at)
        chunk = content[at : (at := at + 8 + length + length % 2)]
        if type in _WEBP_KEPT:
            chunks.append(chunk)
        elif type == b"EXIF":
            found.orientation = orientation_in(chunk[8:])
        found.is_animated |= type == b"ANIM"
        found.is_lossless |= type == b"VP8L"
    if not chunks or len(first := chunks[0]) < 18:
        return Bare(_past_damage(content), "WEBP")
    if first.startswith(b"VP8X"):
        found.size = int.from_bytes(first[12:15], "little") + 1, int.from_bytes(first[15:18], "little") + 1
        is_turned = found.orientation != 1
        chunks[0] = first[:8] + bytes([first[8] & ~0b1100 | 0b1000 * is_turned]) + first[9:]
        chunks += [b"EXIF\x1a\0\0\0" + _exif(found.orientation)] * is_turned
    elif found.is_lossless:
        bits = int.from_bytes(first[9:13], "little")
        found.size = (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    else:
        width, height = struct.unpack_from("<HH", first, 14)
        found.size = width & 0x3FFF, height & 0x3FFF
    body = b"WEBP" + b"".join(chunks)
    found.content = b"RIFF" + len(body).to_bytes(4, "little") + body
    return found


def _gif(content: bytes) -> Bare:
    def palette(flags: int) -> int:
        return 6 << (flags & 7) if flags & 128 else 0

    kept, at = [], 0
    try:
        kept.append(content[: (at := 13 + palette(content[10]))])
        while content[at] in b"!,":
            end = at + 2 if content[at] == ord("!") else at + 11 + palette(content[at + 9])
            while content[end]:
                end += content[end] + 1
            block = content[at : (at := end + 1)]
            is_foreign = block.startswith(b"!\xff") and block[3:14] not in _GIF_KEPT
            kept += [block] * (not is_foreign and not block.startswith(b"!\xfe"))
        kept.append(b";" if content[at] == ord(";") else _past_damage(content[at:]))
    except IndexError:
        kept.append(_past_damage(content[at:]))
    return Bare(b"".join(kept), "GIF", is_animated=True)


def _entries_of_pages(tiff: bytes) -> Iterator[tuple[int, int, int, int]]:
    at, order, room = _first_directory(tiff), "<" if tiff.startswith(b"II") else ">", len(tiff)
    # Directories that take more room than there is have gone round in a circle.
    while at and room > 0:
        yield from _entries(tiff, at)
        length = 2 + 12 * struct.unpack_from(f"{order}H", tiff, at)[0]
        at, room = struct.unpack_from(f"{order}I", tiff, at + length)[0], room - length - 4


def _tiff(content: bytes) -> Bare:
    """Also a camera's raw file, which learners can only download. Its offsets stay as they are."""
    blanked, room = bytearray(content), len(content)
    with suppress(struct.error):
        for tag, value, at, length in _entries_of_pages(content):
            places = [(at, length)] * (tag in _PRIVATE_TAGS)
            if tag == _GPS:
                entries = [each[2:] for each in _entries(content, value)]
                places = [*entries, (value, 2 + 12 * len(entries))]
            for start, count in places:
                count = max(0, min(count, len(content) - start))
                blanked[start : start + count] = bytes(count)
                room -= max(1, count)
            if room < 0:
                break
    return Bare(bytes(blanked), "TIFF")
