"""PDF. Pages, tags, links and forms stay. What nothing refers to, such as an old revision, goes."""

import errno
import logging
import re
import threading
from collections.abc import Callable, Iterator
from typing import IO, Any

from pypdf import PdfReader
from pypdf.generic import (
    ArrayObject,
    DictionaryObject,
    IndirectObject,
    NameObject,
    NumberObject,
    StreamObject,
)

from syllaba.media.documents import COMMENTS, Sealed
from syllaba.media.documents.annotations import Annotations, at
from syllaba.media.documents.properties import bare_xmp

_INFO_KEPT = ("/Title", "/Trapped", "/GTS_PDFXVersion", "/GTS_PDFXConformance")
_INFO_HARMLESS = (*_INFO_KEPT, "/Producer", "/CreationDate", "/ModDate")
"""A file with no more than these is left as it is."""
_DROPPED = ("/Metadata", "/PieceInfo", "/PTEX.FileName", "/PTEX.InfoDict")
_SIGNS = re.compile(rb"/Annot|/Author|/Metadata|/EmbeddedFile|/Encrypt|/ObjStm|Exif\0")
"""In a file that cannot be read, that it may have something to lose."""
_LOSS = re.compile(r"Pdf\w+Error|Stream length not defined")
_JPEG = ("/DCTDecode", "/DCT")


def strip(
    source: IO[bytes], target: IO[bytes], bare: Callable[[bytes, str], bytes], left_out: set[str] | None
) -> bool:
    """`bare` strips a file that the document holds. Without `left_out` to note them in, comments stay."""
    logging.getLogger("pypdf").addHandler(losses := _Losses())
    try:
        annotations = None if left_out is None else Annotations()
        is_changed = _Stripping(PdfReader(source), bare, annotations).write(target)
        if losses.found:
            raise ValueError
        if left_out is not None and annotations and annotations.had_comments:
            left_out.add(COMMENTS)
        return is_changed
    except Sealed:
        raise
    except Exception as error:  # On a damaged file pypdf raises errors of any type.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        source.seek(0)
        if _SIGNS.search(source.read()):
            raise Sealed("has parts that Syllaba cannot read") from error
        return False
    finally:
        logging.getLogger("pypdf").removeHandler(losses)


class _Losses(logging.Handler):
    """pypdf only logs that it has passed over part of an object, which a viewer may well have drawn."""

    def __init__(self) -> None:
        super().__init__()
        self.found, self._thread = False, threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        self.found |= record.thread == self._thread and bool(_LOSS.match(record.getMessage()))


