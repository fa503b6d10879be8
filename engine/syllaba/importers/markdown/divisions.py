"""The ways in which Markdown's dialects put a box around some blocks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from html import unescape

from syllaba.importers.markdown.conditions import classes_of, hides
from syllaba.importers.markdown.html import attributes_of
from syllaba.importers.markdown.manuscript import Box, Edit, Manuscript, unindented
from syllaba.importers.markdown.source import Span

_BOXES = {
    name: box
    for names, box in (
        ("callout note info information aside admonition alert abstract example summary", Box("callout")),
        ("tip success", Box("callout", tone="tip")),
        ("warning important attention caution", Box("callout", tone="warning")),
        ("danger error", Box("callout", tone="danger")),
        ("objectives", Box("callout", "Objectives")),
        ("questions", Box("callout", "Questions")),
        ("keypoints", Box("callout", "Key points", "tip")),
        ("prereq", Box("callout", "Prerequisites")),
        ("checklist", Box("callout", "Checklist", "tip")),
        ("discussion", Box("card", "Discussion")),
        ("challenge", Box("card", "Challenge")),
        ("exercise", Box("card", "Exercise")),
        ("solution", Box("panel", "Solution")),
        ("answer", Box("panel", "Answer")),
        ("hint", Box("panel", "Hint")),
        ("spoiler details", Box("panel", "Details")),
        ("tab group-tab tabs panel-tabset", Box("tabs")),
        ("columns", Box("columns")),
        ("column content-visible content-hidden", Box("plain")),
        ("testimonial epigraph", Box("quote")),
        ("instructor notes hidden", Box("private")),
        ("instructor-note instructor-notes speaker-notes presenter-notes teacher trainer", Box("private")),
    )
    for name in names.split()
}
_FENCE = re.compile(r"^(?P<indent>[ \t]*+):{3,}+[ \t]*+(?P<info>.*)", re.M)
_ATTRIBUTES = re.compile(r"""(?:\{(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^}])*+\}[ \t]*+)++""")
_NEXT_HEADING = re.compile(r"\s*+.*+(?s:.*?)(?=^#{1,6} |\Z)", re.M)
_QUOTE = re.compile(r"^(?P<body>(?:(?P<indent> {0,3})>.*+\n?)++)(?: *+\{: *+\.(?P<name>[\w-]++) *+\})?", re.M)
_ALERT = re.compile(r" *+> *+\[!(?P<name>\w++)\](?P<fold>[+-]?)(?P<title>[^<\[\n]{0,80}+$|)", re.M)
_SIDEBAR = re.compile(r" *+> *+#{1,6} .*+[\s>]*+\S")
_QUOTED_FENCE = re.compile(r"^[ >]++:{3,}+ *+\S", re.M)
_CLASS_LINE = re.compile(r"^ *+\{:[^{}\n]*+\} *+$\n?", re.M)
_ADMONITION = re.compile(
    r'^(?P<mark>!!!|\?\?\?\+?) ++(?P<name>[\w-]++)(?P<words>[\w -]*+)(?:"(?P<title>.*)")? *+$'
    r"(?P<body>(?:\s*\n(?: {4}|\t).*+)++)",
    re.M,
)
_TAG = re.compile(r"<(?P<end>/?)(?P<tag>div|details|aside)\b(?P<attributes>[^<>]*+)>", re.I)
_SUMMARY = re.compile(r"\s*+<summary\b[^<>]*+>(?P<title>.{0,1000}?)</summary>", re.I | re.S)
_BOLD_LINE = re.compile(
    r"\s*+<(b|strong)\b[^<>]*+>(?P<title>[^<>\n]++)</\1> *+(?:<br ?/?>)? *+$", re.I | re.M
)
_DEEPEST = 4


def mark_divisions(manuscript: Manuscript) -> None:
    for _ in range(_DEEPEST):
        before = manuscript.text
        manuscript.edit(_admonitions(manuscript))
        manuscript.edit(_quotations(manuscript))
        if manuscript.text is before:
            break
    manuscript.edit(_fenced_divs(manuscript))
    manuscript.edit(_elements(manuscript))
    manuscript.replace(_CLASS_LINE, lambda found: _without_classes(manuscript, found), "{:")


def _without_classes(manuscript: Manuscript, found: re.Match[str]) -> str:
    manuscript.note(found.start(), "styling", f"{found[0].strip()} has no effect here.")
    return ""


def _box(names: list[str], title: str = "", *, is_folded: bool = False) -> Box | None:
    """Of `callout callout-tip` or `alert alert-danger`, the last name says most."""
    known = (_BOXES.get(re.sub("^(callout|alert)-", "", name.lower())) for name in reversed(names))
    boxes = sorted(filter(None, known), key=lambda box: box.kind != "private")
    if not boxes:
        return None
    box = replace(boxes[0], title=_plain(title) or boxes[0].title, is_named=bool(_plain(title)))
    return (
        replace(box, kind="panel", title=box.title or "Details")
        if is_folded and box.kind != "private"
        else box
    )


def _plain(title: str) -> str:
    return " ".join(unescape(re.sub(r"</?[a-zA-Z][^<>]*+>|\*\*|`", "", title)).split())


def _fenced_divs(manuscript: Manuscript) -> Iterator[Edit]:
    opened: list[re.Match[str]] = []
    for fence in manuscript.find(_FENCE, ":::"):
        if fence["info"].strip():
            opened.append(fence)
        elif opened:
            yield from _div(manuscript, opened.pop(), Span(*fence.span()))
    end = 0
    for fence in opened:
        manuscript.note(fence.start(), "unclosed-div", f"{fence[0].strip()[:100]} is never closed.")
        # A slip must not show learners what was meant for their teacher.
        if fence.start() >= end and (box := _opening(fence["info"])[0]) and box.kind == "private":
            end = (_NEXT_HEADING.match(manuscript.text, fence.end()) or fence).end()
            yield from _div(manuscript, fence, Span(end, end))


def _div(manuscript: Manuscript, fence: re.Match[str], end: Span) -> Iterator[Edit]:
    box, words = _opening(fence["info"])
    if not box:
        message = f"The div {fence['info'].strip(': ')[:100]} has no block like it; what it holds is kept."
        manuscript.note(fence.start(), "unknown-div", message)
    elif box.kind == "private" and re.search(r"(when|unless)-(profile|meta)", fence["info"]):
        message = "What only some editions show went to the screen's notes, which learners do not see."
        manuscript.note(fence.start(), "hidden-text", message, fence["info"])
    opening, closing = manuscript.marks(box or Box("plain"))
    anchor = re.match(r"\{(?:[^\"'}]*\s)?#([\w:.-]+)", fence["info"])
    yield Edit(
        *fence.span(),
        (f'\n<a id="{anchor[1]}"></a>' if anchor else "") + opening + f"{words}\n" * bool(words),
    )
    if indent := len(fence["indent"]):
        yield from unindented(manuscript.text, Span(fence.end(), end.start), rf"[ \t]{{1,{indent}}}")
    yield Edit(*end, closing)


def _opening(info: str) -> tuple[Box | None, str]:
    """From `note`, `tip Its title`, `tip[Its title]`, `{note} Its title` or `{.note title="Its title"}`.

    With the line's words that are not the box's title, and so are the first that it holds.
    """
    whole, info = info.strip(), info.strip(": \t")
    if named := re.match(r"\{?([\w-]++)(?:\}|(?![=]))\s*+(.*)", info):
        title = named[2].strip("[]")
        box = _box([named[1].replace("content-hidden", "hidden")], title)
        return box, "" if box or title.startswith("{") else title
    words = ""
    if attributes := _ATTRIBUTES.match(whole):
        info, words = attributes[0], whole[attributes.end() :].strip()
        words = words.rstrip(": \t") if words.endswith("::") or words == ":" else words
    given, names = attributes_of(info), classes_of(info) + ["hidden"] * hides(info)
    box = _box(names, given.get("title", ""), is_folded=given.get("collapse") == "true")
    return box, words


def _quotations(manuscript: Manuscript) -> Iterator[Edit]:
    """GitHub's alerts, kramdown's classes, and a quotation that opens with a heading or holds a div."""
    for quote in manuscript.find(_QUOTE):
        start = quote.start()
        if alert := _ALERT.match(manuscript.text, start):
            name = "danger" if alert["name"].lower() == "caution" else alert["name"]
            names = [name] if name.lower() in _BOXES else ["note"]
            title = alert["title"] if name.lower() in _BOXES else alert["title"].strip() or name.capitalize()
            box, start = _box(names, title, is_folded=alert["fold"] == "-"), alert.end()
        elif quote["name"]:
            box = _box([quote["name"]])
        elif _SIDEBAR.match(manuscript.text, start, quote.end()):
            box = Box("callout")
        else:
            box = Box("quote") if _QUOTED_FENCE.search(manuscript.text, start, quote.end()) else None
        if box:
            opening, closing = manuscript.marks(box)
            yield Edit(quote.start(), start, opening)
            yield from unindented(manuscript.text, Span(start, quote.end("body")), " {0,3}> ?")
            yield Edit(quote.end("body"), quote.end(), closing)


def _admonitions(manuscript: Manuscript) -> Iterator[Edit]:
    """As MkDocs writes them."""
    for found in manuscript.find(_ADMONITION, "!!!", "???"):
        name, is_folded = found["name"], found["mark"] != "!!!"
        # A title often lacks its quotation marks.
        title = found["title"] or re.sub(r"^ *inline( end)?\b", "", found["words"]).strip()
        title = title or ("" if name.lower() in _BOXES and not is_folded else name.capitalize())
        opening, closing = manuscript.marks(_box(["note", name], title, is_folded=is_folded) or Box("plain"))
        yield Edit(found.start(), found.start("body"), opening)
        yield from unindented(manuscript.text, Span(*found.span("body")), r" {4}|\t")
        yield Edit(found.end(), found.end(), closing)


def _elements(manuscript: Manuscript) -> Iterator[Edit]:
    text = manuscript.text
    opened: dict[str, list[re.Match[str]]] = {"div": [], "details": [], "aside": []}
    for tag in manuscript.find(_TAG):
        stack = opened[tag["tag"].lower()]
        if not tag["end"]:
            stack.append(tag)
        elif stack:
            first = stack.pop()
            box, start = _element_box(text, first)
            if box and (box.kind == "private" or text[max(first.start() - 1, 0) : first.start()] in "\n"):
                opening, closing = manuscript.marks(box)
                yield from (Edit(first.start(), start, opening), Edit(*tag.span(), closing))
                # What HTML took for layout, Markdown would take for code.
                if indent := re.compile(r"\s*\n([ \t]+)").match(text, start):
                    yield from unindented(text, Span(start, tag.start()), indent[1])


def _element_box(text: str, tag: re.Match[str]) -> tuple[Box | None, int]:
    """With where its content starts."""
    if tag["tag"].lower() == "details":
        summary = _SUMMARY.match(text, tag.end())
        return _box(["details"], summary["title"] if summary else ""), (summary or tag).end()
    names = attributes_of(tag["attributes"]).get("class", "").split()
    bold = _BOLD_LINE.match(text, tag.end()) if names else None
    if bold and (box := _box(["note", *names], bold["title"])) and box.kind in ("callout", "panel"):
        return box, bold.end()
    box = _box([tag["tag"], *names])
    return (box if box and box.kind not in ("tabs", "columns", "plain") else None), tag.end()
