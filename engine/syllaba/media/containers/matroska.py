"""Matroska, of which WebM is a kind."""

import os
import struct
from collections.abc import Iterator
from typing import IO, NamedTuple

from syllaba.media.containers import Contents, Patch, Truncated, is_padding, number_at, read_at
from syllaba.media.containers.boxes import h264

_SEGMENT, _INFO, _TRACKS, _CLUSTER, _TAGS = 0x18538067, 0x1549A966, 0x1654AE6B, 0x1F43B675, 0x1254C367
_SCALE, _DURATION, _TIME, _BLOCK = 0x2AD7B1, 0x4489, 0xE7, 0xA3
_TRACK, _CODEC, _SETUP, _VIDEO, _WIDTH, _HEIGHT = 0xAE, 0x86, 0x63A2, 0xE0, 0xB0, 0xBA
_ATTACHMENTS, _TITLE, _NAME, _CHECKSUM = 0x1941A469, 0x7BA9, 0x536E, 0xBF
_PLAYED = (0x1A45DFA3, _SEGMENT, _CLUSTER, _TAGS, _ATTACHMENTS, 0x114D9B74, 0x1C53BB6B, 0x1043A770)
"""The last three are the directory, the cues and the chapters."""
_LONGEST_INNER_ID = 0xFFFFFF
_VOID = b"\xec"
_CODECS = {"A_OPUS": "Opus", "A_VORBIS": "Vorbis", "A_MPEG/L3": "MP3", "V_MPEGH/ISO/HEVC": "HEVC"}


class _Element(NamedTuple):
    id: int
    at: int
    start: int
    end: int


def _elements(file: IO[bytes], at: int, end: int) -> Iterator[_Element]:
    """A live recording gives no size for its segment and clusters. What they hold then follows them."""
    while at < end:
        head = read_at(file, at, 12)
        id_width = 9 - head[0].bit_length()
        if id_width > 4:
            return
        width = 9 - int.from_bytes(head[id_width : id_width + 1]).bit_length()
        unknown = (1 << 7 * width) - 1
        size = int.from_bytes(head[id_width : id_width + width]) & unknown
        id, start = int.from_bytes(head[:id_width]), at + id_width + width
        element = _Element(id, at, start, start if size == unknown else start + size)
        if element.end > end:
            raise Truncated
        yield element
        at = start if id == _SEGMENT else element.end


def _values(file: IO[bytes], holder: _Element) -> dict[int, bytes]:
    return {
        each.id: read_at(file, each.start, min(each.end - each.start, 64))
        for each in _elements(file, holder.start, holder.end)
    }


def contents(file: IO[bytes]) -> Contents:
    found, scale, last = Contents(), 1_000_000, 0
    cluster_time = 0
    for element in _elements(file, 0, file.seek(0, os.SEEK_END)):
        if element.id == _INFO:
            values = _values(file, element)
            scale = int.from_bytes(values.get(_SCALE, b"")) or scale
            if len(ticks := values.get(_DURATION, b"")) in (4, 8):
                seconds = struct.unpack(">f" if len(ticks) == 4 else ">d", ticks)[0] * scale / 1e9
                found.seconds = seconds if 0 < seconds < 1e9 else None
        elif element.id == _TRACKS:
            for track in _elements(file, element.start, element.end):
                if track.id == _TRACK:
                    _note(file, track, found)
        elif found.seconds is None:
            # A browser's own recordings do not say how long they are.
            inner = _elements(file, element.start, element.end) if element.id == _CLUSTER else [element]
            for each in inner:
                if each.id == _TIME:
                    cluster_time = number_at(file, each.start, min(each.end - each.start, 8))
                elif each.id == _BLOCK:
                    offset = int.from_bytes(read_at(file, each.start + 1, 2), signed=True)
                    last = max(last, cluster_time + offset)
    found.seconds = found.seconds or last * scale / 1e9 or None
    return found


def _note(file: IO[bytes], track: _Element, found: Contents) -> None:
    values = _values(file, track)
    name = values.get(_CODEC, b"").rstrip(b"\0").decode("ascii", "replace")
    codec = _CODECS.get(name, name[2:])
    if name == "V_MPEG4/ISO/AVC":
        codec = h264(int.from_bytes(values.get(_SETUP, b"")[1:2]))
    if name.startswith("A_"):
        found.audio.append(codec)
    elif name.startswith("V_"):
        found.video.append(codec)
        for video in (each for each in _elements(file, track.start, track.end) if each.id == _VIDEO):
            width, height = (int.from_bytes(_values(file, video).get(id, b"")) for id in (_WIDTH, _HEIGHT))
            found.size = found.size or (width, height)


def tags(file: IO[bytes]) -> Iterator[Patch]:
    """Converters carry a phone's location over into these. Raises `Truncated` if damage could hide one."""
    end, reached = file.seek(0, os.SEEK_END), 0
    for element in _elements(file, 0, end):
        reached = element.start if element.id == _SEGMENT else element.end
        if element.id in (_TAGS, _ATTACHMENTS) and (length := element.end - element.at) >= 9:
            yield element.at, _VOID + b"\x01" + (length - 9).to_bytes(7), length
        elif element.id == _INFO:
            yield from _title(file, element)
        elif element.id == _TRACKS:
            yield from _track_names(file, element)
        elif element.id > _LONGEST_INNER_ID and element.id not in _PLAYED:
            raise Truncated
    if not is_padding(file, reached, end):
        raise Truncated


def _track_names(file: IO[bytes], tracks: _Element) -> Iterator[Patch]:
    inner = list(_elements(file, tracks.start, tracks.end))
    if patches := [each for track in inner if track.id == _TRACK for each in _title(file, track)]:
        yield from patches
        yield from ((each.at, _VOID, 1) for each in inner if each.id == _CHECKSUM)


def _title(file: IO[bytes], holder: _Element) -> Iterator[Patch]:
    """A string may be all zeros. A checksum of its holder would no longer fit, so that becomes padding."""
    inner = {each.id: each for each in _elements(file, holder.start, holder.end)}
    if title := inner.get(_TITLE) or inner.get(_NAME):
        yield title.start, b"", title.end - title.start
        if checksum := inner.get(_CHECKSUM):
            yield checksum.at, _VOID, 1
