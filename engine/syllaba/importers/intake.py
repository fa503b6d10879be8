"""One import: lessons are read and their images stored outside the lock, then added to a draft."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from syllaba import limits
from syllaba.course import ids
from syllaba.course.draft import Draft
from syllaba.errors import Rejected
from syllaba.importers import images
from syllaba.importers.addresses import find_file, local_path
from syllaba.importers.files import read_lesson
from syllaba.importers.lesson import Address, Lesson, Picture, Text
from syllaba.importers.markdown.headings import Headings
from syllaba.importers.media import MediaFolder, StoredFile, stored
from syllaba.importers.reach import Reach, real_path


@dataclass(frozen=True, slots=True, eq=False)
class Source:
    given: str
    path: Path
    lesson: Lesson


@dataclass(frozen=True, slots=True)
class _ScreenLink:
    source: Source
    page: int


class Intake:
    def __init__(self, reach: Reach, store: Callable[[Path], str]) -> None:
        self._reach = reach
        self._store = store
        self._lessons: dict[Path, Source] = {}
        self._images: dict[Path, StoredFile] = {}
        self._targets: dict[tuple[str, str], StoredFile | _ScreenLink] = {}
        self._notes: list[dict[str, Any]] = []
        self._screens = 0

    def read(self, given: str) -> None:
        path, lesson = read_lesson(given, self._reach)
        if real_path(path) in self._lessons:
            return
        self._lessons[real_path(path)] = Source(given, path, lesson)
        self._screens += len(lesson.pages)
        if self._screens > limits.SCREENS:
            message = f"The import would make more than the limit of {limits.SCREENS:,} screens."
            raise Rejected("limit", message, "Split it between several courses.")

    def addresses(self) -> list[tuple[Source, Address]]:
        """To be followed once every file is read, since the files may link to each other."""
        found = ((source, each) for source in self._lessons.values() for each in source.lesson.addresses())
        return list(dict.fromkeys(found))

    def follow(self, source: Source, address: Address) -> None:
        if target := self._target(source, address):
            self._targets[source.given, address.target] = target

    def _target(self, source: Source, address: Address) -> StoredFile | _ScreenLink | None:
        path = local_path(address.target)
        if path is None or address.target in ("", "#"):
            return None
        if not address.is_image and not path.lower().endswith(images.SUFFIXES):
            return self._link(source, address, path)
        if file := find_file(path, source.path.parent, self._reach):
            return self._stored(source, address, file)
        if self._reach.allows(source.path.parent / path):
            self._note(source, address, "missing-image", "was not found")
        else:
            self._note(source, address, "image-out-of-reach", "is outside the folders that may be read")
        return None

    def _link(self, source: Source, address: Address, path: str) -> _ScreenLink | None:
        linked = self._lesson_at(path, source) if path else source
        if linked is None:
            self._note(source, address, "unresolved-link", "is not among the imported files")
        elif (page := linked.lesson.page_at(unquote(address.target.partition("#")[2]))) is None:
            self._note(source, address, "unresolved-link", "matches no heading")
        else:
            return _ScreenLink(linked, page)
        return None

    def _lesson_at(self, path: str, source: Source) -> Source | None:
        # A site's pages link to each other by the names that they are published under.
        for name in (path, path.rstrip("/").removesuffix(".html") + source.path.suffix):
            file = find_file(name, source.path.parent, self._reach)
            if file and (linked := self._lessons.get(real_path(file))):
                return linked
        return None

    def _stored(self, source: Source, address: Address, file: Path) -> StoredFile | None:
        real = real_path(file)
        if real not in self._images:
            try:
                suffix = images.image_suffix(real)
            except OSError as error:
                self._note(source, address, "missing-image", f"cannot be read: {error.strerror}")
                return None
            if suffix is None:
                self._note(source, address, "not-an-image", "is not an image that browsers show")
                return None
            self._images[real] = stored(file, suffix, lambda _: self._store(real))
        return self._images[real]

    def _note(self, source: Source, address: Address, code: str, problem: str) -> None:
        self._notes.append(_note(source, address, code, problem))

    def _image_of(self, source: Source, picture: Picture) -> StoredFile | None:
        target = self._targets.get((source.given, picture.address.target))
        return target if isinstance(target, StoredFile) else None

    def add_to(self, draft: Draft) -> dict[str, Any]:
        """It runs again on a fresh draft when a direct edit gets in the way, so it changes nothing here."""
        media, notes, sections = MediaFolder(draft), list(self._notes), []
        screens: dict[Source, list[str]] = {}
        # Every screen comes first, so that a link can name one that is further on.
        for source in self._lessons.values():
            title, pages = source.lesson.title, source.lesson.pages
            titled = [{"title": page.title} for page in pages]
            section = draft.add(ids.COURSE, {"type": "section", "title": title, "screens": titled})
            screens[source] = list(section.listed)
            sections.append({"id": section.id, "title": title, "file": source.given, "screens": len(pages)})
        for source in self._lessons.values():
            for screen, page in zip(screens[source], source.lesson.pages, strict=True):
                headings = Headings()
                for block in page.blocks:
                    element = self._element(source, block, media, screens)
                    if "text" in element:
                        element["text"] = headings.raised(element["text"])
                    draft.add(screen, element)
                    if isinstance(block, Picture) and block.layout and self._image_of(source, block):
                        problem = f"came in without {{{block.layout[:100]}}}"
                        notes.append(_note(source, block.address, "image-attributes", problem))
        return {"sections": sections, "media": media.copied, "notes": notes}

    def _element(
        self, source: Source, block: Text | Picture, media: MediaFolder, screens: dict[Source, list[str]]
    ) -> dict[str, Any]:
        if isinstance(block, Picture):
            if image := self._image_of(source, block):
                words = {"alt": block.alt or None, "caption": block.caption or None}
                return {"type": "image", "src": media.path_of(image), **words}
            block = block.as_text

        def spelled(address: Address) -> str:
            target = self._targets.get((source.given, address.target))
            if isinstance(target, StoredFile):
                return quote(media.path_of(target))
            return f"screen:{screens[target.source][target.page]}" if target else address.written

        return {"type": "text", "text": "".join(p if isinstance(p, str) else spelled(p) for p in block.parts)}


def _note(source: Source, address: Address, code: str, problem: str) -> dict[str, Any]:
    """Something that did not come over as it was meant."""
    message = f"{address.target[:200]} {problem}."
    return {"code": code, "file": source.given, "line": address.line, "message": message}
