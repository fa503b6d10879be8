"""Tells what a media file is, stores it, and gives it a place in media/."""

import codecs
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from syllaba import limits
from syllaba.course import ids, paths, takes
from syllaba.course.draft import Draft
from syllaba.errors import Rejected
from syllaba.importers import images
from syllaba.media import credits
from syllaba.media.containers import AAC, BOXES, FLAC, ID3, MATROSKA, MP3, OGG, WAV

_ZIP = rb"PK\x03\x04"
_TEXT = rb"\xff\xfe|\xfe\xff|[^\0]*\Z"
# How each type of file begins. Several types share a container, so the name says which is meant.
_SIGNATURES = {
    "audio": {
        ".mp3": b"|".join((ID3, MP3, AAC)),
        ".m4a": BOXES,
        ".aac": b"|".join((ID3, AAC)),
        ".wav": WAV,
        ".flac": b"|".join((ID3, FLAC)),
        **dict.fromkeys((".ogg", ".oga", ".opus"), OGG),
    },
    "video": {
        **dict.fromkeys((".mp4", ".m4v", ".mov"), BOXES),
        ".webm": MATROSKA,
        ".ogv": OGG,
    },
    "captions": {".vtt": rb"WEBVTT(\s|\Z)", ".srt": rb"\xff\xfe|\xfe\xff|[^\0]*\d:\d\d"},
    "font": {
        ".woff2": rb"wOF2",
        ".woff": rb"wOFF",
        **dict.fromkeys((".ttf", ".otf"), rb"\0\x01\0\0|OTTO|true"),
    },
    "document": {
        ".pdf": rb".{0,1024}%PDF-",
        **dict.fromkeys((".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".epub", ".zip"), _ZIP),
        **dict.fromkeys((".doc", ".xls", ".ppt"), rb"\xd0\xcf\x11\xe0"),
        ".rtf": rb"\{\\rtf",
        **dict.fromkeys((".txt", ".csv", ".tsv", ".md"), _TEXT),
    },
}
KINDS = dict.fromkeys(images.SUFFIXES, "image") | {
    suffix: kind for kind, signatures in _SIGNATURES.items() for suffix in signatures
}
"""By suffix."""


@dataclass(frozen=True, slots=True)
class StoredFile:
    name: str
    suffix: str
    digest: str


def media_suffix(file: Path, name: str) -> str:
    """The suffix under which a file is kept. An image gets that of its real format, whatever its `name`."""
    suffix = Path(name).suffix.lower()
    if (kind := KINDS.get(suffix)) in _SIGNATURES:
        with file.open("rb") as stream:
            head = stream.read(4096).removeprefix(codecs.BOM_UTF8)
        if re.match(_SIGNATURES[kind][suffix], head, re.DOTALL):
            return suffix
    elif real := images.image_suffix(file):
        return real
    if kind:
        hint = "Check that it opens, and save it again from the program that made it."
        raise Rejected("unreadable-source", f"{name!r} does not hold what a {suffix} file does.", hint)
    hint = f"Convert it to one of these, or put it in a zip file: {', '.join(KINDS)}."
    raise Rejected("unsupported-source", f"{name!r} is not of a type that a course can use.", hint)


def stored(file: Path, suffix: str, store: Callable[[Path], str], name: str = "") -> StoredFile:
    """`name` is what it is called, if that is not the file's own name."""
    name = name or file.name
    if file.stat().st_size > limits.MEDIA_BYTES:
        message = f"{name!r} is larger than the limit of {limits.MEDIA_BYTES >> 30} GB for media."
        raise Rejected("limit", message, f"Make the {KINDS[suffix]} file smaller.")
    if suffix != ".srt":
        return StoredFile(name, suffix, store(file))
    from tempfile import TemporaryDirectory

    from syllaba.media import captions

    with TemporaryDirectory() as folder:
        (made := Path(folder, "captions")).write_bytes(
            captions.webvtt(captions.read(file.read_bytes(), name))
        )
        return StoredFile(name, ".vtt", store(made))


class MediaFolder:
    """Keeps one copy of equal files, and never replaces a file."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        present = draft.source.hashes_under("media/")
        # Names that differ only in letter case are one file on macOS and Windows, and a credit that has lost
        # its file must not pass to another.
        self._taken = {path.casefold().removesuffix(credits.SUFFIX) for path in present}
        self._by_content = {
            (draft.file_hash(path), _suffix(path)): path for path in present if not takes.is_take(path)
        }
        self.copied: list[str] = []

    def path_of(self, file: StoredFile) -> str:
        content = (file.digest, file.suffix)
        if content not in self._by_content:
            path = self._by_content[content] = self._free_path(file)
            self._draft.put_stored(path, file.digest)
            self._taken.add(path.casefold())
            self.copied.append(path)
        return self._by_content[content]

    def _free_path(self, file: StoredFile) -> str:
        stem, kind = ids.slug(Path(file.name).stem, 60), KINDS[file.suffix]
        names = [stem, f"{stem or kind}-{file.digest[:8]}"]
        while True:
            path = f"media/{names.pop(0) if names else ids.made_id(stem, kind)}{file.suffix}"
            try:
                paths.check_writable(path)
            except Rejected:
                continue
            if path not in self._taken:
                return path


def _suffix(path: str) -> str:
    return Path(path).suffix.lower().replace(".jpeg", ".jpg")
