"""The whole player for one course: a page, its script and styles, and the screens in parts."""

import hashlib
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import orjson

from syllaba.render import bundle, language, outline, theme
from syllaba.render.blocks import Blocks
from syllaba.render.media import Media, Output
from syllaba.render.nodes import Node, node_of
from syllaba.render.snapshot import Snapshot

if TYPE_CHECKING:
    from syllaba.render.narration import Narrator

PAGE = "index.html"
_PART_CHARACTERS = 200_000
"""A learner loads this much HTML at a time, so a course of any size opens at once."""
_HANDED_OVER = b"syllabaPart(%s);\n"


class Target:
    """Where the player runs. By default, on the web."""

    def __init__(
        self, entry: str = "main.js", connects: bool = False, data: dict[str, Any] | None = None
    ) -> None:
        self.entry = entry
        self.connects = connects
        """Whether the page may talk to a server."""
        self.data = data or {}
        """What its script needs besides. `site` adds the outline, which a manifest can then draw on."""


def _named(stem: str, extension: str, content: bytes) -> tuple[str, bytes]:
    """Named by its content: no cache serves an old one, and a new build replaces none that is in use."""
    return f"{stem}-{hashlib.sha256(content).hexdigest()[:10]}.{extension}", content


def _script(stem: str, statement: bytes, value: object) -> tuple[str, bytes]:
    """Data travels as a script, because from file:// a page can fetch nothing."""
    # As a literal, an object would treat the key __proto__ specially, and parse more slowly.
    return _named(stem, "js", statement % b"JSON.parse(%s)" % orjson.dumps(orjson.dumps(value).decode()))


def _part(screens: dict[str, str]) -> tuple[str, bytes]:
    """Mere strings parse as fast in a script as in JSON, and their quotes are then escaped only once."""
    pairs = b"Object.fromEntries(%s)" % orjson.dumps(list(screens.items()))
    return _named("screens/part", "js", _HANDED_OVER % pairs)


class _Edition:
    """The course in one language."""

    def __init__(self, snapshot: Snapshot, media: Media) -> None:
        self._snapshot, self._media = snapshot, media
        self._narrator: Narrator | None = None
        self.course = node_of(snapshot.course, snapshot.key_of)
        self.blocks = Blocks(snapshot, self.course, media)

    def screens(
        self, rendered: Callable[[int], None], given: set[str]
    ) -> Generator[Output, None, dict[str, Any]]:
        """Gives the parts that no other language has `given`, and returns what the script must know."""
        snapshot, course = self._snapshot, self.course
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
            part[screen.key] = self.blocks.render("screen", screen=screen)
            if outline.is_narrated(screen):
                part[screen.key] += self._narration(screen)
            size += len(part[screen.key])
            if size > _PART_CHARACTERS or len(entries) == len(listed):
                name, content = _part(part)
                if name not in given:
                    given.add(name)
                    yield name, content
                parts.append(name)
                rendered(len(part))
                part, size = {}, 0
        return {
            "title": course.title,
            "language": course.language,
            "isLinear": course.navigation == "linear",
            "tracking": outline.tracking(course, entries, (snapshot.course, *(each for _, each in listed))),
            "labels": self.blocks.labels,
            "sections": [section.title for section in course.sections],
            "variables": outline.variables(course),
            "events": outline.events(course),
            "screens": entries,
            "parts": parts,
        }

    @property
    def is_narrated(self) -> bool:
        return self._narrator is not None

    def _narration(self, screen: Node) -> str:
        from syllaba.render.narration import Narrator

        self._narrator = self._narrator or Narrator(self._snapshot, self._media)
        return self.blocks.render("narration", screen=screen, narration=self._narrator.describe(screen))

    def page(
        self, stylesheets: Sequence[str] = (), scripts: Sequence[str] = (), *, connects: bool = False
    ) -> str:
        return self.blocks.render(
            "page",
            theme=self.course.theme or {},
            direction="rtl" if language.is_right_to_left(self.course.language) else "ltr",
            has_embeds=self.blocks.has_embeds,
            connects=connects,
            stylesheets=stylesheets,
            scripts=scripts,
        )


def site(
    snapshot: Snapshot,
    rendered: Callable[[int], None] = lambda _: None,
    others: Sequence[Snapshot] = (),
    target: Target | None = None,
) -> Iterator[Output]:
    """Each file once, with the page last. `rendered` is told how many more screens are done.

    `others` are the same course in the languages that a learner can switch to.
    """
    target, media = target or Target(), Media(snapshot.files)
    first = _Edition(snapshot, media)
    given: set[str] = set()
    data = yield from first.screens(rendered, given)
    languages, is_narrated = {first.course.language: ""}, first.is_narrated
    for other in (_Edition(each, media) for each in others):
        own = yield from other.screens(rendered, given)
        yield (script := _script("course", _HANDED_OVER, own | {"page": other.page()}))
        languages[other.course.language] = script[0]
        first.blocks.stylesheets |= other.blocks.stylesheets
        is_narrated |= other.is_narrated
    target.data |= data | ({"languages": list(languages.items())} if others else {})

    sheets = [_named("player", "css", bundle.styles(narrated=is_narrated).encode())]
    sheets.append(_named("tokens", "css", theme.tokens(first.course.theme or {}, media).encode()))
    scripts = [_script("course", b"window.syllabaCourse = %s;\n", target.data)]
    scripts.append(_named("player", "js", bundle.script(target.entry, narrated=is_narrated).encode()))
    themed = theme.stylesheets(media)
    stylesheets = [*dict(sheets), *sorted(first.blocks.stylesheets), *map(media.stylesheet, themed)]
    page = first.page(stylesheets, list(dict(scripts)), connects=target.connects)
    yield from (*sheets, *scripts)
    yield from media.outputs()
    yield PAGE, page.encode()
