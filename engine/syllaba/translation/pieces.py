"""A text as a translator's tool wants it: words, and between them codes that cannot be edited."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from syllaba.course import flanking, links
from syllaba.course.models.questions import BLANK
from syllaba.translation import markup
from syllaba.translation.markup import Form, named

Role = Literal["open", "close", "alone"]


class Code(NamedTuple):
    role: Role
    data: str
    kind: str = ""
    id: str = ""
    """A number from 1, the same for the two of a pair."""

    def numbered(self, id: int | str) -> "Code":
        return Code(self.role, self.data, self.kind, str(id))


Piece = str | Code

_PAIRED = {
    "Strong": "bold",
    "Emphasis": "italic",
    "Strikethrough": "struck",
    "Link": "link",
    "Image": "image",
}
_OPENER = {"bold": 2, "italic": 1, "link": 1, "image": 2}
_ALONE = {
    "Code": "code",
    "InlineMath": "maths",
    "DisplayMath": "maths",
    "InlineHtml": "html",
    "FootnoteReference": "footnote",
}
_EMPHASES = ("bold", "italic", "struck")
_PADDING = " \t\r\n"
_OPENS_WITH_A_WORD = re.compile(r"(?:#{1,6} |[-*>] |1\. )?\*{0,2}[^\W\d_]")
_CUE_TAG = re.compile(r"<[^<>]*>")
_SPECIAL = re.compile(r"(\\.)|([*_`<\[\]$~|#])|(?:^|(?<=\n))(\d*)([-+>]|(?<=\d)[.)])")


def pieces_of(text: str, form: Form) -> list[Piece]:
    if not form.is_markdown:
        found = list(_around(text, _CUE_TAG if form is Form.CUE else markup.PLACEHOLDER, "variable"))
    elif markup.is_bare(text):
        return [text]
    else:
        found = [
            part
            for piece in merged(_Cutter(text, form).cut())
            for part in (_within(piece, form) if isinstance(piece, str) else [piece])
        ]
    return list(_numbered(found))


def pieces_beside(source: list[Piece], text: str, form: Form) -> list[Piece]:
    """A translation's pieces, in which each code has the id of the same code in the source."""
    pieces, theirs = pieces_of(text, form), _whole_codes(source)
    unused: dict[tuple[str, ...], list[str]] = {}
    for id, code in reversed(theirs.items()):
        unused.setdefault(code, []).append(id)
    ids = {
        id: unused[code].pop() if unused.get(code) else str(len(theirs) + int(id))
        for id, code in _whole_codes(pieces).items()
    }
    return [each if isinstance(each, str) else each.numbered(ids[each.id]) for each in pieces]


