"""A screen's stretch of Markdown, cut into blocks that can be edited apart."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from itertools import pairwise

from syllaba.importers.lesson import Address, Note, Picture, Text, as_markdown
from syllaba.importers.markdown.html import comments_in, shows_nothing
from syllaba.importers.markdown.manuscript import MARK, Box
from syllaba.importers.markdown.outline import Block, Heading, Image, Outline
from syllaba.importers.markdown.source import Span

# In bytes. A paragraph opens a new block after the first size, and anything at all after the second,
# so code, a list or a table normally stays with the paragraph that introduces it.
_ENOUGH = 300
_TOO_MUCH = 2000
_DEEPEST = 12
"""Boxes within more boxes than this are not blocks of their own."""

_BLANK_LINES = re.compile(rb"\n*+")
_OPENING_LINES = re.compile(r"\A(?:[ \t]*+\n)*+")
_COMMENTS = re.compile(rb"(?:\s*+<!--(?:(?!-->).)*+-->)++\s*+", re.S)
_ATTRIBUTES = re.compile(r"""\s*+(?:\{((?:"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|[^}])*+)\})?\s*+""", re.S)
_ATTACHED = re.compile(
    rb"""\{((?:[\s>]*+(?:[#.][\w:-]++|[\w-]++=(?:"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|[^\s{}]++)))++)\s*+\}"""
)
_ALT = re.compile(r"""(?<!\S)(?:fig-)?alt=(?:"((?:\\.|[^"\\])*+)"|'((?:\\.|[^'\\])*+)'|(\S++))""", re.S)


@dataclass(slots=True)
class Piece:
    """What cannot be cut. It runs up to the next piece, so together they cover every byte."""

    span: Span
    block: Block
    is_container: bool
    is_hidden: bool
    box: Box | None = None
    inside: list["Piece"] = field(default_factory=list)

    @property
    def heading(self) -> Heading | None:
        return None if self.is_container else self.block.heading

    @property
    def is_heading(self) -> bool:
        """Also one in HTML, which authors write so as not to start a page."""
        return self.heading is not None or self.block.kind == "HtmlHeading"

    def without_title(self) -> "Piece":
        """A heading that holds a link or an image stays. Link definitions may follow one that goes."""
        if not (self.heading and self.heading.is_plain):
            return self
        after = Span(self.heading.span.end, self.span.end)
        return Piece(after, Block("Definitions", after.start), is_container=False, is_hidden=True)


class Cutter:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._source = outline.source
        self._containers = outline.containers()
        self._notes = {label: self._source.take(span) for label, span in outline.footnotes.items()}
        self._moved = self._move_footnotes()
        self._comments: dict[Span, str] = {}
        self.notes: list[Note] = []

    def pieces(self, boxes: list[Box]) -> list[Piece]:
        flat = self._flat()
        self._take_comments(flat)
        top = _nested(flat, self._source.data, boxes)
        alone = {image.span for piece in _loose(top) if self._pictures(piece) for image in piece.block.images}
        for image in self._outline.images:
            if image.span not in alone:
                self._fold_attributes(image)
        return top

    def _flat(self) -> list[Piece]:
        data, blocks = self._source.data, {}
        for block in self._outline.blocks:
            container = self._containers.around(block.start)
            if not container or container.start == block.start:
                blocks[block.start] = block
        for mark in MARK.finditer(data):
            start, end = mark.span()
            blocks[start] = Block("Mark", start)
            # A quiz has many marks, and a piece for the blank line after each would double them.
            if (after := _BLANK_LINES.match(data, end)) and after.end() not in blocks:
                blocks.setdefault(end, Block("Definitions", end))
        ends = Block("Definitions", 0), Block("End", len(data))
        ordered = [ends[0], *(blocks[start] for start in sorted(blocks)), ends[1]]
        return [self._piece(block, Span(block.start, after.start)) for block, after in pairwise(ordered)]

    def blocks(self, pieces: list[Piece]) -> Iterator[Text | Picture]:
        run: list[Piece] = []
        has_body = False
        for piece in pieces:
            pictures = self._pictures(piece)
            if pictures or (has_body and _starts_a_block(piece, run)):
                yield from self.text(run)
                run, has_body = [], False
            if pictures:
                for picture, layout in pictures:
                    self._note_layout(picture, layout)
                    yield picture
            else:
                run.append(piece)
                has_body = has_body or not (piece.is_heading or piece.is_hidden)
        yield from self.text(run)

    def comments(self, run: list[Piece]) -> list[str]:
        return [self._comments[each.span] for each in run if each.span in self._comments]

    def _take_comments(self, flat: list[Piece]) -> None:
        """Slides in Markdown have their speaker notes there, which no translator or block's id should get."""
        for before, piece in pairwise(flat):
            is_comment = piece.block.kind == "HtmlBlock" and _COMMENTS.fullmatch(
                self._source.data, *piece.span
            )
            if is_comment and (words := comments_in(self._source.text(piece.span))):
                self._comments[piece.span] = words
                # Nothing else may keep two lists apart.
                self._source.replace(piece.span, "<!-- -->\n\n" if before.block.kind == "List" else "\n")

    def _piece(self, block: Block, span: Span) -> Piece:
        is_hidden = (
            block.kind in ("Definitions", "Mark")
            or block.start in self._moved
            or shows_nothing(self._source.data[span.start : span.end])
        )
        return Piece(span, block, self._containers.around(block.start) is not None, is_hidden)

    def _fold_attributes(self, image: Image) -> None:
        """For an image that stays in the text, where pandoc's attributes would show as they are."""
        if not (found := _ATTACHED.match(self._source.data, image.span.end)):
            return
        # In a quotation, each further line of the attributes begins with its mark.
        picture, layout = _picture(image, re.sub(r"\n[\s>]*", " ", found[1].decode()))
        if picture.alt != image.alt:
            self._source.replace(image.words, as_markdown(picture.alt))
        caption = picture.caption and picture.alt != image.alt and f" *{picture.caption}*"
        self._source.replace(Span(*found.span()), caption or "")
        self._note_layout(picture, layout)

    def _note_layout(self, picture: Picture, layout: str) -> None:
        if layout:
            message = f"{picture.address.target[:200]} came in without {{{layout[:100]}}}."
            self.notes.append(Note("image-attributes", message, picture.address.place))

    def _move_footnotes(self) -> set[int]:
        """Take each footnote that the text uses from its place, to follow the blocks that use it."""
        footnotes = self._outline.footnotes
        movable = {
            block.start
            for block in self._outline.blocks
            if block.kind == "FootnoteDefinition" and not self._containers.around(block.start)
        }
        edges = [0, *(edge for span in sorted(footnotes.values()) for edge in span), len(self._source.data)]
        moved = set()
        for label in self._footnotes_of([Span(*gap) for gap in zip(edges[::2], edges[1::2], strict=True)]):
            if (start := self._source.line_start(footnotes[label].start)) in movable:
                self._outline.remove(footnotes[label])
                moved.add(start)
        return moved

    def _footnotes_of(self, spans: list[Span]) -> list[str]:
        """The footnotes used in these spans, and those that they use in turn."""
        uses, footnotes = self._outline.footnote_uses, self._outline.footnotes
        labels: dict[str, None] = {}
        for span in spans if uses else ():
            for _, label in uses[bisect_left(uses, (span.start,)) : bisect_left(uses, (span.end,))]:
                if label in footnotes and label not in labels:
                    labels[label] = None
                    spans.append(footnotes[label])
        return list(labels)

    def text(self, run: list[Piece]) -> Iterator[Text]:
        if not run:
            return
        span = Span(run[0].span.start, run[-1].span.end)
        parts: list[str | Address] = []
        for previous, piece in pairwise([run[0], *run]):
            if previous.span.end < piece.span.start:
                parts.append("\n")  # A heading that became the title stood here.
            parts += self._source.take(piece.span)
        parts = _trimmed(parts)
        for label in self._footnotes_of([piece.span for piece in run if piece.span.start not in self._moved]):
            start = self._source.line_start(self._outline.footnotes[label].start)
            if start in self._moved or not span.start <= start < span.end:
                parts += ["\n\n", *_trimmed(self._notes[label])]
        if parts:
            yield Text(parts)

    def _pictures(self, piece: Piece) -> list[tuple[Picture, str]]:
        """A paragraph of nothing but images, each perhaps with pandoc's attributes, as pictures."""
        images = piece.block.images
        if not images or piece.is_container or piece.block.kind != "Paragraph":
            return []
        if self._source.text(Span(piece.span.start, images[0].span.start)).strip():
            return []
        if self._footnotes_of([piece.span]):
            return []
        pictures = []
        for image, end in zip(images, [*(i.span.start for i in images[1:]), piece.span.end], strict=True):
            after = self._source.take(Span(image.span.end, end))
            tail = _ATTRIBUTES.fullmatch("".join(p if isinstance(p, str) else p.written for p in after))
            if not tail:
                return []
            pictures.append(_picture(image, tail[1] or ""))
        return pictures


def _nested(flat: list[Piece], data: bytes, boxes: list[Box]) -> list[Piece]:
    """Each box as one piece. Where two boxes cross, the inner one ends with the outer."""
    top: list[Piece] = []
    opened: list[tuple[Box, int, list[Piece]]] = []

    def close(end: int) -> None:
        box, start, inside = opened.pop()
        piece = Piece(Span(start, end), Block("Box", start), True, box.kind == "private", box, inside)
        (opened[-1][2] if opened else top).append(piece)

    for piece in flat:
        if not (mark := piece.block.kind == "Mark" and MARK.match(data, piece.span.start)):
            (opened[-1][2] if opened else top).append(piece)
            continue
        box = boxes[int(mark[2])]
        if mark[1] == b"-":
            while any(box is each for each, _, _ in opened):
                close(mark.end())
        elif len(opened) < _DEEPEST or (
            box.kind in ("private", "block", "field") and len(opened) < 2 * _DEEPEST
        ):
            opened.append((box, piece.span.start, []))
    while opened:
        close(flat[-1].span.end)
    return top


def _loose(pieces: list[Piece]) -> Iterator[Piece]:
    """Those that may become blocks of their own, unlike those in a callout or a panel."""
    for piece in pieces:
        if piece.box is None:
            yield piece
        elif piece.box.kind in ("card", "columns", "plain"):
            yield from _loose(piece.inside)


def _starts_a_block(piece: Piece, run: list[Piece]) -> bool:
    if piece.is_hidden:
        return False
    if piece.is_heading or piece.is_container or run[-1].is_container:
        return True
    size = piece.span.start - run[0].span.start
    return size >= (_ENOUGH if piece.block.kind == "Paragraph" else _TOO_MUCH)


def _picture(image: Image, attributes: str) -> tuple[Picture, str]:
    """With the sizes and classes, for which an image block has no field."""
    alt, captions = image.alt, [image.title]
    if given := _ALT.search(attributes):
        # In pandoc's Markdown the words in brackets are then the caption.
        captions.insert(0, alt)
        alt = " ".join(unescape(re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", given[given.lastindex or 0])).split())
    caption = " ".join(words for words in captions if words and words != alt)
    # LiaScript shows a title as Markdown, and credits often have links.
    written = caption if re.search(r"\]\(https?://", caption) else as_markdown(caption)
    return Picture(image.address, alt, written), _ALT.sub("", attributes, count=1).strip()


def _trimmed(parts: list[str | Address]) -> list[str | Address]:
    """Without the blank lines around it. The first line's indent stays, since it may make it code."""
    shown = [index for index, part in enumerate(parts) if not isinstance(part, str) or part.strip()]
    parts = parts[shown[0] : shown[-1] + 1] if shown else []
    if parts and isinstance(parts[0], str):
        parts[0] = _OPENING_LINES.sub("", parts[0], count=1)
    if parts and isinstance(parts[-1], str):
        parts[-1] = parts[-1].rstrip(" \t\n")
    return parts