class _Stripping:
    def __init__(
        self, reader: PdfReader, bare: Callable[[bytes, str], bytes], annotations: Annotations | None
    ) -> None:
        self._reader, self._bare, self._annotations = reader, bare, annotations
        self._is_changed = self._is_signed = False
        self._attached: dict[int, str] = {}
        if reader.is_encrypted and not reader.decrypt(""):
            raise Sealed("has a password")

    def write(self, target: IO[bytes]) -> bool:
        """pypdf's own writer copies by recursion, which a long document with linked pages overflows."""
        reader = self._reader
        info = {name: each for name, each in (reader.metadata or {}).items() if each.get_object()}
        self._is_changed = not info.keys() <= set(_INFO_HARMLESS)
        trailer = DictionaryObject({k: v for k, v in reader.trailer.items() if k in ("/Root", "/ID")})
        kept = DictionaryObject({name: each for name, each in info.items() if name in _INFO_KEPT})
        target.write(f"{reader.pdf_header}\n".encode() + b"%\xe2\xe3\xcf\xd3\n")
        places: dict[int, tuple[int, int]] = {}

        def put(reference: IndirectObject, value: Any) -> None:
            places[reference.idnum] = target.tell(), reference.generation
            target.write(b"%d %d obj\n" % (reference.idnum, reference.generation))
            value.write_to_stream(target)
            target.write(b"\nendobj\n")

        for reference, value in self._objects([trailer, kept]):
            put(reference, value)
        put(own := IndirectObject(max(places) + 1, 0, reader), kept)
        trailer |= {NameObject("/Info"): own, NameObject("/Size"): NumberObject(own.idnum + 1)}
        start = target.tell()
        target.write(b"xref\n0 1\n0000000000 65535 f \n")
        target.writelines(b"%d 1\n%010d %05d n \n" % (id, *places[id]) for id in sorted(places))
        target.write(b"trailer\n")
        trailer.write_to_stream(target)
        target.write(b"\nstartxref\n%d\n%%%%EOF\n" % start)
        self._is_changed |= bool(self._annotations and self._annotations.is_changed)
        # Signing adds a revision itself.
        self._is_changed |= not self._is_signed and self._has_revisions()
        if self._is_changed and (self._is_signed or reader.is_encrypted):
            raise Sealed("is signed" if self._is_signed else "is protected against changes")
        return self._is_changed

    def _has_revisions(self) -> bool:
        """Editors append to a file, so what was deleted is still in it. One made for the web has two ends."""
        self._reader.stream.seek(0)
        content: bytes = self._reader.stream.read()
        return content.count(b"%%EOF") > 1 + (b"/Linearized" in content[:1024])

    def _objects(self, roots: list[Any]) -> Iterator[tuple[IndirectObject, Any]]:
        """Each that can be reached, stripped."""
        root, seen = self._reader.root_object, set()
        due = [reference for each in roots for reference in self._strip(each, root)]
        while due:
            if (reference := due.pop()).idnum not in seen and (value := reference.get_object()) is not None:
                seen.add(reference.idnum)
                due += self._strip(value, root)
                if isinstance(value, StreamObject):
                    self._strip_stream(value, self._attached.get(reference.idnum))
                yield reference, value

    def _strip(self, value: Any, root: DictionaryObject) -> Iterator[IndirectObject]:
        """Gives the references that are left in it."""
        if isinstance(value, IndirectObject):
            yield value
        elif isinstance(value, DictionaryObject):
            self._is_signed |= "/ByteRange" in value
            if self._annotations:
                self._annotations.settle(value)
            for name in _DROPPED:
                is_kept = name == "/Metadata" and value is root and self._strip_xmp(at(value, name))
                if name in value and not is_kept:
                    del value[name]
                    self._is_changed = True
            if isinstance(files := at(value, "/EF"), DictionaryObject):
                name = str(at(value, "/UF") or at(value, "/F") or "an attachment")
                self._attached |= {each.idnum: name for each in files.values() if hasattr(each, "idnum")}
            for each in value.values():
                yield from self._strip(each, root)
        elif isinstance(value, ArrayObject):
            for each in value:
                yield from self._strip(each, root)

    def _strip_xmp(self, stream: Any) -> bool:
        if not isinstance(stream, StreamObject) or (bare := bare_xmp(stream.get_data())) is None:
            return False
        if bare != stream.get_data().strip(b"\0 \r\n"):
            self._replace(stream, bare)
        return True

    def _strip_stream(self, stream: StreamObject, name: str | None) -> None:
        filters = at(stream, "/Filter")
        is_jpeg = (filters[-1:] if isinstance(filters, list) else [filters]) in [[each] for each in _JPEG]
        if not (is_jpeg or name) or (bare := self._bare(was := stream.get_data(), name or "")) == was:
            return
        settings = at(stream, "/DecodeParms")
        self._replace(stream, bare)
        if is_jpeg:
            stream[NameObject("/Filter")] = NameObject(_JPEG[0])
            if settings:
                stream[NameObject("/DecodeParms")] = settings[-1] if isinstance(settings, list) else settings

    def _replace(self, stream: StreamObject, content: bytes) -> None:
        for name in ("/Filter", "/DecodeParms", "/DL", "/Params"):
            stream.pop(name, None)
        StreamObject.set_data(stream, content)
        self._is_changed = True
