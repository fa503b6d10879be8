"""What keeps a learner from seeing, hearing or finding their way. The levels are WCAG 2.2 AA's."""

import colorsys
import re
from collections.abc import Iterator
from typing import Any

from syllaba.course import links, presets
from syllaba.course.diagnostics import Diagnostic
from syllaba.course.document import Element
from syllaba.course.fields import Role

_LEAST_CONTRAST = 4.5
_MODES: tuple[presets.Mode, ...] = ("light", "dark")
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
    for mode in _MODES:
        if theme.get("mode", "auto") not in ("auto", mode):
            continue
        colours = presets.colours(theme, mode)
        ratios = sorted((contrast(colours[a], colours[b]), a, b) for a, b in presets.TEXT_PAIRS)
        worst = {text: (ratio, behind) for ratio, text, behind in reversed(ratios) if ratio < _LEAST_CONTRAST}
        for text, (ratio, behind) in sorted(worst.items()):
            if behind in worst:
                continue  # The fix for the colour behind it covers both.
            message = (
                f"In {mode} mode, {text} ({colours[text]}) on {behind} ({colours[behind]}) has a contrast of"
                f" {int(ratio * 10) / 10}:1, and text needs {_LEAST_CONTRAST}:1."
            )
            changes = [f"theme.{mode}.{name} to {each}" for name, each in _mended(colours, text).items()]
            fix = f"Set {' and '.join(changes)}, the nearest that will pass, or change {behind}."
            if not changes:
                fix = "No colour passes on both background and surface. Make those two more alike."
            yield Diagnostic.warning(course, "low-contrast", message, fix, f"{mode} {text}")


def _mended(colours: dict[str, str], token: str) -> dict[str, str]:
    """A new colour for the token, and for any text on it that cannot stay as it is."""
    behind = [colours[b] for a, b in presets.TEXT_PAIRS if a == token]
    above = {a: colours[a] for a, b in presets.TEXT_PAIRS if b == token}
    if nearest := _nearest(colours[token], [*behind, *above.values()]):
        return {token: nearest}
    if not (nearest := _nearest(colours[token], behind)):
        return {}
    return {token: nearest} | {name: _nearest(each, [nearest]) or each for name, each in above.items()}


def _nearest(colour: str, others: list[str]) -> str | None:
    """Of the same hue and saturation, so that a brand stays recognisable."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*_shares(colour))
    for step in sorted(range(256), key=lambda step: abs(step / 255 - lightness)):
        shares = colorsys.hls_to_rgb(hue, step / 255, saturation)
        candidate = "#" + bytes(round(255 * each) for each in shares).hex()
        if all(contrast(candidate, other) >= _LEAST_CONTRAST for other in others):
            return candidate
    return None


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _shares(colour: str) -> list[float]:
    digits = colour[1:] if len(colour) == 7 else "".join(2 * digit for digit in colour[1:])
    return [byte / 255 for byte in bytes.fromhex(digits)]


def _luminance(colour: str) -> float:
    linear = (c / 12.92 if c <= 0.04045 else float(((c + 0.055) / 1.055) ** 2.4) for c in _shares(colour))
    red, green, blue = linear
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
