"""One pass over the parser's events: where a file's blocks, headings, links and footnotes lie."""

import re
import sys
from dataclasses import dataclass, field
from typing import Any

import pyromark
from pyromark import Options

from syllaba.importers.lesson import Address
from syllaba.importers.markdown.html import Html
from syllaba.importers.markdown.source import Source, Span, Spans

_PARSER = pyromark.Markdown(options=Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES)
_WITH_WORDS = ("Heading", "Link", "Image")
_DESTINATION = re.compile(rb"\]\([ \t]*+(?:\n[\s>]*+)?(<(?:\\.|[^>\\])*+>|\S*+)")
_BLANK_LINES = re.compile(rb"(?:[ \t]*+\n)*+")
_HEADING_ATTRIBUTES = re.compile(r"\s\{:?\s*+(?=[#.]\w|-\})(?:#([^\s{}]++))?[^{}]*+\}$")
_SPACED_IMAGE = re.compile(
    rb"""(!\[[^\[\]\n]*+\]\()([^\s<>"()\[\]]++\ (?:[^\n<>"()\[\]]|\([^\n()]*+\))*?\.[A-Za-z]{3,4})
         (?=(?:\ "[^"\n]*+")?\))""",
    re.VERBOSE,
)
_HTML_HEADING = re.compile(rb"<h[1-6]\b.*</h[1-6]>\s*+", re.I)
_HARD_SPACED_HEADING = re.compile(rb"(#(?<=^#)#{0,5})\xc2\xa0", re.M)
"""With ^ in front it would be tried at every byte."""


@dataclass(slots=True)
class Heading:
    span: Span
    level: int
    title: str
    anchor: str | None
    is_plain: bool
    """Whether the title says it all: there is no link, image or footnote in it."""


@dataclass(slots=True)
class Image:
    span: Span
    address: Address
    alt: str
    title: str
    words: Span
    """Between its brackets."""


@dataclass(slots=True)
class Block:
    """A block at the top level of the file."""

    kind: str
    start: int
    """The start of its first line."""
    heading: Heading | None = None
    images: list[Image] = field(default_factory=list)


@dataclass(slots=True)
class _Inline:
    """A heading, link or image that has begun and not yet ended."""

    data: Any
    first_word: int
    first_link: int


