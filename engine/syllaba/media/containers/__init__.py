"""The structure of audio and video files: what they hold, whether they are whole, and where their tags are.

Each reader seeks from header to header, so a file's size does not matter.
"""

from dataclasses import dataclass, field
from typing import IO

Patch = tuple[int, bytes, int]
"""At an offset: these bytes, and then zeros up to a length. The file's size stays."""

# How each begins. What an import takes for a recording must lose its tags in a build, so both read these.
BOXES = rb"....(ftyp|moov|mdat)|\0...(wide|free)"
"""MP4 and QuickTime. A text may begin with the words "The free"."""
MATROSKA = rb"\x1a\x45\xdf\xa3"
ID3 = rb"ID3[\x02-\x04]\0"
MP3 = rb"\0*\xff[\xe2-\xe5\xf2-\xf5\xfa-\xfd]"
AAC = rb"\xff[\xf0\xf1\xf8\xf9]|ADIF"
WAV = rb"R(IFF|F64)....WAVE"
FLAC = rb"fLaC[\0\x80]"
OGG = rb"OggS\0"


class Truncated(ValueError):
    pass


@dataclass
class Contents:
    seconds: float | None = None
    size: tuple[int, int] | None = None
    """As it is shown."""
    video: list[str] = field(default_factory=list)
    """The codecs of its tracks."""
    audio: list[str] = field(default_factory=list)


def read_at(file: IO[bytes], at: int, count: int) -> bytes:
    file.seek(at)
    return file.read(count)


def is_padding(file: IO[bytes], at: int, end: int) -> bool:
    return not any(
        read_at(file, each, min(1 << 20, end - each)).strip(b"\0") for each in range(at, end, 1 << 20)
    )


def number_at(file: IO[bytes], at: int, count: int) -> int:
    return int.from_bytes(read_at(file, at, count))
