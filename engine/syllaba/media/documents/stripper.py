"""Goes through a document and the files within it, at any depth."""

import io
import zlib
from collections.abc import Callable
from functools import partial
from typing import IO
from zipfile import ZipFile

from syllaba import limits
from syllaba.media import stripping
from syllaba.media.documents import (
    Sealed,
    archives,
    kind_of,
    office,
    opendocument,
    properties,
    relationships,
    rich_text,
    tarballs,
)
from syllaba.media.documents.parts import Parts
from syllaba.media.pictures import metadata

_DEEPEST = 8
_ARCHIVES = ("zip", "tar", "compressed")
_MOST_IN_MEMORY = 500 << 20


class Stripper:
    def __init__(self, *, keeps_remarks: bool) -> None:
        self._room, self._depth, self._keeps_remarks = limits.UNPACKED_BYTES, 0, keeps_remarks
        self.left_out: set[str] = set()
        """The kinds of remark that it has met and taken out."""

    def strip(self, source: IO[bytes], name: str, target: IO[bytes]) -> bool:
        """Whether `target` now holds a form that differs. Raises `Sealed`."""
        size = source.seek(0, io.SEEK_END)
        source.seek(0)
        head = source.read(stripping.HEAD)
        kind = None if metadata.is_picture(head) else kind_of(head, name)
        source.seek(0)
        if kind == "unread":
            raise Sealed("is in a format that Syllaba does not read")
        if stripping.is_recording(head):
            target.writelines(stripping.patched(source, stripping.tags(source)))
            return _checksum(target) != _checksum(source)
        if kind == "ole":
            raise Sealed("is in an old Office format, or has a password")
        if kind not in _ARCHIVES and size > _MOST_IN_MEMORY:
            raise Sealed(f"is larger than {_MOST_IN_MEMORY >> 20} MB")
        if kind and kind in (*_ARCHIVES, "pdf"):
            return self._strip_holder(source, name, kind, target)
        content = source.read()
        if kind == "rtf":
            bare, left_out = (content, set()) if self._keeps_remarks else rich_text.settle(content)
            bare = properties.bare_rtf(bare, partial(stripping.stripped, name=""))
            self.left_out |= left_out
        else:
            bare = (
                properties.bare_part(content)
                if properties.is_part(name)
                else stripping.stripped(content, name)
            )
        target.write(bare)
        return bare != content

    def _strip_holder(self, source: IO[bytes], name: str, kind: str, target: IO[bytes]) -> bool:
        if self._depth >= _DEEPEST:
            raise Sealed(f"lies more than {_DEEPEST} archives deep")
        self._depth += 1
        try:
            if kind == "zip":
                return archives.strip(source, target, self._settle, self._entry, self._unpacks)
            if kind == "tar":
                return tarballs.strip_tar(source, target, self._entry, self._unpacks)
            if kind == "compressed":
                return tarballs.strip_compressed(source, name, target, self._entry)
            from syllaba.media.documents import pdf

            return pdf.strip(source, target, self._attachment, None if self._keeps_remarks else self.left_out)
        finally:
            self._depth -= 1

    def _settle(self, archive: ZipFile) -> archives.Edits:
        parts = Parts(archive, self._unpacks)
        for sign, settle in (
            (relationships.TYPES, office.settle),
            (opendocument.MANIFEST, opendocument.settle),
        ):
            if sign in parts.names and not self._keeps_remarks:
                self.left_out |= settle(parts)
        return parts.edits

    def _unpacks(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise Sealed(f"takes the unpacked size past the limit of {limits.UNPACKED_BYTES >> 30} GB")

    def _entry(self, name: str, size: int | None, opened: Callable[[], IO[bytes]], target: IO[bytes]) -> bool:
        with opened() as packed:
            head = packed.read(stripping.HEAD)
            is_medium = metadata.is_picture(head) or stripping.is_recording(head)
            if not (
                is_medium or kind_of(head, name) or stripping.may_inline(name) or properties.is_part(name)
            ):
                return False
            self._unpacks(size or 0)
            with archives.scratch() as unpacked:
                unpacked.write(head)
                while piece := packed.read(1 << 20):
                    self._unpacks(len(piece) if size is None else 0)
                    unpacked.write(piece)
                return self.strip(unpacked, name, target)

    def _attachment(self, content: bytes, name: str) -> bytes:
        self._unpacks(len(content))
        with archives.unpacking(name):
            return made.getvalue() if self.strip(io.BytesIO(content), name, made := io.BytesIO()) else content


def _checksum(file: IO[bytes]) -> int:
    total = file.seek(0)
    while piece := file.read(1 << 20):
        total = zlib.crc32(piece, total)
    return total
