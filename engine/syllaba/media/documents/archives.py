"""Zip files, which Office, OpenDocument and EPUB files are too."""

import errno
import io
import re
import shutil
import struct
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO

from syllaba.media.documents import Sealed

LEFT_OUT = re.compile(r"__MACOSX/.*|(.*/)?(\.DS_Store|Thumbs\.db)", re.DOTALL)
"""They hold where each file was downloaded from, and previews of files that are not in the archive."""
_SIGNATURE = re.compile(r"_xmlsignatures/.*|META-INF/(.*signatures\.xml|[^/]*\.SF)")
_UTF8_NAME, _UNICODE_PATH = 0x800, 0x7075
_IN_MEMORY = 8 << 20
_HEADER = 30

Replace = Callable[[str, int | None, Callable[[], IO[bytes]], IO[bytes]], bool]
"""Takes an entry's name and size, a way to open it, and where to write what replaces it, if anything does."""
Edits = dict[str, bytes | None]
"""By name, what some entries hold instead. `None` leaves one out."""


class _Entry(zipfile.ZipInfo):
    """Keeps the bytes of its name, which zipfile would spell anew. Many archivers name no encoding."""

    def __init__(self, was: zipfile.ZipInfo, size: int) -> None:
        super().__init__(was.filename, was.date_time)
        self._flag = was.flag_bits & _UTF8_NAME
        self._name = was.orig_filename.encode("utf-8" if self._flag else "cp437")
        self.create_system, self.external_attr, self.file_size = was.create_system, was.external_attr, size
        self.compress_type = zipfile.ZIP_DEFLATED if was.compress_type else zipfile.ZIP_STORED
        extra = was.extra
        while len(extra) >= 4:
            id, length = struct.unpack_from("<HH", extra)
            self.extra += extra[: 4 + length] * (id == _UNICODE_PATH)
            extra = extra[4 + length :]

    def _encodeFilenameFlags(self) -> tuple[bytes, int]:
        return self._name, self.flag_bits & ~_UTF8_NAME | self._flag


def scratch() -> IO[bytes]:
    return SpooledTemporaryFile(_IN_MEMORY)


def reading(entry: zipfile.ZipInfo) -> AbstractContextManager[None]:
    if entry.flag_bits & 1:
        raise Sealed("has a password")
    return unpacking(entry.filename)


@contextmanager
def unpacking(*name: str) -> Iterator[None]:
    """`name` is that of the entry, if the file has several."""
    try:
        yield
    except Sealed as sealed:
        sealed.within[:0] = name
        raise
    except NotImplementedError:
        raise Sealed("is compressed in a way that Syllaba does not read") from None
    except Exception as error:  # Each decompressor has errors of its own.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise Sealed("is damaged") from error


def strip(
    source: IO[bytes],
    target: IO[bytes],
    edit: Callable[[zipfile.ZipFile], Edits],
    replace: Replace,
    unpacks: Callable[[int], None],
) -> bool:
    """`replace` sees the entries as `edit` has left them.

    `unpacks` is told of the bytes that are only copied over, and may refuse them.
    """
    try:
        archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, struct.error) as error:
        # A tool for repairs would still get the files out.
        if source.seek(0, io.SEEK_END) > _HEADER:
            raise Sealed("is damaged") from error
        return False
    # Of two entries with one name, readers take the later.
    entries, out = list({each.filename: each for each in archive.infolist()}.values()), None
    with archive, ExitStack() as stack:

        def put(entry: zipfile.ZipInfo, content: IO[bytes] | None = None) -> None:
            assert out
            size = content.seek(0, 2) if content else entry.file_size
            unpacks(0 if content else size)
            with reading(entry), content or archive.open(entry) as old:
                old.seek(0)
                with out.open(_Entry(entry, size), "w") as new:
                    shutil.copyfileobj(old, new, 1 << 20)

        edits = edit(archive)
        for at, entry in enumerate(entries):
            with scratch() as made:
                edited = edits.get(entry.filename, b"")
                is_left_out = edited is None or bool(LEFT_OUT.fullmatch(entry.filename))
                opened = partial(io.BytesIO, edited) if edited else partial(archive.open, entry)
                with reading(entry):
                    is_made = not is_left_out and replace(entry.filename, entry.file_size, opened, made)
                if edited and not is_made:
                    made.seek(0)
                    made.truncate(made.write(edited))
                    is_made = True
                if out is None and (is_made or is_left_out):
                    if any(_SIGNATURE.fullmatch(each.filename) for each in entries):
                        raise Sealed("is signed")
                    out = stack.enter_context(zipfile.ZipFile(target, "w"))
                    for earlier in entries[:at]:
                        put(earlier)
                if out and not is_left_out:
                    put(entry, made if is_made else None)
    return out is not None
