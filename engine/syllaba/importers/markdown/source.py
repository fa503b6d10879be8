"""A file's bytes, and the replacements to make when a stretch of them is taken out."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import NamedTuple

from syllaba.importers.lesson import Address, Place


class Span(NamedTuple):
    """Offsets: in a `Source`, bytes of UTF-8, as the parser gives them."""

    start: int
    end: int


class Spans:
    """A set of offsets, given as spans that may overlap."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._merged: list[Span] = []
        for span in sorted(spans):
            if self._merged and span.start < self._merged[-1].end:
                last = self._merged.pop()
                span = Span(last.start, max(last.end, span.end))
            self._merged.append(span)
        self._starts = [span.start for span in self._merged]

    def __iter__(self) -> Iterator[Span]:
        return iter(self._merged)

    def around(self, offset: int) -> Span | None:
        index = bisect_right(self._starts, offset) - 1
        return self._merged[index] if index >= 0 and offset < self._merged[index].end else None


class Source:
    def __init__(self, data: bytes, origins: list[int]) -> None:
        """`origins` has the line of the file that each line came from."""
        self.data = data
        self._origins = origins
        self._lines = [0, *(newline.end() for newline in re.finditer(b"\n", data))]
        self._replacements: list[tuple[int, int, list[str | Address]]] = []
        self._sorted = True

    def text(self, span: Span) -> str:
        return self.data[span.start : span.end].decode()

    def line(self, offset: int) -> int:
        return bisect_right(self._lines, offset)

    def place(self, offset: int) -> Place:
        return Place("line", self._origins[self.line(offset) - 1])

    def line_start(self, offset: int) -> int:
        return self._lines[self.line(offset) - 1]

    def replace(self, span: Span, *parts: str | Address) -> None:
        self._replacements.append((*span, list(parts)))
        self._sorted = False

    def mark_address(self, span: Span, target: str, *, is_image: bool) -> Address:
        address = Address(target, self.text(span), self.place(span.start), is_image)
        self.replace(span, address)
        return address

    def take(self, span: Span) -> list[str | Address]:
        """The text with its replacements made. One that lies inside another goes with it."""
        if not self._sorted:
            self._replacements.sort(key=itemgetter(0, 1))
            self._sorted = True
        position, stop = span
        first, last = bisect_left(self._replacements, (position,)), bisect_left(self._replacements, (stop,))
        parts: list[str | Address] = []
        for start, end, new in self._replacements[first:last]:
            if start >= position:
                parts += [self.data[position:start].decode(), *new]
                position = end
        return [*parts, self.data[position:stop].decode()]