class Outline:
    def __init__(self, markdown: str, origins: list[int]) -> None:
        self.source = Source(markdown.encode(), origins)
        self.blocks: list[Block] = []
        self.headings: list[Heading] = []
        self.images: list[Image] = []
        """At any depth."""
        self.footnotes: dict[str, Span] = {}
        self.footnote_uses: list[tuple[int, str]] = []
        self.html = Html(self.source)
        self._literals: list[Span] = []
        self._labels: set[str] = set()
        self._inlines: list[_Inline] = []
        self._words: list[str] = []
        self._links = 0
        self._depth = 0
        self._position = 0
        for event, at in _PARSER.events_with_range(markdown):
            self._read(event, at["start"], at["end"])
        self.literals = Spans(self._literals)
        """Code and raw HTML, where nothing is Markdown."""
        for label, definition in _PARSER.reference_definitions(markdown).items() if self._labels else ():
            if label.casefold() in self._labels:
                self.remove(Span(definition["span"]["start"], definition["span"]["end"]))

    def remove(self, span: Span) -> None:
        """Leave a definition out of the text, with the blank lines that would then pile up."""
        data = self.source.data
        if data[max(span.start - 2, 0) : span.start] == b"\n\n" and (
            gap := _BLANK_LINES.match(data, span.end)
        ):
            span = Span(span.start, gap.end())
        self.source.replace(span)

    def containers(self) -> Spans:
        """The HTML elements that hold several blocks. One that never closes, or holds a box, holds none."""
        spans: list[Span] = []
        for tag, span in self.html.containers:
            if (tag == b"details" or not self._wraps_the_file(span)) and self.source.data.find(0, *span) < 0:
                spans.append(Span(self.source.line_start(span.start), span.end))
        return Spans(spans)

    def _wraps_the_file(self, span: Span) -> bool:
        headings = self.headings
        return len(headings) > 1 and span.start < headings[0].span.start < headings[-1].span.start < span.end

    def _read(self, event: Any, start: int, end: int) -> None:
        kind, value = _variant(event)
        name, data = _variant(value) if kind in ("Start", "End") else (kind, None)
        if self._depth == 0:
            self.blocks.append(Block(sys.intern(name), self.source.line_start(start)))
        if kind == "Start":
            self._depth += 1
            self._begin(name, data, start, end)
            self._position = start
            return
        if kind == "End":
            self._depth -= 1
            if name in _WITH_WORDS:
                end = self._end(name, Span(start, end)).end
        elif kind == "FootnoteReference":
            self.footnote_uses.append((start, value.casefold()))
            self._links += 1
        elif kind == "InlineHtml":
            self.html.read(Span(start, end))
            self._links += bool(re.search(r"\b(?:src|href)\s*=", value, re.I))
        if kind in ("Code", "InlineHtml"):
            self._literals.append(Span(start, end))
        if self._inlines and kind in ("Text", "Code", "SoftBreak", "HardBreak"):
            self._words.append(value or " ")
        self._position = end

    def _begin(self, name: str, data: Any, start: int, end: int) -> None:
        if name in _WITH_WORDS:
            self._inlines.append(_Inline(data, len(self._words), self._links))
        elif name == "FootnoteDefinition":
            self.footnotes.setdefault(data.casefold(), Span(start, end))
        elif name in ("CodeBlock", "HtmlBlock"):
            self._literals.append(span := Span(start, end))
            if name == "HtmlBlock":
                self.html.read(span)
                if self._depth == 1 and _HTML_HEADING.fullmatch(self.source.data, *span):
                    self.blocks[-1].kind = "HtmlHeading"

    def _end(self, name: str, span: Span) -> Span:
        inline = self._inlines.pop()
        words = "" if name == "Link" else " ".join("".join(self._words[inline.first_word :]).split())
        if name == "Heading":
            attributes = _HEADING_ATTRIBUTES.search(words)
            title, anchor = (words[: attributes.start()], attributes[1]) if attributes else (words, None)
            level = int(inline.data["level"][1])
            self.headings.append(Heading(span, level, title, anchor, self._links == inline.first_link))
            if self._depth == 0:
                self.blocks[-1].heading = self.headings[-1]
            return span
        self._links += 1
        if inline.data["link_type"] == "Collapsed" and self.source.data.startswith(b"[]", span.end):
            span = Span(span.start, span.end + 2)
        address = self._address(inline.data, span, is_image=name == "Image")
        if address and name == "Image":
            between = Span(span.start + 2, self.source.data.index(b"]", self._position))
            self.images.append(Image(span, address, words, inline.data["title"], between))
            if self._depth == 1:
                self.blocks[-1].images.append(self.images[-1])
        return span

    def _address(self, link: Any, span: Span, *, is_image: bool) -> Address | None:
        data, target = self.source.data, link["dest_url"]
        if link["link_type"] in ("Autolink", "Email"):
            return None
        if link["link_type"] == "Inline":
            found = _DESTINATION.search(data, self._position, span.end - 1)
            return found and self.source.mark_address(Span(*found.span(1)), target, is_image=is_image)
        # A block cannot see another block's definitions, so a reference is spelled out where it stands.
        self._labels.add(link["id"].casefold())
        written = _escaped(target, "<>")
        if not written or re.search(r"[\s()]", written):
            written = f"<{written}>"
        address = Address(target, written, self.source.place(span.start), is_image)
        title = ' "{}"'.format(_escaped(" ".join(link["title"].split()), '"')) if link["title"] else ""
        self.source.replace(Span(data.index(b"]", self._position), span.end), "](", address, f"{title})")
        return address


def outline_of(markdown: str, origins: list[int]) -> Outline:
    """Two slips that CommonMark reads as text are mended first: a space in an image's path, which some
    editors accept, and the no-break space that some keyboards type after `#`."""
    outline = Outline(markdown, origins)
    for slip, mended in ((_SPACED_IMAGE, rb"\1<\2>"), (_HARD_SPACED_HEADING, rb"\1 ")):
        outline = _mend(outline, slip, mended, origins)
    return outline


def _mend(outline: Outline, slip: re.Pattern[bytes], mended: bytes, origins: list[int]) -> Outline:
    def outside_code(found: re.Match[bytes]) -> bytes:
        return found[0] if outline.literals.around(found.start()) else found.expand(mended)

    data = slip.sub(outside_code, outline.source.data)
    return outline if data == outline.source.data else Outline(data.decode(), origins)


def _variant(value: Any) -> tuple[str, Any]:
    """The parser gives a Rust enum as its name, or as `{name: payload}`."""
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


def _escaped(text: str, delimiters: str) -> str:
    return re.sub(rf"[\\|{delimiters}]|&(?=#?\w+;)", r"\\\g<0>", text)
