"""The files that a build reads as text for a block: what would stop it, or fail in the browser."""

import re
from collections.abc import Iterator

from syllaba.course import components
from syllaba.course.diagnostics import Diagnostic
from syllaba.course.document import Element
from syllaba.course.jsontext import Unreadable
from syllaba.course.view import CourseView

FIELDS = frozenset({"name", "captions"})
"""A block with neither has no such file."""
_NAMED = {
    "component": ("components/{}/template.html", "components/{}/style.css"),
    "object": ("objects/{}/index.html",),
}
_WEBVTT = re.compile(r"WEBVTT(?![^ \t\r\n])")
_TIME = r"(?:\d+:)?[0-5]\d:[0-5]\d\.\d{3}"
_CUE = re.compile(rf"[ \t]*{_TIME}[ \t]*-->[ \t]*{_TIME}(?!\d)")


def check(view: CourseView, block: Element) -> Iterator[Diagnostic]:
    """A file that is missing, and captions of another type, are reported with the block's references."""
    used = [each.format(block.data.get("name")) for each in _NAMED.get(block.kind.name, ())]
    if isinstance(captions := block.data.get("captions"), str) and captions.lower().endswith(".vtt"):
        used.append(captions)
    for path in filter(view.file_hash, used):
        yield from (unreadable := check_text(view, path))
        # A browser drops what it cannot parse without a word.
        if path == captions and not unreadable and (fault := _captions_fault(_text(view.content(path)))):
            message = f"Browsers will not show all of {path}: {fault}."
            fix = "Begin the file with WEBVTT and an empty line, and time cues as 00:01.000 --> 00:04.500."
            yield Diagnostic.warning(block, "missing-captions", message, fix, path)


def check_text(view: CourseView, path: str) -> list[Diagnostic]:
    try:
        text = _text(view.content(path))
        if components.is_template(path):
            components.parsed_template(text)
    except Unreadable as problem:
        return [Diagnostic.of_file(path, problem)]
    return []


def _captions_fault(text: str) -> str | None:
    if not _WEBVTT.match(text):
        return "it does not begin with WEBVTT"
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if "-->" in line and not _CUE.match(line):
            return f"line {number} is not a cue's times"
    return None if "-->" in text else "it has no cue"


def _text(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Unreadable("it is not UTF-8 text", "Save it as UTF-8.") from None
