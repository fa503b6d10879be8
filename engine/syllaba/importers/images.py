"""Tells an image by its content."""

import re
from contextlib import suppress
from pathlib import Path
from xml.parsers import expat

_SIGNATURES = {
    ".png": rb"\x89PNG\r\n\x1a\n",
    ".jpg": rb"\xff\xd8\xff",
    ".gif": rb"GIF8[79]a",
    ".webp": rb"RIFF....WEBP",
    ".avif": rb"....ftypavi[fs]",
    ".bmp": rb"BM....\0\0\0\0",
    ".ico": rb"\0\0\x01\0[^\0]\0",
}
SUFFIXES = (*_SIGNATURES, ".jpeg", ".svg")
_HEAD_BYTES = 1 << 16


def image_suffix(file: Path) -> str | None:
    """The suffix for what the file really holds, if that is an image which browsers show."""
    with file.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
    for suffix, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return suffix
    return ".svg" if _root_element(head).rpartition(":")[2] == "svg" else None


def _root_element(head: bytes) -> str:
    names: list[str] = []
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda name, _attributes: names.append(name)
    with suppress(expat.ExpatError, LookupError, ValueError):
        parser.Parse(head)
    return names[0] if names else ""
