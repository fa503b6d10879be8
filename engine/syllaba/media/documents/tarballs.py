"""Tar archives, and single files that gzip, bzip2 or xz has compressed."""

import bz2
import gzip
import lzma
import posixpath
import tarfile
from collections.abc import Callable
from functools import partial
from typing import IO, Any

from syllaba.media.documents import Sealed
from syllaba.media.documents.archives import LEFT_OUT, Replace, scratch, unpacking

_CODECS: dict[bytes, Callable[[IO[bytes], str], Any]] = {
    # Without these, gzip would write the time and the name of the file that it is given.
    b"\x1f": lambda file, mode: gzip.GzipFile("", mode, 6, file, mtime=0),
    b"B": bz2.open,
    b"\xfd": lzma.open,
}
_TAR_SIGN = slice(257, 262)


def strip_compressed(source: IO[bytes], name: str, target: IO[bytes], replace: Replace) -> bool:
    codec = _CODECS[source.read(1)]

    def opened() -> Any:
        source.seek(0)
        return codec(source, "rb")

    with scratch() as made, unpacking():
        with opened() as packed:
            is_tar = packed.read(_TAR_SIGN.stop)[_TAR_SIGN] == b"ustar"
        inner = name[:-1] if name.lower().endswith(".svgz") else posixpath.splitext(name)[0]
        if not replace(inner + ".tar" * is_tar, None, opened, made):
            return False
        made.seek(0)
        with codec(target, "wb") as out:
            out.writelines(iter(partial(made.read, 1 << 20), b""))
    return True


def strip_tar(source: IO[bytes], target: IO[bytes], replace: Replace, unpacks: Callable[[int], None]) -> bool:
    """Each entry names the account that owned it, and macOS adds where it was downloaded from."""
    with unpacking(), tarfile.open(None, "r:", source) as old, tarfile.open(None, "w", target) as new:
        for was in old:
            if LEFT_OUT.fullmatch(was.name) or posixpath.basename(was.name).startswith("._"):
                continue
            entry = tarfile.TarInfo(was.name)
            opened: Callable[[], Any] = partial(old.extractfile, was)
            entry.mode, entry.mtime, entry.linkname = was.mode, int(was.mtime), was.linkname
            if not was.isreg():
                entry.type = was.type
                new.addfile(entry)
                continue
            with scratch() as made, unpacking(was.name):
                is_made = replace(was.name, was.size, opened, made)
                # A sparse file's holes take room once they are written out.
                unpacks(was.size * (was.issparse() and not is_made))
                entry.size = made.seek(0, 2) if is_made else was.size
                made.seek(0)
                new.addfile(entry, made if is_made else opened())
        # tarfile takes a header that it cannot read for the end.
        source.seek(old.offset)
        if any(piece.strip(b"\0") for piece in iter(partial(source.read, 1 << 20), b"")):
            raise Sealed("is damaged")
    return True
