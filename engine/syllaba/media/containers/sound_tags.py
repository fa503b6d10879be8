"""Patches that blank the tags of MP3, AAC, WAV, FLAC and Ogg files.

Converters carry a phone's location over into these, and a cover picture brings its own.
"""

import os
import re
import struct
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import IO

from syllaba.media.containers import Patch, Truncated, number_at, read_at
from syllaba.media.containers.sound import after_tag, wav_chunks

_WAV_KEPT = (b"fmt ", b"data", b"fact", b"ds64", b"cue ", b"smpl")
_WAV_TAG = re.compile(rb"LIST....INFO|(?:id3|ID3) ....ID3|(?:bext|iXML|_PMX)..\0\0[ -~]{4}", re.DOTALL)
_PIECE = 1 << 20
_FLAC_PADDING, _FLAC_TAGS, _FLAC_LAST = 1, (2, 4, 6), 128
_COMMENTS = re.compile(rb"\x03vorbis|OpusTags|\x81theora|[\x04\x84]...", re.DOTALL)
_MOST_PAGES = 1000
"""Of up to 64 kB, before the sound begins."""
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def tags(file: IO[bytes]) -> Iterator[Patch]:
    """Raises `Truncated` if damage could hide a tag."""
    end, start = file.seek(0, os.SEEK_END), after_tag(file)
    if start > end:
        raise Truncated
    if start:
        # An ID3 tag with no flags may hold nothing but padding.
        yield 5, b"", 1
        yield 10, b"", start - 10
    head = read_at(file, start, 4)
    if head == b"fLaC":
        yield from _flac(file, start + 4, end)
    elif head == b"OggS":
        yield from _ogg(file, start)
    elif head in (b"RIFF", b"RF64"):
        yield from _wav(file, end)
    else:
        yield from _trailers(file, end)


def _trailers(file: IO[bytes], end: int) -> Iterator[Patch]:
    """An MP3 may end with an APE tag, and then one of ID3's first version."""
    if end > 128 and read_at(file, end - 128, 3) == b"TAG":
        end -= 128
        yield end + 3, b"", 125
    if end > 32 and read_at(file, end - 32, 8) == b"APETAGEX":
        (size,) = struct.unpack("<I", read_at(file, end - 20, 4))
        if 32 <= size <= end:
            yield end - size, b"", size - 32
            yield end - 16, b"", 4


def _flac(file: IO[bytes], at: int, end: int) -> Iterator[Patch]:
    while (after := at + 4 + number_at(file, at + 1, 3)) <= end:
        is_last, type = divmod(number_at(file, at, 1), _FLAC_LAST)
        if type in _FLAC_TAGS:
            yield at, bytes([is_last * _FLAC_LAST | _FLAC_PADDING]), 1
            yield at + 4, b"", after - at - 4
        if is_last:
            return
        at = after
    raise Truncated


def _wav(file: IO[bytes], end: int) -> Iterator[Patch]:
    unread = 12
    for name, at, size in wav_chunks(file):
        # Where the sound gives no length, what follows is sound too.
        if at + 8 + size > end or (name == b"data" and not size) or not re.fullmatch(rb"[ -~]{4}", name):
            if any(_WAV_TAG.search(read_at(file, each, _PIECE + 16)) for each in range(unread, end, _PIECE)):
                raise Truncated
            return
        if name not in _WAV_KEPT:
            yield at, b"JUNK", 4
            yield at + 8, b"", size
            unread = at + 8 + size


def _header_pages(file: IO[bytes], at: int) -> Iterator[tuple[int, bytearray]]:
    while len(head := read_at(file, at, 27)) == 27 and head.startswith(b"OggS"):
        sizes = file.read(head[26])
        page = bytearray(head + sizes + file.read(sum(sizes)))
        if len(page) < 27 + head[26] + sum(sizes) or page[22:26] != _checksum(page):
            raise Truncated
        yield at, page
        if struct.unpack_from("<q", head, 6)[0] > 0:
            return
        at += len(page)
    if head:
        raise Truncated


def _ogg(file: IO[bytes], start: int) -> Iterator[Patch]:
    """Each stream's second packet is its comments, which may run over several pages."""
    pages = dict(islice(_header_pages(file, start), _MOST_PAGES))
    ended, parts = Counter[bytes](), defaultdict[bytes, list[memoryview]](list)
    for page in pages.values():
        stream, at = bytes(page[14:18]), 27 + page[26]
        for size in page[27:at]:
            if ended[stream] == 1:
                parts[stream].append(memoryview(page)[at : at + size])
            ended[stream] += size < 255
            at += size
    for packet in parts.values():
        if opening := _COMMENTS.match(bytes(packet[0])):
            _empty(packet, opening[0])
    for at, page in pages.items():
        page[22:26] = _checksum(page)
        yield at, bytes(page), len(page)


def _empty(packet: list[memoryview], opening: bytes) -> None:
    """No comments, after a blank name of the encoder that takes up all the room."""
    closing = bytes(4) + b"\x01" * (opening == b"\x03vorbis")
    if (room := sum(map(len, packet)) - len(opening) - 4 - len(closing)) >= 0:
        content, at = opening + room.to_bytes(4, "little") + bytes(room) + closing, 0
        for part in packet:
            part[:] = content[at : (at := at + len(part))]


def _checksum(page: bytearray) -> bytes:
    """Ogg's CRC is zlib's with every bit in the opposite order, and with no inversions."""
    mirrored = zlib.crc32((page[:22] + bytes(4) + page[26:]).translate(_MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return mirrored.to_bytes(4).translate(_MIRRORED)
