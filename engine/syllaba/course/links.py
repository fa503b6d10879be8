"""What Markdown refers to."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import unquote

from syllaba.course import flanking, ids
from syllaba.course.remembering import remembered

if TYPE_CHECKING:
    from pyromark import Options

SCHEMES = {"screen": "screen", "term": "term", "var": "variable"}
"""The type that each prefix names, in [words](screen:id), [words](term:id) and {var:id}."""

_CANDIDATE = re.compile(rf"(screen|term|var):({ids.PATTERN})")
_LINKED = re.compile(r"(?:screen|term):(\d+)(?:#.*)?")
_SHOWN = re.compile(r"\{var:(\d+)\}")
_HTML_TARGET = re.compile(r"""<(a|img)\b[^<>]*?\b(?:href|src)\s*=\s*(?:"([^"]*)"|'([^']*)')""", re.IGNORECASE)
_ELSEWHERE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//|#|$")


@cache
def dialect() -> "Options":
    """The extensions that a course's Markdown has."""
    from pyromark import Options

    return (
        Options.ENABLE_TABLES
        | Options.ENABLE_FOOTNOTES
        | Options.ENABLE_STRIKETHROUGH
        | Options.ENABLE_TASKLISTS
        | Options.ENABLE_MATH
    )


def may_refer(text: str) -> bool:
    """A quick test that is never wrongly false: every link, image and variable has one of these."""
    return "[" in text or "<" in text or "{" in text


def may_name_ids(text: str) -> bool:
    return "screen:" in text or "term:" in text or "{var:" in text


def ids_named_in(text: str) -> set[str]:
    """Every id that a file may link to, for when it cannot be parsed."""
    return {id for _, id in _CANDIDATE.findall(text)}


def id_links(text: str) -> list[re.Match[str]]:
    """The real links and variables, as opposed to the same characters in code or prose.

    In each match, group 1 is the prefix and group 2 the id.
    """
    return _id_links(text) if may_name_ids(text) else []


@remembered
def _id_links(text: str) -> list[re.Match[str]]:
    candidates: list[re.Match[str]] = []

    def number(candidate: re.Match[str]) -> str:
        candidates.append(candidate)
        return f"{candidate[1]}:{len(candidates) - 1}"

    # The parser does not say where a destination stands, so each candidate carries its number through.
    real: set[int] = set()
    for what, found in _pieces(_CANDIDATE.sub(number, text)):
        if what == "text":
            real.update(map(int, _SHOWN.findall(found)))
        elif linked := _LINKED.fullmatch(found):
            real.add(int(linked[1]))
    return [candidate for at, candidate in enumerate(candidates) if at in real]


def with_ids(text: str, new_id: Callable[[str], str]) -> str:
    """The text with the id in each real link and variable replaced."""
    pieces, done, found = [], 0, id_links(text)
    new_ids = {id: new_id(id) for id in dict.fromkeys(link[2] for link in found)}
    for link in found:
        pieces += [text[done : link.start(2)], new_ids[link[2]]]
        done = link.end(2)
    return "".join(pieces) + text[done:]


def file_of(destination: str) -> str | None:
    """The path in the course that a link or image names, unless it leads elsewhere."""
    if _ELSEWHERE.match(destination):
        return None
    return unquote(re.split("[#?]", destination)[0]).removeprefix("./")


def files(text: str) -> list[str]:
    return _files(text) if "![" in text or "media/" in text or "<img" in text else []


@remembered
def _files(text: str) -> list[str]:
    named = ((what, file_of(found)) for what, found in _pieces(text) if what != "text")
    return [path for what, path in named if path and (what == "image" or path.startswith("media/"))]


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    """The destination of each link and image, and the text outside code."""
    import pyromark

    in_code = False
    for event in pyromark.events(flanking.with_plain_prices(text, dialect()), options=dialect()):
        match event:
            case {"Text": str(words)}:
                if not in_code:
                    yield "text", words
            case {"Start": {"CodeBlock": _}} | {"End": "CodeBlock"}:
                in_code = not in_code
            case {"Start": {"Link": {"dest_url": str(target)}}}:
                yield "link", target
            case {"Start": {"Image": {"dest_url": str(target)}}}:
                yield "image", target
            case {"Html": str(html)} | {"InlineHtml": str(html)}:
                for tag, double, single in _HTML_TARGET.findall(html):
                    yield "image" if tag.lower() == "img" else "link", double or single
