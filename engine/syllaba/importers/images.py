"""Tells an image by its content, and gives it a place in media/."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from xml.parsers import expat

from syllaba.course import ids, paths
from syllaba.course.draft import Draft
from syllaba.errors import Rejected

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


@dataclass(frozen=True, slots=True)
class StoredImage:
    file: Path
    suffix: str
    digest: str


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


class MediaFolder:
    """Keeps one copy of equal files, and never replaces a file."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        present = [path for path in draft.source.paths() if paths.is_under(path, "media")]
        # Names that differ only in letter case are one file on macOS and Windows.
        self._taken = {path.casefold() for path in present}
        self._by_content = {(draft.file_hash(path), _suffix(path)): path for path in present}
        self.copied: list[str] = []

    def path_of(self, image: StoredImage) -> str:
        content = (image.digest, image.suffix)
        if content not in self._by_content:
            path = self._by_content[content] = self._free_path(image)
            self._draft.put_stored(path, image.digest)
            self._taken.add(path.casefold())
            self.copied.append(path)
        return self._by_content[content]

    def _free_path(self, image: StoredImage) -> str:
        stem = ids.slug(image.file.stem, 60)
        names = [stem, f"{stem or 'image'}-{image.digest[:8]}"]
        while True:
            path = f"media/{names.pop(0) if names else ids.made_id(stem, 'image')}{image.suffix}"
            try:
                paths.check_writable(path)
            except Rejected:
                continue
            if path not in self._taken:
                return path


def _suffix(path: str) -> str:
    return Path(path).suffix.lower().replace(".jpeg", ".jpg")
