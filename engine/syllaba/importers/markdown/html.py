"""The addresses, anchors and containers in a file's raw HTML."""

import re
from collections import defaultdict
from html import unescape

from syllaba.importers.lesson import Note
from syllaba.importers.markdown.source import Source, Span

_TAG = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<(/?)([a-z][\w-]*+)((?:"[^"]*+"|'[^']*+'|[^<>"'])*+)>""", re.I | re.S
)
_ATTRIBUTE = re.compile(rb"""([\w-]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++)))?""")
_CANDIDATE = re.compile(rb"([^\s,]\S*?)(?:,?$|,\s|\s[^,]*+)")
_CONTAINERS = frozenset(b"aside blockquote center details div dl figure ol section table ul".split())
_UNSHOWN = frozenset(
    b"audio button canvas embed form iframe math object script select style textarea video".split()
)


class Html:
    def __init__(self, source: Source) -> None:
        self.anchors: list[tuple[str, int]] = []
        self.containers: list[tuple[bytes, Span]] = []
        self.notes: list[Note] = []
        self._source = source
        self._open: defaultdict[bytes, list[int]] = defaultdict(list)

    def read(self, span: Span) -> None:
        for tag in _TAG.finditer(self._source.data, *span):
            if not tag[2]:
                continue
            name = tag[2].lower()
            if not tag[1]:
                for attribute in _ATTRIBUTE.finditer(self._source.data, *tag.span(3)):
                    if (value := attribute.lastindex or 1) > 1:
                        self._read_attribute(name, attribute[1].lower(), Span(*attribute.span(value)))
                if name in _UNSHOWN:
                    message = f"<{name.decode()}> stays in the text, but a course does not show or run it."
                    self.notes.append(Note("unshown-html", message, self._source.place(tag.start())))
                if name in _CONTAINERS:
                    self._open[name].append(tag.start())
            elif self._open[name]:
                self.containers.append((name, Span(self._open[name].pop(), tag.end())))

    def _read_attribute(self, tag: bytes, name: bytes, value: Span) -> None:
        match tag, name:
            case (_, b"id") | (b"a", b"name"):
                self.anchors.append((unescape(self._source.text(value)), value.start))
            case b"a", b"href":
                self._mark(value, is_image=False)
            case (b"img", b"src") | (b"video", b"poster"):
                self._mark(value, is_image=True)
            case b"img" | b"source", b"srcset":
                for candidate in _CANDIDATE.finditer(self._source.data, *value):
                    self._mark(Span(*candidate.span(1)), is_image=True)

    def _mark(self, span: Span, *, is_image: bool) -> None:
        self._source.mark_address(span, unescape(self._source.text(span)).strip(), is_image=is_image)


def shows_nothing(markdown: bytes) -> bool:
    """Whether this is only comments, empty anchors and the tags that wrap something else."""

    def shown(tag: re.Match[bytes]) -> bytes:
        return b"" if not tag[2] or tag[2].lower() in _CONTAINERS | {b"a", b"span"} else tag[0]

    rest = markdown.lstrip()
    return not (_TAG.sub(shown, rest).strip() if rest.startswith(b"<") else rest)


def comments_in(markdown: str) -> str:
    return "\n\n".join(filter(None, map(str.strip, re.findall(r"<!--(.*?)(?:-->|\Z)", markdown, re.S))))


def attributes_of(written: str) -> dict[str, str]:
    found = _ATTRIBUTE.findall(written.encode())
    return {name.decode().lower(): unescape(b"".join(values).decode()) for name, *values in found}
