"""The words that a web page shows, cut into parts at its headings."""

import re
import zlib
from html.parser import HTMLParser
from pathlib import Path

from syllaba.sources.extract import Extract, PagesRead
from syllaba.sources.texts import in_parts
from syllaba.textfile import read_text

_UNSEEN = {"script", "style", "template", "title"}
_APART = {"p", "pre", "table", "ul", "ol", "dl", "blockquote", "figure", "hr", "section", "article"}
_LINES = {
    "div",
    "br",
    "li",
    "tr",
    "dt",
    "dd",
    "caption",
    "figcaption",
    "summary",
    "option",
    "header",
    "footer",
}
_SHOWN = {"img", "source", "video", "audio", "object", "embed", "iframe"}
_LEADS = {"li": "- ", "td": " | ", "th": " | ", "sup": "^"}


class _Words(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.sections: list[list[str]] = [[]]
        self._open = dict.fromkeys((*_UNSEEN, "pre", "svg"), 0)
        self.drawn = 0
        self._breaks = 0
        """The line ends that are due before the next word."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._edge(tag, 1)
        if self._open["svg"] or tag in _SHOWN:
            self.drawn = zlib.crc32(ascii((tag, attrs)).encode(), self.drawn)
        if re.fullmatch("h[1-6]", tag):
            self.sections += [[]] * (tag <= "h3")
            self._write("#" * int(tag[1]) + " ")
        elif tag == "img" and (alt := dict(attrs).get("alt")):
            self._write(f"[picture: {alt}]")
        elif tag in _LEADS:
            self._write(_LEADS[tag])

    def handle_endtag(self, tag: str) -> None:
        self._edge(tag, -1)

    def handle_data(self, data: str) -> None:
        self._write(data if self._open["pre"] else re.sub(r"[ \t\n\f]+", " ", data))

    def _edge(self, tag: str, step: int) -> None:
        if tag in self._open:
            self._open[tag] = max(0, self._open[tag] + step)
        self._breaks = max(self._breaks, 2 if tag in _APART or re.fullmatch("h[1-6]", tag) else tag in _LINES)

    def _write(self, text: str) -> None:
        written = self.sections[-1]
        if not self._open["pre"] and (self._breaks or not written or written[-1].endswith(" ")):
            text = text.lstrip(" ")
        if text and not any(self._open[tag] for tag in _UNSEEN):
            is_lead = written and written[-1].lstrip("\n") in ("- ", "| ")
            written.append(("" if is_lead else "\n" * self._breaks) + text)
            self._breaks = 0


def read_html(file: Path, _name: str, _progress: PagesRead) -> Extract:
    words = _Words()
    # Word's pages have marked sections such as <![if !supportLists]>, which the parser may not know.
    words.feed(re.sub(r"<!\[(?!CDATA\[)", "<!-", read_text(file)))
    words.close()
    sections = ("\n".join(line.rstrip() for line in "".join(each).split("\n")) for each in words.sections)
    return in_parts(sections, words.drawn)
