"""A document's words, page by page."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path, PurePath
from typing import Literal, NamedTuple

from syllaba.errors import Rejected, first_few

PagesRead = Callable[[int, int], None]
"""Told how many are read, of how many."""

_READERS = {
    ".pdf": "pdf:read_pdf",
    ".docx": "office:read_word",
    ".pptx": "office:read_slides",
    ".xlsx": "workbook:read_cells",
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd"), "texts:read_markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html:read_html"),
    **dict.fromkeys((".txt", ".text", ".rst", ".adoc", ".csv", ".tsv", ".gift"), "texts:read_plain"),
    # What lessons include.
    **dict.fromkeys((".toml", ".yaml", ".yml", ".json", ".sql", ".sh", ".css"), "texts:read_plain"),
    **dict.fromkeys(
        (".rs", ".py", ".r", ".js", ".ts", ".go", ".java", ".c", ".h", ".cpp"), "texts:read_plain"
    ),
}


class Page(NamedTuple):
    text: str
    pictures: int = 0
    """A checksum of them, by which a later version's page is told apart."""
    label: str = ""
    """The number that is printed on it, if that is not its position."""
    drawn: int = 0
    """A checksum of its shapes, lines and charts."""


@dataclass(frozen=True, slots=True)
class Extract:
    unit: Literal["page", "slide", "part"]
    pages: list[Page]

    @property
    def remark(self) -> str | None:
        """Whatever a reader would otherwise miss without knowing."""
        unread = [n for n, page in enumerate(self.pages, 1) if page.pictures and not page.text]
        advice = "Run it through text recognition (OCR), and add it again."
        if unread and not any(page.text for page in self.pages):
            return f"It is scanned: its pages are pictures, with no text to read or search. {advice}"
        if unread:
            return f"These pages are scanned or only pictures, with no text: {first_few(unread, 20)}."
        return None if any(page.text for page in self.pages) else "It has no text."


def check_type(name: str) -> None:
    from syllaba.importers.office.archive import OLD_SUFFIXES, old_format

    if (suffix := PurePath(name).suffix.lower()) in OLD_SUFFIXES:
        raise old_format(name, OLD_SUFFIXES[suffix])
    if suffix not in _READERS:
        hint = "Save it as .pdf, .docx, .pptx, .xlsx, .md, .html or .txt."
        raise Rejected("unsupported-source", f"{name!r} is not of a type whose words can be read.", hint)


def extract(file: Path, name: str, progress: PagesRead) -> Extract:
    """The file is read as what `name` says it is."""
    check_type(name)
    module, function = _READERS[PurePath(name).suffix.lower()].split(":")
    found: Extract = getattr(import_module(f"{__package__}.{module}"), function)(file, name, progress)
    return found
