"""What must survive in a translation: links, variables, blanks, code and the rest of the markup."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Any

from syllaba.course import flanking, ids, links
from syllaba.course.models.questions import BLANK, accepted


class Form(StrEnum):
    PLAIN = "plain"
    MARKDOWN = "markdown"
    BLANKS = "blanks"
    """Markdown with blanks to fill."""
    LINES = "lines"
    """Alternatives, one to a line, of which another language may have more or fewer."""
    CUE = "caption"
    MEDIA = "media"
    """A file or a web address, which a language may replace and need not."""

    @cached_property
    def is_markdown(self) -> bool:
        return self in (Form.MARKDOWN, Form.BLANKS)


VARIABLE = re.compile(rf"\{{var:{ids.PATTERN}\}}")
PLACEHOLDER = re.compile(r"\{[a-z][a-z0-9_:-]*\}")
TAG = re.compile(r"<!--.*?-->|<(script|style)\b.*?</\1>|</?[A-Za-z][^<>]*>", re.DOTALL | re.IGNORECASE)
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_MARKUP = "\\`*_[<>{$~#|\n\t"
_OPENING = re.compile(r"\s*(?:[-+]|\d+[.)])|    ")
_TAG_PARTS = re.compile(r"""^</?\w+|\b(?:href|src)\s*=\s*["'][^"']*["']""", re.IGNORECASE)
_NAMES = {
    "Strong": "bold text",
    "Emphasis": "italic text",
    "Strikethrough": "struck-out text",
    "Heading": "heading",
    "BlockQuote": "quotation",
    "List": "list",
    "Item": "list item",
    "Table": "table",
    "TableCell": "table cell",
    "Rule": "rule",
    "TaskListMarker": "tick box",
    "FootnoteDefinition": "footnote",
}


def is_bare(text: str) -> bool:
    """Whether Markdown is surely one paragraph of words."""
    return not (any(map(text.__contains__, _MARKUP)) or _OPENING.match(text))


def named(event: Any) -> tuple[str, Any]:
    """The parser gives a name alone, or a name with details."""
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


@lru_cache(maxsize=1)  # An import asks once to mend a text, and again to save it.
def problem(source: str, text: str, form: Form) -> str | None:
    """Why `text` will not do as a translation of `source`."""
    if not text.strip():
        return "It is empty."
    if control := CONTROL.search(text):
        return f"It has the control character U+{ord(control[0]):04X}."
    if form is Form.CUE and ("-->" in text or re.search(r"\n\s*\n", text)):
        return "A caption cannot hold an empty line or -->."
    if form is Form.BLANKS and not all(map(accepted, BLANK.findall(text))):
        return "A blank has no answer."
    if form is Form.MEDIA or (is_bare(source) and is_bare(text)):
        return None
    wanted, found = Counter(_things(source, form)), Counter(_things(text, form))
    faults = [
        f"{name} ({wanted[name]} in the source, {found[name]} here)"
        for name in wanted | found
        if wanted[name] != found[name]
    ]
    return f"Its markup differs: {'; '.join(faults[:5])}." if faults else None


def _things(text: str, form: Form) -> Iterator[str]:
    if not form.is_markdown:
        yield from PLACEHOLDER.findall(text)
        return
    import pyromark

    if form is Form.BLANKS:
        text, blanks = BLANK.subn("blank", text)
        yield from ["[[blank]]"] * blanks
    dialect, depth = links.dialect(), 0
    words, code, html = [], None, []
    for event in pyromark.events(
        flanking.with_spacers(flanking.with_plain_prices(text, dialect)), options=dialect
    ):
        name, detail = named(event)
        if name == "Start":
            name, detail = named(detail)
            if name in ("Link", "Image"):
                yield f"the {name.lower()} {detail['dest_url']}"
            elif name == "Paragraph" and not depth:
                yield "paragraph"
            code, depth = "" if name == "CodeBlock" else None, depth + 1
        elif name == "End":
            if code is not None:
                yield f"the code {_quoted(code)}"
            code, depth = None, depth - 1
        elif name == "Text" and code is not None:
            code += detail
        elif name == "Text":
            words.append(detail)
        elif name in ("Code", "InlineMath", "DisplayMath"):
            yield f"the {'code' if name == 'Code' else 'maths'} {_quoted(detail)}"
        elif name in ("Html", "InlineHtml"):
            html.append(detail)
        elif name == "FootnoteReference":
            yield f"the footnote [^{detail}]"
        if name in _NAMES:
            yield _NAMES[name]
    yield from (f"the variable {each}" for each in VARIABLE.findall("".join(words + html)))
    for tag in TAG.finditer("".join(html)):
        if parts := _TAG_PARTS.findall(tag[0]):
            yield f"the tag {' '.join([parts[0].lower(), *parts[1:]])}>"


def _quoted(code: str) -> str:
    import zlib

    code = flanking.without_spacers(code).strip()
    return f"`{code}`" if len(code) <= 60 else f"`{code[:50]}…` #{zlib.crc32(code.encode()):08x}"
