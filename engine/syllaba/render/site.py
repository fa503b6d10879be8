"""The whole player for one course: a page, its script and styles, and the screens in parts."""

import hashlib
from collections.abc import Callable, Iterator
from typing import Any

import orjson

from syllaba.render import bundle, language, outline, theme
from syllaba.render.blocks import Blocks
from syllaba.render.media import Media, Output
from syllaba.render.nodes import node_of
from syllaba.render.snapshot import Snapshot

PAGE = "index.html"
_PART_CHARACTERS = 200_000
"""A learner loads this much HTML at a time, so a course of any size opens at once."""


def _named(stem: str, extension: str, content: bytes) -> tuple[str, bytes]:
    """Named by its content: no cache serves an old one, and a new build replaces none that is in use."""
    return f"{stem}-{hashlib.sha256(content).hexdigest()[:10]}.{extension}", content


def _script(stem: str, statement: bytes, value: object) -> tuple[str, bytes]:
    """Data travels as a script, because from file:// a page can fetch nothing."""
    # As a literal, an object would treat the key __proto__ specially, and parse more slowly.
    return _named(stem, "js", statement % b"JSON.parse(%s)" % orjson.dumps(orjson.dumps(value).decode()))


def site(snapshot: Snapshot, rendered: Callable[[int], None] = lambda _: None) -> Iterator[Output]:
    """Each file, with the page last. `rendered` is told how many screens are done."""
    course = node_of(snapshot.course, snapshot.key_of)
    media = Media(snapshot.files)
    blocks = Blocks(snapshot, course, media)
    listed = [
        (at, snapshot.screens[id]) for at, section in enumerate(course.sections) for id in section.screens
    ]
    entries: list[dict[str, Any]] = []
    parts: list[str] = []
    part: dict[str, str] = {}
    size = 0
    for section, element in listed:
        screen = node_of(element, snapshot.key_of)
        entries.append(outline.entry(screen, section) | {"part": len(parts)})
        part[screen.key] = blocks.render("screen", screen=screen)
        size += len(part[screen.key])
        if size > _PART_CHARACTERS or len(entries) == len(listed):
            yield (output := _script("screens/part", b"syllabaPart(%s);\n", part))
            parts.append(output[0])
            part, size = {}, 0
            rendered(len(entries))

    data = {
        "title": course.title,
        "language": course.language,
        "isLinear": course.navigation == "linear",
        "completesByAction": any(map(outline.completes, (snapshot.course, *(each for _, each in listed)))),
        "labels": blocks.labels,
        "sections": [section.title for section in course.sections],
        "variables": outline.variables(course),
        "events": outline.events(course),
        "screens": entries,
        "parts": parts,
    }
    look = course.theme or {}
    sheets = [_named("player", "css", bundle.styles().encode())]
    sheets.append(_named("tokens", "css", theme.tokens(look, media).encode()))
    scripts = [_script("course", b"window.syllabaCourse = %s;\n", data)]
    scripts.append(_named("player", "js", bundle.script("main.js").encode()))
    own = sorted(path for path in media.files.paths if path.startswith("theme/") and path.endswith(".css"))
    page = blocks.render(
        "page",
        theme=look,
        direction="rtl" if language.is_right_to_left(course.language) else "ltr",
        has_embeds=blocks.has_embeds,
        stylesheets=[*dict(sheets), *sorted(blocks.stylesheets), *map(media.stylesheet, own)],
        scripts=list(dict(scripts)),
    )
    yield from (*sheets, *scripts)
    yield from media.outputs()
    yield PAGE, page.encode()
