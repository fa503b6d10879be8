"""The heading that began a screen is now its title, so the ones below it move up."""

import re

import pyromark

from syllaba.course import links
from syllaba.importers.lesson import Address, Text

_HASHES = re.compile(rb"#{3,6}(?=[ \t])")
_SIGNS = (re.compile(r"#[ \t]"), re.compile(r"<[hH][1-6]"), re.compile(r"\n *[=-]+ *$", re.MULTILINE))
"""Of a heading. Apart, each begins with one character, which is quick to search for."""
_TAG = re.compile(rb"<h([1-6])\b((?:(?!<h[1-6]).)*?)</h\1>", re.IGNORECASE | re.DOTALL)


class Headings:
    """Of one screen, whose texts are given in order. No level is skipped afterwards."""

    def __init__(self) -> None:
        self._above: list[tuple[int, int]] = []
        """The level that each open heading had, and the one that it has now."""

    def _level(self, old: int) -> int:
        while self._above and self._above[-1][0] >= old:
            self._above.pop()
        self._above.append((old, new := min(old, (self._above[-1][1] if self._above else 1) + 1)))
        return new

    def _tag(self, found: re.Match[bytes]) -> bytes:
        level = self._level(int(found[1]))
        return found[0] if level == int(found[1]) else b"<h%d%b</h%d>" % (level, found[2], level)

    def raised(self, text: Text) -> Text:
        whole = "".join(part if isinstance(part, str) else "\0" for part in text.parts)
        if not any(sign.search(f"\n{whole}") for sign in _SIGNS):
            return text
        first, *rest = self._raised(whole).split("\0")
        addresses = (part for part in text.parts if isinstance(part, Address))
        return Text([first, *(part for pair in zip(addresses, rest, strict=True) for part in pair)])

    def _raised(self, text: str) -> str:
        source, pieces, done = text.encode(), [], 0
        for event, span in pyromark.events_with_range(text, options=links.dialect()):
            start, end = span["start"], span["end"]
            match event:
                case {"Start": {"Heading": {"level": str(name)}}}:
                    level = self._level(int(name[1]))
                    if hashes := _HASHES.match(source, start):
                        pieces += [source[done:start], b"#" * level]
                        done = hashes.end()
                case {"Start": "HtmlBlock"} if not source.startswith(b"<!--", start):
                    pieces += [source[done:start], _TAG.sub(self._tag, source[start:end])]
                    done = end
        return (b"".join(pieces) + source[done:]).decode()
