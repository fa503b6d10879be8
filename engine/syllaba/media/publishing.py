"""A file as learners get it. Every build, review copy and handout reads the course's files through this.

A file is judged by its content, so the way in which it came does not matter.
"""

import hashlib
import io
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from syllaba import limits
from syllaba.errors import Rejected
from syllaba.journal import disk
from syllaba.media import documents, stripping
from syllaba.media.pictures import metadata, redrawing
from syllaba.sizes import size_in_words

_VERBATIM, _ANNOTATED = "verbatim", "annotated"
_MOST_TRIED = 20 << 20
_LEFT_OUT = "-without"
_RECIPE = 5
"""Raise this when a file would come out otherwise, so that no cached one is used."""


def is_verbatim(path: str) -> bool:
    """The author's way to publish a file with all that it holds."""
    return _VERBATIM in path.split("/")[:-1]


def _is_annotated(path: str) -> bool:
    """The author's way to hand out comments, notes and hidden parts, though no metadata."""
    return _ANNOTATED in path.split("/")[:-1]


def is_streamed(path: str, head: bytes, size: int) -> bool:
    """Whether a large file need never be in memory whole."""
    if is_verbatim(path):
        return True
    if metadata.is_picture(head) and size > 2 * limits.PICTURE_BYTES:
        message = f"{path} is too large a picture to be published: {size_in_words(size)}."
        raise Rejected("limit", message, f"Export it at a smaller size. {_as_it_is(path)}")
    return not metadata.is_picture(head) and not (stripping.may_inline(path) and size <= limits.PICTURE_BYTES)


def pieces(path: str, file: IO[bytes], seen: Callable[[bytes], object]) -> Iterator[bytes]:
    """Of a file that `is_streamed`, at its own length. `seen` is given the original bytes."""
    with _refusing(path):
        return stripping.patched(file, () if is_verbatim(path) else stripping.tags(file), seen)


def _way_into(folder: str, path: str) -> str:
    """The command has a sentence of its own, since the studio leaves such sentences out."""
    if path.startswith("media/"):
        name = f"{folder}/{path.rpartition('/')[2]}"
        return f'rename it to {name}. `syllaba media rename "{path}" "{name}"` does that.'
    return f"move it into a folder named {folder}."


def _as_it_is(path: str) -> str:
    return f"To publish it as it is, with any names and locations in it, {_way_into(_VERBATIM, path)}"


@contextmanager
def _refusing(path: str) -> Iterator[None]:
    try:
        yield
    except documents.Sealed as sealed:
        name = " in ".join([*map(repr, reversed(sealed.within)), path])
        if isinstance(sealed, documents.Unsettled):
            message = f"{name} {sealed.reason}, which learners could read."
            hint = f"{sealed.fix}, and replace the file. If it is meant so, {_way_into(_ANNOTATED, path)}"
            raise Rejected("unsettled-document", message, hint) from None
        message = f"{name} {sealed.reason}, so its metadata cannot be taken out."
        hint = f"Save it again as a plain PDF, Office, zip or MP4 file. {_as_it_is(path)}"
        raise Rejected("sealed-file", message, hint) from None


class Published:
    def __init__(self, home: Path, present: Collection[str]) -> None:
        """`present` are the hashes of the course's files. The cache holds nothing else for long."""
        self._folder, self._present = home / "published", present
        self._is_swept = False

    def _cached(self, path: str, digest: str) -> Path:
        return self._folder / f"{digest}-{_RECIPE}{'w' * _may_shrink(path)}{'a' * _is_annotated(path)}"

    def notes(self, paths: Collection[str], digest_of: Callable[[str], str]) -> Iterator[str]:
        """On what documents have lost besides metadata. An earlier build may have made their forms."""
        names = os.listdir(self._folder) if self._folder.is_dir() else ()
        digests = {name[:64] for name in names if name.endswith(_LEFT_OUT)}
        for path in (each for each in paths if digest_of(each) in digests) if digests else ():
            file = Path(f"{self._cached(path, digest_of(path))}{_LEFT_OUT}")
            if _is_own(file) and not is_verbatim(path):
                lost = file.read_text("utf-8", "replace")
                yield f"Learners get {path} without its {lost}. To keep them, {_way_into(_ANNOTATED, path)}"

    def ready(self, path: str, digest: str) -> bytes | None:
        file = self._cached(path, digest)
        with suppress(OSError):
            return file.read_bytes() if _is_own(file) and not is_verbatim(path) else None
        return None

    def is_worth_trying(self, path: str, digest: str, file: Path) -> bool:
        """Whether it is unknown if a build takes this document, and it is small enough to find out."""
        with suppress(OSError):
            is_known = is_verbatim(path) or _is_own(self._cached(path, digest))
            return not is_known and _is_own(file) and file.stat().st_size <= _MOST_TRIED
        return False

    def refusal(self, path: str, digest: str, file: Path) -> Rejected | None:
        """As a build's. Without one, a build finds the document's form ready."""
        try:
            with suppress(OSError):
                content = file.read_bytes()
                if hashlib.sha256(content).hexdigest() == digest:
                    self.document(path, digest, io.BytesIO(content))
        except Rejected as refusal:
            return refusal
        return None

    def of(self, path: str, digest: str, content: bytes) -> bytes:
        if is_verbatim(path):
            return content
        if not metadata.is_picture(content):
            made = self.document(path, digest, io.BytesIO(content))
            with _refusing(path):
                return made.read_bytes() if made else stripping.stripped(content, path)
        picture = metadata.bare(content)
        if not redrawing.needs_redrawing(picture, may_shrink=_may_shrink(path)):
            return picture.content
        redrawn = redrawing.redrawn(picture, may_shrink=_may_shrink(path))
        with suppress(OSError), self._keeping(self._cached(path, digest)) as file:
            file.write(redrawn)
        return redrawn

    def document(self, path: str, digest: str, original: IO[bytes]) -> Path | None:
        """Where a document's stripped form is. `None` for any other file, and if it has nothing to lose."""
        original.seek(0)
        if is_verbatim(path) or not documents.kind_of(original.read(stripping.HEAD), path):
            return None
        if not _is_own(cached := self._cached(path, digest)):
            from syllaba.media.documents.stripper import Stripper

            stripper = Stripper(keeps_remarks=_is_annotated(path))
            with _refusing(path), self._keeping(cached) as file:
                if not stripper.strip(original, path, file):
                    file.truncate(0)
                if stripper.left_out:
                    with self._keeping(Path(f"{cached}{_LEFT_OUT}")) as note:
                        note.write(" and ".join(sorted(stripper.left_out)).encode())
        return cached if cached.stat().st_size else None

    @contextmanager
    def _keeping(self, file: Path) -> Iterator[IO[bytes]]:
        self._folder.mkdir(exist_ok=True)
        if not self._is_swept:
            self._is_swept, present = True, set(self._present)
            for each in self._folder.iterdir():
                if each.name[:64] not in present:
                    each.unlink(missing_ok=True)
        partial = file.with_name(f"{file.name}.{os.urandom(4).hex()}")
        try:
            with partial.open("w+b") as opened:
                yield opened
            disk.sync(str(partial))
            disk.replace(str(partial), str(file))
        finally:
            partial.unlink(missing_ok=True)


def _is_own(file: Path) -> bool:
    """A link, in a course from elsewhere, would publish a file from outside it."""
    return file.is_file() and not file.is_symlink()


def _may_shrink(path: str) -> bool:
    """Elsewhere a script or a stylesheet may count on a picture's pixels."""
    return path.startswith("media/")
