"""The text that a PDF holds."""

import re
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_float, c_uint
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium  # type: ignore[import-untyped]

from syllaba.errors import Rejected
from syllaba.sources.extract import Extract, Page, PagesRead

PDFIUM = threading.Lock()
"""It cannot be used from two threads at once, even on different documents."""
# PDFium puts one of these where a hyphen ended a line.
_HYPHENS = re.compile("[\x02\xad\ufffe]")
_NOT_TEXT = [getattr(pdfium.raw, f"FPDF_PAGEOBJ_{each}") for each in ("IMAGE", "PATH", "SHADING", "FORM")]


def read_pdf(file: Path, name: str, progress: PagesRead) -> Extract:
    try:
        with PDFIUM, file.open("rb") as stream, closing(pdfium.PdfDocument(stream)) as document:
            return Extract("page", list(_pages(document, progress)))
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            hint = "Open it, and save or print a copy without a password."
            raise Rejected("encrypted-source", f"{name!r} is encrypted with a password.", hint) from None
        message = f"{name!r} is damaged, cut short or not a PDF."
        raise Rejected("unreadable-source", message, "Copy, download or export it again.") from None


def _pages(document: pdfium.PdfDocument, progress: PagesRead) -> Iterator[Page]:
    for at in range(total := len(document)):
        progress(at, total)
        with closing(document[at]) as page, closing(page.get_textpage()) as words:
            text = _HYPHENS.sub("", words.get_text_range()).replace("\r\n", "\n").strip()
            pictures, drawn = 0, _annotations(page)
            for each in page.get_objects(_NOT_TEXT):
                if each.type == pdfium.raw.FPDF_PAGEOBJ_IMAGE:
                    pictures = zlib.crc32(each.get_data(), pictures or 1)
                drawn = zlib.crc32(_shape(each.raw), drawn)
        label = document.get_page_label(at)
        yield Page(text, pictures, "" if label == str(at + 1) else label, drawn)


def _shape(shape: Any) -> bytes:
    """Its place and colours, and the points of a path."""
    raw, x, y = pdfium.raw, c_float(), c_float()
    matrix, colours = raw.FS_MATRIX(), [c_uint() for _ in range(8)]
    raw.FPDFPageObj_GetMatrix(shape, matrix)
    raw.FPDFPageObj_GetFillColor(shape, *colours[:4])
    raw.FPDFPageObj_GetStrokeColor(shape, *colours[4:])
    marks = bytearray(matrix) + bytes(each.value & 255 for each in colours)
    for at in range(raw.FPDFPath_CountSegments(shape)):
        raw.FPDFPathSegment_GetPoint(raw.FPDFPath_GetPathSegment(shape, at), x, y)
        marks += bytes(x) + bytes(y)
    return bytes(marks)


def _annotations(page: pdfium.PdfPage) -> int:
    """A viewer's drawing tools make these."""
    raw, total, place = pdfium.raw, 0, pdfium.raw.FS_RECTF()
    for at in range(raw.FPDFPage_GetAnnotCount(page)):
        kind = raw.FPDFAnnot_GetSubtype(annotation := raw.FPDFPage_GetAnnot(page, at))
        if kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP) and raw.FPDFAnnot_GetRect(
            annotation, place
        ):
            total = zlib.crc32(bytes([kind]) + bytes(place), total)
        raw.FPDFPage_CloseAnnot(annotation)
    return total
