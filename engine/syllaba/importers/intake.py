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
from syllaba.importers.images import MediaFolder, StoredImage
from syllaba.importers.lesson import Address, Lesson, Picture, Text
from syllaba.importers.reach import Reach, real_path


@dataclass(frozen=True, slots=True, eq=False)
class _Read:
    given: str
    path: Path
    lesson: Lesson


@dataclass(frozen=True, slots=True)
class _ScreenLink:
    file: Path
    page: int


class Intake:
    def __init__(self, reach: Reach, store: Callable[[Path], str]) -> None:
        self.sections: list[dict[str, Any]] = []
        self.media: list[str] = []
        self.notes: list[dict[str, Any]] = []
        """What did not come over as it was meant, by file and line."""
        self._reach = reach
        self._store = store
        self._lessons: dict[Path, _Read] = {}
        self._images: dict[Path, StoredImage] = {}
        self._targets: dict[tuple[str, str], StoredImage | _ScreenLink] = {}

    def read(self, given: str) -> None:
        path, lesson = read_lesson(given, self._reach)
        self._lessons.setdefault(real_path(path), _Read(given, path, lesson))
        if sum(len(read.lesson.pages) for read in self._lessons.values()) > limits.SCREENS:
            message = f"The import would make more than the limit of {limits.SCREENS:,} screens."
            raise Rejected("limit", message, "Split it between several courses.")

    def follow_addresses(self, progress: Callable[[int, int], None]) -> None:
        """Once every file is read, since they may link to each other."""
        found = [(read, each) for read in self._lessons.values() for each in read.lesson.addresses()]
        for done, (read, address) in enumerate(dict.fromkeys(found)):
            if target := self._follow(read, address):
                self._targets[read.given, address.target] = target
            if isinstance(target, StoredImage):
                progress(done, len(found))
        for read in self._lessons.values():
            for block in (block for page in read.lesson.pages for block in page.blocks):
                if isinstance(block, Picture) and block.layout and self._image_of(read, block):
                    problem = f"came in without {{{block.layout[:100]}}}"
                    self._note(read, block.address, "image-attributes", problem)

    def _follow(self, read: _Read, address: Address) -> StoredImage | _ScreenLink | None:
        path = local_path(address.target)
        if path is None or address.target in ("", "#"):
            return None
        file = find_file(path, read.path.parent, self._reach) if path else read.path
        if address.is_image or path.lower().endswith(images.SUFFIXES):
            if file:
                return self._stored(read, address, file)
            if self._reach.allows(read.path.parent / path):
                self._note(read, address, "missing-image", "was not found")
            else:
                self._note(read, address, "image-out-of-reach", "is outside the folders that may be read")
        elif not file or real_path(file) not in self._lessons:
            self._note(read, address, "unresolved-link", "is not among the imported files")
        else:
            file = real_path(file)
            page = self._lessons[file].lesson.page_at(unquote(address.target.partition("#")[2]))
            if page is not None:
                return _ScreenLink(file, page)
            self._note(read, address, "unresolved-link", "matches no heading")
        return None

    def _stored(self, read: _Read, address: Address, file: Path) -> StoredImage | None:
        real = real_path(file)
        if real not in self._images:
            try:
                suffix = images.image_suffix(real)
            except OSError as error:
                self._note(read, address, "missing-image", f"cannot be read: {error.strerror}")
                return None
            if suffix is None:
                self._note(read, address, "not-an-image", "is not an image that browsers show")
                return None
            self._images[real] = StoredImage(file, suffix, self._store(real))
        return self._images[real]

    def _note(self, read: _Read, address: Address, code: str, problem: str) -> None:
        message = f"{address.target[:200]} {problem}."
        self.notes.append({"code": code, "file": read.given, "line": address.line, "message": message})

    def _image_of(self, read: _Read, picture: Picture) -> StoredImage | None:
        target = self._targets.get((read.given, picture.address.target))
        return target if isinstance(target, StoredImage) else None

    def add_to(self, draft: Draft) -> None:
        """It may run again on a fresh draft, when a direct edit gets in the way of the commit."""
        media = MediaFolder(draft)
        self.sections, self.media = [], media.copied
        screens: dict[Path, list[str]] = {}
        # Every screen comes first, so that a link can name one that is further on.
        for file, read in self._lessons.items():
            title, pages = read.lesson.title, read.lesson.pages
            titled = [{"title": page.title} for page in pages]
            section = draft.add(ids.COURSE, {"type": "section", "title": title, "screens": titled})
            screens[file] = list(section.listed)
            self.sections.append({"id": section.id, "title": title, "screens": len(pages)})
        for file, read in self._lessons.items():
            for screen, page in zip(screens[file], read.lesson.pages, strict=True):
                for block in page.blocks:
                    draft.add(screen, self._element(read, block, media, screens))

    def _element(
        self, read: _Read, block: Text | Picture, media: MediaFolder, screens: dict[Path, list[str]]
    ) -> dict[str, Any]:
        if isinstance(block, Picture):
            if image := self._image_of(read, block):
                words = {"alt": block.alt or None, "caption": block.caption or None}
                return {"type": "image", "src": media.path_of(image), **words}
            block = block.as_text

        def spelled(address: Address) -> str:
            target = self._targets.get((read.given, address.target))
            if isinstance(target, StoredImage):
                return quote(media.path_of(target))
            return f"screen:{screens[target.file][target.page]}" if target else address.written

        return {"type": "text", "text": "".join(p if isinstance(p, str) else spelled(p) for p in block.parts)}
