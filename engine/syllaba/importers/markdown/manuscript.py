"""A file's text while its dialect is rewritten as plain Markdown.

What Markdown cannot say, such as a callout or a question, becomes a `Box` between two marks. The words in
it stay in the text, so their links, images and footnotes are read with all the others.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import pyromark

from syllaba import limits
from syllaba.course import links
from syllaba.errors import Rejected
from syllaba.importers.lesson import Block, Note, Place, Text, as_markdown, gap
from syllaba.importers.markdown.own_words import own_words
from syllaba.importers.markdown.source import Span, Spans

# No lesson holds a NUL, so none can forge a mark.
MARK = re.compile(rb"<!--\0([+-])(\d+)-->\n")
_OPAQUE_HTML = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style|pre|textarea)\b.*?(?:</\1\s*>|\Z)", re.I | re.S)
_MOST_LINES = 500_000
_GROWTH = 4
"""Marks and includes may make that many times as many."""

BoxKind = Literal[
    "callout", "card", "panel", "tabs", "columns", "quote", "plain", "private", "block", "field"
]


TITLED = ("callout", "card", "panel")


@dataclass(frozen=True, slots=True, eq=False)
class Box:
    kind: BoxKind
    title: str = ""
    tone: str = "note"
    block: Block | None = None
    is_named: bool = False
    """The author gave the title, so a heading does not replace it."""


@dataclass(frozen=True, slots=True, eq=False)
class Field:
    """Markdown in an element, which is still to be read."""

    markdown: str


class Edit(NamedTuple):
    start: int
    end: int
    new: str = ""


class Literals:
    """Where nothing is markup. Offsets are in characters."""

    def __init__(self, text: str) -> None:
        data, byte, character = text.encode(), 0, 0
        found: dict[str, list[Span]] = {"Fenced": [], "Indented": [], "inline": []}
        for event, at in pyromark.events_with_range(text, options=links.dialect()):
            match event:
                case {"Start": {"CodeBlock": kind}}:
                    spans = found["Indented" if kind == "Indented" else "Fenced"]
                case {"Code": _} | {"InlineMath": _} | {"DisplayMath": _}:
                    spans = found["inline"]
                case _:
                    continue
            character += len(data[byte : at["start"]].decode())
            byte = at["start"]
            spans.append(Span(character, character + len(data[byte : at["end"]].decode())))
        self.fenced, self.indented = Spans(found["Fenced"]), Spans(found["Indented"])
        self.code = Spans(span for spans in found.values() for span in spans)
        opaque, position = [], 0
        while opening := _OPENING.search(text, position):
            position = opening.end()
            if not self.code.around(opening.start()) and (html := _OPAQUE_HTML.match(text, opening.start())):
                # Its first character is left out, so that a pattern can match the comment or script itself.
                opaque.append(Span(html.start() + 1, position := html.end()))
        self.all = Spans([*self.code, *opaque])


_OPENING = re.compile(r"<!--|<(?:script|style|pre|textarea)[\s>]", re.I)


class Manuscript:
    def __init__(self, text: str) -> None:
        _check_lines(text.count("\n"))
        self.text = text
        self.lines = list(range(1, text.count("\n") + 2))
        """For each of its lines, the line of the file that it came from."""
        self.boxes: list[Box] = []
        self.fields: dict[Box, Field] = {}
        self.notes: list[Note] = []
        self.language = "en"

    def word(self, english: str) -> str:
        return own_words(self.language).get(english, english)

    @cached_property
    def literals(self) -> Literals:
        return Literals(self.text)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(newline.end() for newline in re.finditer("\n", self.text))]

    def place(self, offset: int) -> Place:
        return Place("line", self.lines[bisect_right(self._starts, offset) - 1])

    def note(self, offset: int, code: str, message: str, text: str = "") -> None:
        self.notes.append(Note(code, message, self.place(offset), text.strip()))

    def find(self, pattern: re.Pattern[str], *needs: str) -> Iterator[re.Match[str]]:
        """The matches that begin outside code and comments. An indent is not their beginning.

        One of `needs` is in every match. A pattern that opens with ^ or a look-behind is slow to search for.
        """
        if needs and not any(map(self.text.__contains__, needs)):
            return
        position = 0
        while position <= len(self.text) and (found := pattern.search(self.text, position)):
            first = found.start() + len(found[0]) - len(found[0].lstrip())
            if literal := self.literals.all.around(first):
                position = literal.end
            else:
                yield found
                position = max(found.end(), found.start() + 1)

    def replace(
        self, pattern: re.Pattern[str], new: Callable[[re.Match[str]], str | None], needs: str = ""
    ) -> None:
        found = ((each, new(each)) for each in self.find(pattern, needs))
        self.edit(Edit(*each.span(), text) for each, text in found if text is not None)

    def edit(self, edits: Iterable[Edit]) -> None:
        """Of two that overlap, the earlier or else the longer is made."""
        ordered = sorted(edits, key=lambda edit: (edit.start, edit.end > edit.start, -edit.end))
        if not ordered:
            return
        pieces: list[str] = []
        lines, position, line, size = self.lines[:1], 0, 0, 0
        for start, end, new in (*ordered, Edit(len(self.text), len(self.text))):
            if start < position:
                continue
            first = line + self.text.count("\n", position, start)
            last = first + self.text.count("\n", start, end)
            lines += self.lines[line + 1 : first + 1]
            lines += (self.lines[min(first + step, last)] for step in range(1, new.count("\n") + 1))
            if new.endswith("\n") or not (new or self.text[max(start - 1, 0) : start].strip("\n")):
                lines[-1] = self.lines[last]
            _check_lines(len(lines) // _GROWTH)
            pieces += (self.text[position:start], new)
            check_size(size := size + start - position + len(new))
            position, line = end, last
        self.text, self.lines = "".join(pieces), lines
        for stale in ("literals", "_starts"):
            vars(self).pop(stale, None)

    def marks(self, box: Box) -> tuple[str, str]:
        """What opens the box, and what closes it."""
        self.boxes.append(box)
        has_no_title_field = box.is_named and box.kind not in TITLED
        title = f"{as_markdown(box.title)}\n\n" if has_no_title_field else ""
        return f"\n\n<!--\0+{len(self.boxes) - 1}-->\n\n{title}", f"\n\n<!--\0-{len(self.boxes) - 1}-->\n\n"

    def block(self, block: Block) -> str:
        """What stands for a block in the text. An element may hold a `Field` wherever it takes Markdown."""
        opening, closing = self.marks(Box("block", block=block))
        inner = []
        for field in dict.fromkeys(_fields_in(block)):
            self.fields[box := Box("field")] = field
            inner.append(field.markdown.join(self.marks(box)))
        return "".join((opening, *inner, closing))

    def aside(self, offset: int, what: str, words: str) -> str:
        """What stands for words that go to the screen's notes as they are."""
        words = _unmarked(words)
        self.note(
            offset, "hidden-text", f"{what} went to the screen's notes, which learners do not see.", words
        )
        return "".join(self.marks(Box("private", block=Text([words]))))

    def left_out(self, offset: int, words: str) -> str:
        """For hidden words where no box can stand."""
        self.note(offset, "hidden-text", "Hidden words are left out.", _unmarked(words))
        return ""

    def gap(self, offset: int, code: str, message: str, text: str = "") -> str:
        """Lists something, and gives what marks its place in the course."""
        self.note(offset, code, message, text)
        return self.block(gap(message))


def _unmarked(text: str) -> str:
    return MARK.sub(b"", text.encode()).decode().replace("\0", "").strip()


def _check_lines(count: int) -> None:
    """The parser's memory grows with the blocks of a file, more than with its bytes."""
    if count > _MOST_LINES:
        message = f"A lesson has more than the limit of {_MOST_LINES:,} lines."
        raise Rejected("limit", message, "Split it into several files.")


def check_size(characters: int) -> None:
    if characters > 2 * limits.JSON_BYTES:
        message = f"Includes or macros make a lesson larger than the limit of {limits.JSON_BYTES >> 19} MB."
        raise Rejected("limit", message, "Check that none of them uses itself, or split the lesson.")


def _fields_in(value: Any) -> Iterator[Field]:
    if isinstance(value, Field):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _fields_in(each)


def unindented(text: str, span: Span, prefix: str) -> Iterator[Edit]:
    """Takes what matches `prefix` from the start of each line."""
    return (Edit(*each.span()) for each in re.compile(f"^(?:{prefix})", re.M).finditer(text, *span))