def _whole_codes(pieces: list[Piece]) -> dict[str, tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = {}
    for piece in pieces:
        if isinstance(piece, Code):
            found[piece.id] = (*found.get(piece.id, ()), piece.data)
    return found


def has_words(text: str, form: Form) -> bool:
    """False for a text that is all code, maths or comment."""
    if _OPENS_WITH_A_WORD.match(text) or not form.is_markdown:
        return bool(text.strip())
    return any_words(pieces_of(text, form))


def is_blank(pieces: Iterable[Piece]) -> bool:
    return all(isinstance(each, str) and not each.strip() for each in pieces)


def any_words(pieces: Iterable[Piece]) -> bool:
    return any(isinstance(each, str) and each.strip() for each in pieces)


def merged(pieces: Iterable[Piece]) -> list[Piece]:
    found: list[Piece] = []
    for piece in filter(None, pieces):
        if isinstance(piece, str) and found and isinstance(found[-1], str):
            found[-1] += piece
        else:
            found.append(piece)
    return found


def joined(pieces: Iterable[Piece]) -> str:
    return "".join(each if isinstance(each, str) else each.data for each in pieces)


def unpadded(text: str, source: str) -> str:
    """Without the space that a tool's layout has put around it, which Markdown could take for code."""
    text = text if source[:1].isspace() else text.lstrip(_PADDING)
    return text if source[-1:].isspace() else text.rstrip(_PADDING)


def meant(pieces: list[Piece], source: str, form: Form) -> str:
    """The text that a translator's pieces stand for.

    A translator does not know that a space must stay outside `**`, or that a typed `*` is markup.
    """
    text = unpadded(joined(pieces), source)
    if not form.is_markdown or not markup.problem(source, text, form):
        return text
    tidy = _with_spaces_outside(merged(pieces))
    mended = (unpadded(joined(each), source) for each in (tidy, _escaped(tidy)))
    return next((each for each in mended if not markup.problem(source, each, form)), text)


def _with_spaces_outside(pieces: list[Piece]) -> list[Piece]:
    found: list[Piece] = []
    for piece in pieces:
        last = found[-1] if found else ""
        if isinstance(piece, Code) and piece.kind in _EMPHASES:
            # Unlike _, a * also works within a word.
            code = piece._replace(data=piece.data.replace("_", "*"))
            if piece.role == "close" and isinstance(last, str):
                found[-1:] = [last.rstrip(), code, last[len(last.rstrip()) :]]
            else:
                found.append(code)
        elif (
            isinstance(piece, str)
            and isinstance(last, Code)
            and last.kind in _EMPHASES
            and last.role == "open"
        ):
            found[-1:] = [piece[: len(piece) - len(piece.lstrip())], last, piece.lstrip()]
        else:
            found.append(piece)
    return found


def _escaped(pieces: list[Piece]) -> Iterator[Piece]:
    in_blank = False
    for piece in pieces:
        if isinstance(piece, Code):
            in_blank = piece.kind == "blank" and piece.role == "open"
        elif not in_blank:
            piece = _SPECIAL.sub(lambda found: found[1] or f"{found[3] or ''}\\{found[2] or found[4]}", piece)
        yield piece


def _around(text: str, pattern: re.Pattern[str], kind: str) -> Iterator[Piece]:
    done = 0
    for found in pattern.finditer(text):
        yield from (text[done : found.start()], Code("alone", found[0], kind))
        done = found.end()
    yield text[done:]


def _within(words: str, form: Form) -> Iterator[Piece]:
    for at, part in enumerate(BLANK.split(words) if form is Form.BLANKS else [words]):
        if at % 2:
            yield from (Code("open", "[[", "blank"), part, Code("close", "]]", "blank"))
        else:
            yield from _around(part, markup.VARIABLE, "variable")


def _numbered(pieces: Iterable[Piece]) -> Iterator[Piece]:
    count = 0
    opened: list[int] = []
    for piece in filter(None, pieces):
        if isinstance(piece, str):
            yield piece
        elif piece.role == "close":
            yield piece.numbered(opened.pop())
        else:
            count += 1
            opened += [count] * (piece.role == "open")
            yield piece.numbered(count)


def _masked(text: str, form: Form) -> str:
    """With letters in place of blanks and of the dollars in prices, and as many bytes as before."""
    if form is Form.BLANKS:
        text = BLANK.sub(lambda blank: "x" * len(blank[0].encode()), text)
    if "$" not in text:
        return text
    return flanking.with_plain_prices(re.sub(r"\\[\\$]", r"\\!", text), links.dialect()).replace("\\$", "S")


class _Cutter:
    """Cuts Markdown where the parser says that its words are. Whatever lies between them is a code."""

    def __init__(self, text: str, form: Form) -> None:
        self._bytes, self._done, self._wraps = text.encode(), 0, False
        self._masked = _masked(text, form)
        self._labels: list[str] = []

    def cut(self) -> Iterator[Piece]:
        import pyromark

        whole_until = 0
        for event, span in pyromark.events_with_range(self._masked, options=links.dialect()):
            start, end = span["start"], span["end"]
            name, detail = named(event)
            if end <= whole_until:
                continue
            inner, about = named(detail) if name in ("Start", "End") else ("", None)
            is_address = inner == "Link" and about and about["link_type"] in ("Autolink", "Email")
            if inner in ("CodeBlock", "HtmlBlock") or is_address:
                yield from self._whole(inner, start, whole_until := end)
            elif inner in _PAIRED:
                yield from (
                    self._open(inner, about, start, end) if name == "Start" else self._close(inner, end)
                )
            elif name == "Text":
                yield from (self._gap(start), self._take(end))
            elif name in _ALONE:
                yield from (self._gap(start), Code("alone", self._take(end), _ALONE[name]))
            elif name == "SoftBreak":
                self._wraps = True
        rest = self._take(len(self._bytes))
        yield Code("alone", rest, "layout") if rest.strip() else rest

    def _take(self, end: int) -> str:
        start, self._done = self._done, max(end, self._done)
        return self._bytes[start : self._done].decode()

    def _gap(self, end: int) -> Piece:
        gap, wraps, self._wraps = self._take(end), self._wraps, False
        return gap if wraps or not gap.strip(" \\") else Code("alone", gap, "layout")

    def _whole(self, name: str, start: int, end: int) -> Iterator[Piece]:
        yield self._gap(start)
        if name != "HtmlBlock":
            yield Code("alone", self._take(end), "code")
            return
        for piece in _around(self._take(end), markup.TAG, "html"):
            is_layout = isinstance(piece, str) and "\n" in piece and not piece.strip()
            yield Code("alone", str(piece), "layout") if is_layout else piece

    def _open(self, name: str, about: Any, start: int, end: int) -> Iterator[Piece]:
        kind = _PAIRED[name]
        length = _OPENER.get(kind) or 1 + self._bytes.startswith(b"~~", start)
        # The words of [words] are also the label of its address, and will no longer be.
        self._labels.append(about["id"] if about and about["link_type"] in ("Shortcut", "Collapsed") else "")
        yield from (self._gap(start), Code("open", self._take(start + length), kind))

    def _close(self, name: str, end: int) -> Iterator[Piece]:
        label, closer = self._labels.pop(), self._take(end)
        if label and self._bytes.startswith(b"[]", self._done):
            self._take(self._done + 2)
        yield Code("close", f"][{label}]" if label else closer, _PAIRED[name])
