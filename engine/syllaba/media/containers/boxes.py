"""The ISO base media format: MP4, M4A and QuickTime, and also HEIC and AVIF."""

import os
import struct
from collections.abc import Iterator
from itertools import islice
from typing import IO, NamedTuple

from syllaba.media.containers import Contents, Patch, Truncated, number_at, read_at

_PLAYED = {
    b"": b"ftyp moov mdat moof mfra sidx ssix styp pdin wide".split(),
    b"moov": b"mvhd trak mvex iods pssh cmov ctab clip rmra".split(),
    b"trak": b"tkhd edts mdia tref trgr tapt load clip matt imap txas".split(),
}
"""What bears on playing. Makers of cameras add boxes of their own, and editors leave old tags as padding."""
_SPHERICAL = bytes.fromhex("ffcc8263f8554a938814587a02521fdd")
_CODECS = {
    **dict.fromkeys((b"avc1", b"avc3"), "H.264"),
    **dict.fromkeys((b"hvc1", b"hev1", b"dvh1", b"dvhe"), "HEVC"),
    **dict.fromkeys((b"apch", b"apcn", b"apcs", b"apco", b"ap4h", b"ap4x"), "ProRes"),
    **dict.fromkeys((b"lpcm", b"sowt", b"twos", b"ipcm", b"in24"), "raw PCM"),
    b"vp09": "VP9",
    b"av01": "AV1",
    b"mp4v": "MPEG-4 Part 2",
    b"jpeg": "Motion JPEG",
    b"mp4a": "AAC",
    b"Opus": "Opus",
    b"fLaC": "FLAC",
    b".mp3": "MP3",
    b"alac": "Apple Lossless",
    b"ac-3": "AC-3",
    b"ec-3": "E-AC-3",
}
_USUAL_PROFILES = (66, 77, 88, 100)
_MOST_TABLE_BYTES = 32 << 20


class Box(NamedTuple):
    type: bytes
    at: int
    start: int
    """Of its content."""
    end: int


def h264(profile: int) -> str:
    return "H.264" if profile in _USUAL_PROFILES else "10-bit or 4:4:4 H.264"


def _boxes(file: IO[bytes], at: int, end: int, *, any_type: bool = False) -> Iterator[Box]:
    while at + 8 <= end:
        size, type = struct.unpack(">I4s", read_at(file, at, 8))
        start = at + 8
        if size == 1:
            size, start = number_at(file, start, 8), start + 8
        size = size or end - at
        # Some phones append data of their own.
        if size < start - at or not (any_type or all(32 <= each < 127 or each == 0xA9 for each in type)):
            return
        if at + size > end:
            raise Truncated
        yield Box(type, at, start, at + size)
        at += size


def _within(file: IO[bytes], box: Box, *path: bytes) -> Iterator[Box]:
    for child in _boxes(file, box.start, box.end):
        if child.type == path[0]:
            yield from _within(file, child, *path[1:]) if path[1:] else (child,)


def _whole(file: IO[bytes]) -> Box:
    return Box(b"", 0, 0, file.seek(0, os.SEEK_END))


def _handler(file: IO[bytes], track: Box) -> bytes:
    return next((read_at(file, each.start + 8, 4) for each in _within(file, track, b"mdia", b"hdlr")), b"")


def contents(file: IO[bytes]) -> Contents:
    # The index is often written last, so a file that was cut short has none.
    if not (movies := list(_within(file, _whole(file), b"moov"))):
        raise Truncated
    found = Contents()
    for header in _within(file, movies[0], b"mvhd"):
        width = 8 if number_at(file, header.start, 1) else 4
        at = header.start + 4 + 2 * width
        scale, ticks = number_at(file, at, 4), number_at(file, at + 4, width)
        found.seconds = ticks / scale if scale and 0 < ticks < 256**width - 1 else None
    for track in _within(file, movies[0], b"trak"):
        for table in _within(file, track, b"mdia", b"minf", b"stbl", b"stsd"):
            for entry in islice(_boxes(file, table.start + 8, table.end), 1):
                _note(file, track, entry, found)
    return found


def _note(file: IO[bytes], track: Box, entry: Box, found: Contents) -> None:
    codec = _CODECS.get(entry.type, entry.type.decode("latin-1").strip())
    if (handler := _handler(file, track)) == b"soun":
        found.audio.append(codec)
    elif handler == b"vide":
        for setup in _within(file, entry._replace(start=entry.start + 78), b"avcC"):
            codec = h264(number_at(file, setup.start + 1, 1))
        found.video.append(codec)
        for header in _within(file, track, b"tkhd"):
            width, height = (number_at(file, header.end - back, 2) for back in (8, 4))
            is_turned = number_at(file, header.end - 44, 4) == 0
            found.size = found.size or ((height, width) if is_turned else (width, height))


def tags(file: IO[bytes]) -> Iterator[Patch]:
    """Patches that blank every place where a camera or phone writes where it was.

    Raises `Truncated` or `struct.error` if damage could hide one. Players go on past it, and find the tags.
    """
    whole = _whole(file)
    boxes = list(_boxes(file, 0, whole.end))
    types = {each.type for each in boxes}
    is_picture = any(each.type == b"meta" and _holds_picture(file, each) for each in boxes)
    if not (is_picture or types >= {b"moov", b"mdat"}):
        raise Truncated
    yield from _tags(file, whole)


