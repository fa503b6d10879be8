"""A course's Markdown as HTML: sanitised first, and then given the player's links, code and maths."""

import re
from collections.abc import Callable
from functools import cached_property

import pyromark
from markupsafe import Markup

from syllaba.course import flanking, ids, links
from syllaba.render import language
from syllaba.render.media import Media
from syllaba.render.templating import as_html

# Without these characters the parser makes no link, raw HTML, heading, table, code or maths.
_RICH = re.compile(r"[<\[$#|{`~=\t:]")
# One line of these is one paragraph, as it stands. Most labels and options are.
_PLAIN = re.compile(r"[A-Za-z][A-Za-z0-9 ,.?!;()%/'-]*(?<! )")
# The sanitiser writes every attribute in double quotes, and escapes < and > in values.
_PIECE = (
    r'<pre><code(?: class="language-(?P<language>[^"]*)")?>(?P<code>[^<]*)</code></pre>'
    r'|<span class="math math-(?P<display>inline|display)">(?P<maths>[^<]*)</span>'
    r"|<code>[^<]*</code>"
    r"|<p>:{3,} *(?P<division>[\w-]*)</p>"
    r"|<(?P<tag>/?[a-z][a-z0-9]*)(?P<attributes>[^>]*)>"
    rf"|\{{var:(?P<variable>{ids.PATTERN})\}}"
)
ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_NOTHING = Markup()


class Markdown:
    def __init__(self, media: Media, key_of: Callable[[str], str], is_rtl: bool) -> None:
        self._media, self._key_of, self._is_rtl = media, key_of, is_rtl
        self._dialect = links.dialect()
        self._parser = pyromark.Markdown(options=self._dialect)

    @cached_property
    def _clean(self) -> Callable[[str], str]:
        from syllaba.render.sanitising import cleaner

        return cleaner(self._media)

    def block(self, text: str) -> Markup:
        if not text.strip():
            return _NOTHING
        return as_html(f'<div class="sy-prose"{self.direction(text)}>{self._html(text)}</div>')

    def inline(self, text: str) -> Markup:
        """For a label or a caption: one paragraph gets no element of its own."""
        if not self._is_rtl and _PLAIN.fullmatch(text):
            return as_html(text)
        html = self._html(text)
        if not (html.rfind("<p>") == 0 and html.endswith("</p>\n") and html.count("</p>") == 1):
            return Markup(html and f'<div class="sy-prose"{self.direction(text)}>{html}</div>')
        words, direction = html.removeprefix("<p>").removesuffix("</p>\n"), self.direction(text)
        return as_html(f"<bdi{direction}>{words}</bdi>" if direction else words)

    def direction(self, text: str) -> Markup:
        """The attribute for a text that runs against the course, such as a quotation."""
        is_rtl = language.runs_right_to_left(text, self._is_rtl)
        return _NOTHING if is_rtl == self._is_rtl else Markup(' dir="rtl"' if is_rtl else ' dir="ltr"')

    def _html(self, text: str) -> str:
        if _PLAIN.fullmatch(text):
            return f"<p>{text}</p>\n"
        source = flanking.with_spacers(flanking.with_plain_prices(text, self._dialect))
        html = flanking.without_spacers(self._parser.html(source))
        if _RICH.search(text) or "    " in text:
            html = self.enrich(self._clean(html))
        return language.join_lines(html)

    def enrich(self, clean: str) -> str:
        """Takes only what the sanitiser gave."""
        from html import escape, unescape

        closers: list[str] = []

        def piece(found: re.Match[str]) -> str:
            if found["code"] is not None:
                from syllaba.render.code import highlighted

                return highlighted(unescape(found["code"]), unescape(found["language"] or ""))
            if found["maths"] is not None:
                from syllaba.render.maths import mathml

                return mathml(unescape(found["maths"]), found["display"] == "display")
            if found["division"] is not None:
                return f'<p class="sy-division sy-label">{found["division"]}</p>'
            if found["variable"]:
                return f'<bdi data-variable="{escape(self._key_of(found["variable"]))}"></bdi>'
            if found["tag"] == "/a":
                return closers.pop()
            if found["tag"] not in ("a", "img", "input"):
                return _REPLACED.get(found["tag"], found[0]).replace("\0", found["attributes"] or "")
            attributes = dict(ATTRIBUTE.findall(found["attributes"]))
            if found["tag"] == "input":
                return f'<span class="sy-task">{"☑" if "checked" in attributes else "☐"}</span>'
            if found["tag"] == "img":
                return _image(attributes, is_linked="</a>" in closers)
            name, attributes = self._link(attributes)
            closers.append(f"</{name}>")
            return _tag(name, attributes)

        return re.sub(_PIECE, piece, clean)

    def _link(self, attributes: dict[str, str]) -> tuple[str, dict[str, str]]:
        from html import escape

        href = attributes.pop("href", "")
        scheme, _, id = href.partition("#")[0].partition(":")
        if scheme == "screen":
            return "a", attributes | {"href": f"#{id}", "data-go": escape(self._key_of(id))}
        if scheme == "term":
            # A <button> would not wrap with its line, and would be disabled along with an answered question.
            term = {"href": "#", "role": "button", "class": "sy-term", "aria-haspopup": "dialog"}
            return "a", term | {"data-term": escape(self._key_of(id))}
        if href.startswith("#"):
            return "a", attributes | {"href": href, "data-anchor": href[1:]}
        return ("a", attributes | _outward(href)) if href else ("span", attributes)


_REPLACED = {
    # The screen's title is the page's one first-level heading.
    "h1": "<h2\0>",
    "/h1": "</h2>",
    "table": '<div class="sy-table" tabindex="0"><table\0>',
    "/table": "</table></div>",
}


def _outward(href: str) -> dict[str, str]:
    return {"href": re.sub("^//", "https://", href), "target": "_blank", "rel": "noopener noreferrer"}


def _image(attributes: dict[str, str], *, is_linked: bool) -> str:
    """The player fetches nothing from the web, so an image there becomes a link, and a lost one its words."""
    from syllaba.render.sanitising import WEB

    source, alt = attributes.get("src", ""), attributes.get("alt", "")
    if source and not WEB.match(source):
        return _tag("img", attributes | {"alt": alt, "loading": "lazy"})
    if is_linked or not source:
        return f'<span class="sy-absent">{alt or source}</span>' if alt or source else ""
    return f"{_tag('a', _outward(source) | {'class': 'sy-absent'})}{alt or source}</a>"


def _tag(name: str, escaped: dict[str, str]) -> str:
    return f"<{name}" + "".join(f' {each}="{value}"' for each, value in escaped.items()) + ">"
