"""What an element refers to: screens by id, and files by path."""

import re
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote

from syllaba.course import ids
from syllaba.course.document import Element
from syllaba.course.fields import Role

_SCREEN_LINK = re.compile(rf"screen:({ids.PATTERN})")
_NUMBERED = re.compile(r"screen:(\d+)(?:#.*)?")
_HTML_TARGET = re.compile(r"""<(a|img)\b[^<>]*?\b(?:href|src)\s*=\s*(?:"([^"]*)"|'([^']*)')""", re.IGNORECASE)
_ELSEWHERE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//|#|$")


class Reference(NamedTuple):
    kind: Literal["screen", "file"]
    name: str
    field: str

    @property
    def target(self) -> str:
        return f"{self.kind}:{self.name}"


def references(element: Element) -> Iterator[Reference]:
    for field in element.kind.roles[Role.FILE]:
        if isinstance(path := element.data.get(field), str):
            yield Reference("file", path, field)
    for field in element.kind.roles[Role.MARKDOWN]:
        if isinstance(text := element.data.get(field), str):
            for link in _screen_links(text):
                yield Reference("screen", link[1], field)
            for path in _files(text):
                yield Reference("file", path, field)


def screens_named_in(text: str) -> set[str]:
    """Every screen that a file may link to, for when it cannot be parsed."""
    return set(_SCREEN_LINK.findall(text))


def relinked(element: Element, field: str, value: Any, new_id: Callable[[str], str]) -> Any:
    """The value of a field, with each link to a screen pointing at `new_id` of its id."""
    if not isinstance(value, str) or field not in element.kind.roles[Role.MARKDOWN]:
        return value
    pieces, done = [], 0
    for link in _screen_links(value):
        pieces += [value[done : link.start(1)], new_id(link[1])]
        done = link.end(1)
    return "".join(pieces) + value[done:]


def _screen_links(text: str) -> list[re.Match[str]]:
    """The real links, as opposed to the same characters in code or prose."""
    if "screen:" not in text:
        return []
    candidates: list[re.Match[str]] = []

    def number(candidate: re.Match[str]) -> str:
        candidates.append(candidate)
        return f"screen:{len(candidates) - 1}"

    # The parser does not say where a destination stands, so each candidate carries its number through.
    numbered = (_NUMBERED.fullmatch(target) for _, target in _destinations(_SCREEN_LINK.sub(number, text)))
    real = {int(found[1]) for found in numbered if found}
    return [candidate for at, candidate in enumerate(candidates) if at in real]


def _files(text: str) -> Iterator[str]:
    if "![" in text or "media/" in text or "<img" in text:
        for is_image, target in _destinations(text):
            path = unquote(re.split("[#?]", target)[0]).removeprefix("./")
            if not _ELSEWHERE.match(target) and (is_image or path.startswith("media/")):
                yield path


def _destinations(text: str) -> Iterator[tuple[bool, str]]:
    """Each link's and image's destination, and whether it is an image."""
    import pyromark

    options = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES
    for event in pyromark.events(text, options=options):
        match event:
            case {"Start": {"Link": {"dest_url": str(target)}}}:
                yield False, target
            case {"Start": {"Image": {"dest_url": str(target)}}}:
                yield True, target
            case {"Html": str(html)} | {"InlineHtml": str(html)}:
                for tag, double, single in _HTML_TARGET.findall(html):
                    yield tag.lower() == "img", double or single
