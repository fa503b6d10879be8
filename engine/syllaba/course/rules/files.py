"""The files that a build reads as text for a block: what would stop it, or fail in the browser."""

from collections.abc import Iterator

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


def check(view: CourseView, block: Element) -> Iterator[Diagnostic]:
    """A file that is missing, and captions of another type, are reported with the block's references."""
    used = [each.format(block.data.get("name")) for each in _NAMED.get(block.kind.name, ())]
    if isinstance(captions := block.data.get("captions"), str) and captions.lower().endswith(".vtt"):
        used.append(captions)
    for path in filter(view.file_hash, used):
        yield from (unreadable := check_text(view, path))
        if path == captions and not unreadable:
            from syllaba.course.rules.captions import check as check_cues

            yield from check_cues(view, block, path)


def check_text(view: CourseView, path: str) -> list[Diagnostic]:
    from syllaba.course.component_templates import is_template, parsed_template

    try:
        text = _text(view.content(path))
        if is_template(path):
            parsed_template(text)
    except Unreadable as problem:
        return [Diagnostic.of_file(path, problem)]
    return []


def _text(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Unreadable("it is not UTF-8 text", "Save it as UTF-8.") from None
