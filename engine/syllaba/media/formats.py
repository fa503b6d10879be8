"""Tells a file's format by how it begins, and says which names fit it."""

import re
from pathlib import Path, PurePosixPath

from syllaba.importers.images import image_suffix
from syllaba.importers.media import KINDS as _USABLE
from syllaba.media.containers import AAC, BOXES, FLAC, MATROSKA, MP3, OGG, WAV
from syllaba.media.containers.sound import after_tag

# Each with its name, its suffixes, and how it begins. Pictures that browsers show are told by `image_suffix`.
_TABLE: dict[str, tuple[str, str, bytes]] = {
    "png": ("a PNG picture", ".png", b""),
    "jpg": ("a JPEG picture", ".jpg .jpeg .jfif", b""),
    "gif": ("a GIF picture", ".gif", b""),
    "webp": ("a WebP picture", ".webp", b""),
    "avif": ("an AVIF picture", ".avif", b""),
    "bmp": ("a BMP picture", ".bmp", b""),
    "ico": ("an icon", ".ico", b""),
    "svg": ("an SVG drawing", ".svg", b""),
    "heic": ("a HEIC picture", ".heic .heif", rb"....ftyp(he[iv][cxms]|m[is]f1)"),
    "tiff": ("a TIFF picture", ".tiff .tif", rb"II\*\0|MM\0\*"),
    "mp4": ("an MP4 or QuickTime recording", ".mp4 .m4v .mov .m4a .3gp", BOXES),
    "webm": ("a WebM recording", ".webm .mkv", MATROSKA + rb".{0,48}\x42\x82.{1,8}webm"),
    "mkv": ("a Matroska recording", ".mkv .webm", MATROSKA),
    "ogg": ("an Ogg recording", ".ogg .oga .opus .ogv", OGG),
    "wav": ("a WAV recording", ".wav", WAV),
    "flac": ("a FLAC recording", ".flac", FLAC),
    "aac": ("an AAC recording", ".aac", AAC),
    "avi": ("an AVI video", ".avi", rb"RIFF....AVI "),
    "asf": ("a Windows Media recording", ".wmv .wma", rb"\x30\x26\xb2\x75\x8e\x66\xcf\x11"),
    "flv": ("a Flash video", ".flv", rb"FLV\x01"),
    "mpeg": ("an MPEG video", ".mpg .mpeg", rb"\0\0\x01\xba"),
    "mpegts": ("an MPEG transport stream", ".mts .m2ts", rb"(?=.{0,400}\0)((.{4})?G.{187}){4}"),
    "aiff": ("an AIFF recording", ".aiff .aif", rb"FORM....AIF[FC]"),
    "mp3": ("an MP3 recording", ".mp3", MP3),
    "woff2": ("a WOFF2 font", ".woff2", rb"wOF2"),
    "woff": ("a WOFF font", ".woff", rb"wOFF"),
    "ttf": ("a TrueType or OpenType font", ".ttf .otf", rb"(\0\x01\0\0|OTTO|true)\0"),
    "pdf": ("a PDF document", ".pdf", rb"%PDF-"),
    "zip": ("a zip archive", ".zip .docx .xlsx .pptx .odt .ods .odp .epub", rb"PK\x03\x04"),
    "html": ("a web page", "", rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html)"),
}
NAMES = {format: name for format, (name, _, _) in _TABLE.items()}
SUFFIXES = {format: suffixes.split() for format, (_, suffixes, _) in _TABLE.items()}
FOREIGN = frozenset({"heic", "tiff", "mkv", "avi", "asf", "flv", "mpeg", "mpegts", "aiff"})
"""Formats that come in only by being converted."""
KINDS = (
    dict.fromkeys((".heic", ".heif", ".tif", ".tiff", ".jfif"), "image")
    | dict.fromkeys((".mkv", ".avi", ".wmv", ".flv", ".mpg", ".mpeg", ".mts", ".m2ts", ".3gp"), "video")
    | dict.fromkeys((".wma", ".aif", ".aiff"), "audio")
    | {".sbv": "captions"}
    | _USABLE
)
"""By suffix."""


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def usual(suffix: str) -> str:
    """Of two spellings of one suffix."""
    return suffix.lower().replace(".jpeg", ".jpg")


def kind_of(name: str) -> str:
    return KINDS.get(suffix_of(name), "other")


def format_of(file: Path) -> str:
    """It is "" for text, and for whatever else has no signature here."""
    if suffix := image_suffix(file):
        return suffix[1:]
    with file.open("rb") as stream:
        stream.seek(after_tag(stream))
        head = stream.read(4096)
    signed = ((format, start) for format, (_, _, start) in _TABLE.items() if start)
    return next((format for format, start in signed if re.match(start, head, re.DOTALL)), "")