def _tags(file: IO[bytes], holder: Box) -> Iterator[Patch]:
    end = holder.start
    for box in _boxes(file, holder.start, holder.end, any_type=bool(holder.type)):
        end = box.end
        if is_log := box.type == b"trak" and _is_log(file, box):
            yield from _samples(file, box)
        if box.type == b"meta" and not holder.type and _holds_picture(file, box):
            yield from _items(file, box._replace(start=box.start + 4))
        elif is_log or _is_extra(file, box, holder):
            yield box.at + 4, b"free", 4
            yield box.start, b"", box.end - box.start
        elif (holder.type, box.type) in ((b"", b"moov"), (b"moov", b"trak")):
            yield from _tags(file, box)
    # QuickTime may end a list of boxes with four zeros. A fragment that cannot be found would be lost.
    if holder.end - end >= 8 and (holder.type or any(_within(file, holder, b"moov", b"mvex"))):
        raise Truncated
    # What a camera appends is in no box, and no player reads it.
    if end < holder.end:
        yield end, b"", holder.end - end


def _is_log(file: IO[bytes], track: Box) -> bool:
    """DJI's drones write their position as subtitles."""
    handlers = (read_at(file, each.start, 64) for each in _within(file, track, b"mdia", b"hdlr"))
    if not (handler := _handler(file, track)):
        raise Truncated
    return handler in (b"meta", b"camm") or any(b"DJI.Subtitle" in each for each in handlers)


def _is_extra(file: IO[bytes], box: Box, holder: Box) -> bool:
    if box.type == b"uuid":
        return read_at(file, box.start, 16) != _SPHERICAL
    return box.type not in _PLAYED[holder.type]


def _holds_picture(file: IO[bytes], meta: Box) -> bool:
    return read_at(file, meta.start + 20, 4) == b"pict"


def _samples(file: IO[bytes], track: Box) -> Iterator[Patch]:
    """Action cameras and drones log their path in a track of its own."""
    tables = {
        each.type: read_at(file, each.start + 4, min(max(each.end - each.start - 4, 0), _MOST_TABLE_BYTES))
        for holder in _within(file, track, b"mdia", b"minf", b"stbl")
        for each in _boxes(file, holder.start, holder.end)
    }
    each_size, count = struct.unpack_from(">II", listed := tables.get(b"stsz", bytes(8)))
    sizes = (size for (size,) in struct.iter_unpack(">I", listed[8:]))
    runs = {first: per for first, per, _ in struct.iter_unpack(">III", tables.get(b"stsc", b"")[4:])}
    form, offsets = (">Q", tables[b"co64"]) if b"co64" in tables else (">I", tables.get(b"stco", b""))
    per_chunk, end = 0, _whole(file).end
    for chunk, (at,) in enumerate(struct.iter_unpack(form, offsets[4:]), 1):
        per_chunk = min(runs.get(chunk, per_chunk), count)
        length = each_size * per_chunk if each_size else sum(islice(sizes, per_chunk))
        if at + length <= end:
            yield at, b"", length


def _items(file: IO[bytes], meta: Box) -> Iterator[Patch]:
    """A still picture keeps Exif and XMP as items beside its pixels, and its rotation elsewhere."""
    types = {}
    for listing in _within(file, meta, b"iinf"):
        skip = 8 if number_at(file, listing.start, 1) else 6
        for item in _within(file, listing._replace(start=listing.start + skip), b"infe"):
            width = 4 if number_at(file, item.start, 1) > 2 else 2
            if (type := read_at(file, item.start + 6 + width, 4)) in (b"Exif", b"mime"):
                types[number_at(file, item.start + 4, width)] = type
    inner = next(_within(file, meta, b"idat"), meta).start
    for id, is_inner, extents in _locations(file, meta):
        for number, (at, length) in enumerate(extents if id in types else ()):
            # Decoders refuse a picture whose Exif has no header.
            empty = b"\0\0\0\0MM\0*\0\0\0\x08" if types[id] == b"Exif" and not number else b""
            yield at + inner * is_inner, empty[:length], length


def _locations(file: IO[bytes], meta: Box) -> Iterator[tuple[int, bool, list[tuple[int, int]]]]:
    end = _whole(file).end
    for box in _within(file, meta, b"iloc"):
        at = box.start

        def take(count: int, box: Box = box) -> int:
            nonlocal at
            if (at := at + count) > box.end:
                raise Truncated
            return number_at(file, at - count, count)

        version, _, widths = take(1), take(3), take(2)
        offset, length, base, index = (widths >> shift & 15 for shift in (12, 8, 4, 0))
        id_width = 4 if version == 2 else 2
        for _ in range(take(id_width) if length else 0):
            id, method, _, start = take(id_width), take(2 * bool(version)) & 15, take(2), take(base)
            extents = [
                (take(index * bool(version)), start + take(offset), take(length))[1:] for _ in range(take(2))
            ]
            yield id, method == 1, [each for each in extents if sum(each) <= end]
