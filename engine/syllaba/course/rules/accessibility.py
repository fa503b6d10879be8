"""What keeps a learner from seeing, hearing or finding their way. The levels are WCAG 2.2 AA's."""

import re
from collections.abc import Iterator
from typing import Any

from syllaba.course import links, presets
from syllaba.course.diagnostics import Diagnostic
from syllaba.course.document import Element
from syllaba.course.fields import Role

_LEAST_CONTRAST = 4.5
_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(img|h[1-6])\b([^<>]*)>", re.IGNORECASE | re.DOTALL)
_ALT = re.compile(r"(?:^|[\s\"'])alt\b", re.IGNORECASE)
_SOURCE = re.compile(r"""\bsrc\s*=\s*["']?([^"'\s]*)""", re.IGNORECASE)


def may_have_faults(source: bytes) -> bool:
    """A quick test of a file's JSON that is never wrongly false."""
    return b"<" in source or b"#" in source or b"![" in source or b"\\u00" in source


def _texts(element: Element) -> list[str]:
    found = []
    for name in element.kind.roles[Role.MARKDOWN]:
        if isinstance(value := element.data.get(name), str):
            found.append(value)
        elif isinstance(value, list):
            found += (each for each in value if isinstance(each, str))
    return found


def check_markdown(elements: list[Element]) -> Iterator[Diagnostic]:
    """Images without alt text, and skipped headings. `elements` are one file's, in reading order."""
    texts = [(each, text) for each in elements for text in _texts(each)]
    whole = "".join([text for _, text in texts])
    if "![" not in whole and "###" not in whole and "<" not in whole:
        return
    # A screen's title is the first level, and the title of a layer or a panel stands above what it holds.
    level = 1
    for element, text in texts:
        is_titled = any(each.data.get("title") for each in element.lineage() if each.parent)
        if is_titled:
            outer, level = level, max(level, 3 if element.kind.local else 2)
        for mark in _marks(text):
            if isinstance(mark, str):
                message = f"The image {mark[:100]} in its text has no alt text."
                fix = 'Write ![what it shows](…). For a decoration, use an image block or <img alt="">.'
                yield Diagnostic.warning(element, "missing-alt", message, fix, mark)
                continue
            if mark > level + 1:
                above = (
                    "the screen's title or a first-level heading" if level == 1 else f"one of level {level}"
                )
                message = f"A heading of level {mark} follows {above}."
                fix = f"Begin that heading with {'#' * (level + 1)}."
                yield Diagnostic.warning(element, "skipped-heading", message, fix)
            level = mark
        if is_titled:
            level = outer


def _marks(text: str) -> Iterator[int | str]:
    """Each heading's level, and the address of each image that has no alt text."""
    import pyromark

    undescribed, html = None, ""
    for event in pyromark.events(text, options=links.dialect()):
        match event:
            case {"Start": {"Heading": {"level": str(level)}}}:
                yield int(level[1])
            case {"Start": {"Image": {"dest_url": str(address)}}}:
                undescribed = address
            case {"Text": str(words)} | {"Code": str(words)} | {"InlineMath": str(words)} if words.strip():
                undescribed = None
            case {"End": "Image"} if undescribed is not None:
                yield undescribed
                undescribed = None
            case {"Html": str(line)}:
                html += line
            case {"End": "HtmlBlock"}:
                yield from _html_marks(html)
                html = ""
            case {"InlineHtml": str(tag)}:
                yield from _html_marks(tag)


def _html_marks(html: str) -> Iterator[int | str]:
    for name, attributes in _TAG.findall(html):
        if name.lower() != "img":
            yield from map(int, name[1:])
        elif not _ALT.search(attributes):
            yield source[1] if (source := _SOURCE.search(attributes)) else ""


def check_theme(course: Element, theme: dict[str, Any]) -> Iterator[Diagnostic]:
    """For a valid theme. Each colour of text is reported once, where it does worst."""
    modes: tuple[presets.Mode, ...] = ("light", "dark")
    for mode in modes:
        if theme.get("mode", "auto") not in ("auto", mode):
            continue
        colours = presets.colours(theme, mode)
        ratios = sorted((contrast(colours[a], colours[b]), a, b) for a, b in presets.TEXT_PAIRS)
        worst = {text: (ratio, behind) for ratio, text, behind in reversed(ratios) if ratio < _LEAST_CONTRAST}
        for text, (ratio, behind) in sorted(worst.items()):
            message = (
                f"In {mode} mode, {text} ({colours[text]}) on {behind} ({colours[behind]}) has a contrast of"
                f" {int(ratio * 10) / 10}:1, and text needs {_LEAST_CONTRAST}:1."
            )
            is_dark = contrast("#000", colours[behind]) < contrast("#fff", colours[behind])
            fix = f"Make theme.{mode}.{text} {'lighter' if is_dark else 'darker'}, or change {behind}."
            yield Diagnostic.warning(course, "low-contrast", message, fix, f"{mode} {text}")


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    digits = colour[1:] if len(colour) == 7 else "".join(2 * digit for digit in colour[1:])
    shares = (byte / 255 for byte in bytes.fromhex(digits))
    red, green, blue = (c / 12.92 if c <= 0.04045 else float(((c + 0.055) / 1.055) ** 2.4) for c in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
