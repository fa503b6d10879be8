"""The words of Word and PowerPoint files, as their import reads them."""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from syllaba.importers.office.content import Image, Item, Paragraph, Recording, walk
from syllaba.importers.office.deck import slides_of
from syllaba.importers.office.likeness import likeness
from syllaba.importers.office.package import NOTHING, Part, at, opened
from syllaba.importers.office.plain import lines, plain
from syllaba.importers.office.slide_layout import SHAPES, placeholder
from syllaba.importers.office.word_body import Document
from syllaba.sources.extract import Extract, Page, PagesRead


def read_slides(file: Path, name: str, progress: PagesRead) -> Extract:
    with opened(file, "PowerPoint", name) as package:
        pages, drawn = [], list[int]()
        slides = slides_of(package, progress, lambda part: drawn.append(_drawn_on(part)))
        for slide, shapes in zip(slides, drawn, strict=True):
            items = [slide.title, *slide.items] if slide.title else slide.items
            text = "[Hidden slide]\n" * slide.is_hidden + plain(items)
            pages.append(Page(text, _checksum(each for _, each in _files(items)), drawn=shapes))
        return Extract("slide", pages)


def _drawn_on(slide: Part) -> int:
    shapes = (each for each in at(slide.xml, "p:cSld", "p:spTree") if each.tag in SHAPES)
    drawn = [each for each in shapes if each.tag != "p:sp" or placeholder(each) is NOTHING]
    return _checksum(likeness(slide, each) for each in (at(slide.xml, "p:cSld", "p:bg"), *drawn))


def read_word(file: Path, name: str, _progress: PagesRead) -> Extract:
    with opened(file, "Word", name) as package:
        items, drawn = list((document := Document(package)).items()), dict[int, list[int]]()
        for on_page, node in document.drawings:
            drawn.setdefault(on_page, []).append(likeness(package.main, node))
    texts: dict[int, list[str]] = {}
    files: dict[int, list[int]] = {}
    number = 1
    for page, line in lines(items):
        texts.setdefault(number := page or number, []).append(line)
    for page, checksum in _files(items):
        files.setdefault(page, []).append(checksum)
    last = max((each.pages.stop - 1 for each in walk(items) if isinstance(each, Paragraph)), default=1)
    pages = [
        Page("\n".join(texts.get(n, ())), _checksum(files.get(n, ())), drawn=_checksum(drawn.get(n, ())))
        for n in range(1, max(last, *texts, *drawn, 1) + 1)
    ]
    return Extract("page", pages)


def _files(items: list[Item]) -> Iterator[tuple[int, int]]:
    """The page and the checksum of each picture and recording."""
    for item in walk(items):
        if isinstance(item, Recording):
            yield 0, item.file.checksum
        elif isinstance(item, Paragraph):
            yield from ((item.pages.start, e.file.checksum) for e in item.inlines if isinstance(e, Image))


def _checksum(checksums: Iterable[int]) -> int:
    return zlib.crc32(b"".join(each.to_bytes(4) for each in checksums))
