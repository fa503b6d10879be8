"""Plain text and HTML as Markdown that shows the same."""

import re
from collections.abc import Iterator
from html import unescape
from html.entities import html5

from syllaba.importers.questions.checking import Unfit

# A bounded length keeps a text full of openers from taking quadratic time.
_MATHS = re.compile(
    r"\\\(((?:(?!\\\().){1,2000}?)\\\)|\\\[((?:(?!\\\[).){1,2000}?)\\\]|\$\$([^$]+)\$\$", re.S
)
# Escapes make a text harder to edit, so a character is left alone where it can mean nothing.
_HARMLESS = re.compile(r"((?<=[^\W_])_++(?=[^\W_])|(?<= )(?:[*<~$]|_++)(?= ))")
_STARTS_BLOCK = re.compile(r"^(?:\d++(?=[.)](?: |$))|(?=[#>=:]|[-+](?:[- |:]|$)))")
_MARKUP = re.compile(r"[\\`*_<\[\]|$~]|&(?=#?\w+;)")
_ENTITY = re.compile(r"&(?:#\d{1,7};|#[xX][\da-fA-F]{1,6};|(\w++;))")
_VARIABLE = re.compile(r"\{var:[a-z0-9-]++\}")
_INLINE = {"a", "b", "strong", "i", "em", "u", "s", "del", "sub", "sup", "code", "kbd", "mark", "br", "img"}
_WHOLE = {"ul", "ol", "dl", "table", "pre", "blockquote"}
_PARAGRAPHS = {"p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "figure", "figcaption"}
_WITHIN = {"li", "dt", "dd", "thead", "tbody", "tfoot", "tr", "th", "td", "caption"}
_ATTRIBUTES = {
    "a": {"href"},
    "img": {"src", "alt"},
    "ol": {"start"},
    **{cell: {"colspan", "rowspan"} for cell in ("td", "th")},
}
_KNOWN = "|".join(_INLINE | _WHOLE | _PARAGRAPHS | {"span", "font"})
_HAS_HTML = re.compile(rf"<img\s[^<>]*src|\S\s?<br ?/?>\s?\w|<({_KNOWN})\b[^<>]*+>[^<]++</\1>", re.IGNORECASE)
_TAG = re.compile(r"<(/?)([a-z0-9]+)((?: [\w-]+=\"[^\"]*\")*)>")
_MOST_TAGS = 5_000
"""Parsing takes time with the square of their depth."""
_EMPHASIS = {"b": "**", "strong": "**", "i": "*", "em": "*"}
_EMBEDDED = re.compile(r"<(video|audio|iframe|object|embed|script|svg|math)\b", re.IGNORECASE)
_HIDING = re.compile(r"<[^<>]*?(?:hidden|none)", re.IGNORECASE)


def markdown_of(text: str, format: str) -> str:
    """Moodle's own format is plain text in which HTML works. A tag that is talked about stays text."""
    if format == "markdown":
        return text.strip()
    if format == "html":
        return _from_html(text)
    if format == "moodle" and _HAS_HTML.search(text):
        return _from_html(re.sub(r"(?<![>\n])\n++(?!<)", "<br>", text))
    paragraphs = re.split(r"\n\s*\n", without_entities(text, format).strip())
    lines = (filter(None, map(str.strip, paragraph.split("\n"))) for paragraph in paragraphs)
    convert = _with_maths if format == "moodle" else _literal
    return "\n\n".join("  \n".join(_no_block(convert(line)) for line in each) for each in lines)


def without_entities(text: str, format: str) -> str:
    """Only whole ones count, so that `?a&copy=1` in an address stays."""
    if format not in ("moodle", "html"):
        return text
    return _ENTITY.sub(lambda each: html5.get(each[1], each[0]) if each[1] else unescape(each[0]), text)


def left_out_of(text: str, markdown: str) -> Iterator[tuple[str, str]]:
    """A note's code and message for each thing in the text that its Markdown lacks."""
    for tag in sorted({tag.lower() for tag in _EMBEDDED.findall(text)}):
        if f"<{tag}" not in markdown.lower():
            yield "embedded-content", f"Its <{tag}> was left out."
    if not _HIDING.search(markdown) and _shown(text) != text:
        yield "hidden-text", "Its hidden words were left out."


def _shown(html: str) -> str:
    """A course keeps no styles, so it would show what they hide."""
    if not _HIDING.search(html):
        return html
    from syllaba.importers.markdown.unseen import without_unseen

    return without_unseen(html)


def _literal(text: str) -> str:
    parts = _HARMLESS.split(text)
    parts[::2] = [_MARKUP.sub(r"\\\g<0>", part) for part in parts[::2]]
    return _VARIABLE.sub(r"`\g<0>`", "".join(parts))


def _no_block(line: str) -> str:
    return _STARTS_BLOCK.sub(r"\g<0>\\", line)


def _with_maths(text: str) -> str:
    parts, at = [], 0
    for maths in _MATHS.finditer(text):
        fence = "$" if maths[1] else "$$"
        parts += [_literal(text[at : maths.start()]), fence, maths[maths.lastindex or 1].strip(), fence]
        at = maths.end()
    return "".join(parts) + _literal(text[at:])


def _from_html(html: str) -> str:
    """Lists, tables and the rarer tags stay HTML, which a course's Markdown may hold."""
    import nh3

    if html.count("<") > _MOST_TAGS:
        raise Unfit(f"A text has more than the limit of {_MOST_TAGS:,} HTML tags.")
    tags, schemes = _INLINE | _WHOLE | _PARAGRAPHS | _WITHIN, {"http", "https", "mailto", "tel", "data"}
    clean = nh3.clean(
        _shown(html), tags=tags, attributes=_ATTRIBUTES, link_rel=None, url_schemes=schemes
    ).replace("@@PLUGINFILE@@/", "")
    blocks: list[str] = []
    line: list[str] = []
    at = depth = 0
    for tag in _TAG.finditer(clean + "<p>"):
        if not depth:
            line.append(_with_maths(re.sub(r"\s+", " ", unescape(clean[at : tag.start()]))))
            at = tag.start()
            if tag[2] in _WHOLE or tag[2] in _PARAGRAPHS:
                blocks.append(_paragraph("".join(line)))
                line = []
            else:
                line.append(tag[0])
        if tag[2] in _WHOLE:
            depth += -1 if tag[1] else 1
        if not depth:
            if tag[2] in _WHOLE:
                # A blank line would end the HTML.
                whole = clean[at : tag.end()]
                blocks.append(whole.replace("\n", "&#10;" if "<pre>" in whole else " "))
            at = tag.end()
    return "\n\n".join(filter(None, blocks))


def _paragraph(text: str) -> str:
    text = re.sub(r'<img(?=[^<>]* src="([^"\s()]+)")(?:(?=[^<>]* alt="([^"]*)"))?[^<>]*>', _image, text)
    text = re.sub(r'<a href="([^"\s()]+)">([^<>]+)</a>', lambda a: f"[{a[2]}]({unescape(a[1])})", text)
    text = re.sub(r"(?<![\w*\\])<(b|strong|i|em)>(\w[^<>]*+)(?<=[^\s\\*])</\1>(?![\w<])", _emphasis, text)
    lines = filter(None, map(str.strip, re.split(r"(?<!\\)<br>", text)))
    return "  \n".join(map(_no_block, lines))


def _image(tag: re.Match[str]) -> str:
    return f"![{_literal(unescape(tag[2] or ''))}]({unescape(tag[1])})"


def _emphasis(tag: re.Match[str]) -> str:
    return _EMPHASIS[tag[1]] + tag[2] + _EMPHASIS[tag[1]]
