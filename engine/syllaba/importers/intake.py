"""The part of an import that runs outside the lock: lessons are read, and the files that they use kept."""

import base64
import binascii
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from syllaba.errors import Rejected
from syllaba.importers import images, media
from syllaba.importers.addresses import find_file, local_path
from syllaba.importers.files import (
    MARKDOWN,
    Original,
    Unusable,
    read_lesson,
    source_file,
    unreadable,
    within_reach,
)
from syllaba.importers.folders import MAYBE_DATA, Chapter, contents_of
from syllaba.importers.keeping import Keeping
from syllaba.importers.lesson import Address, Lesson, Note, Page, Section, addresses_in, check_screens
from syllaba.importers.media import StoredFile
from syllaba.importers.reach import Reach, real_path

Target = StoredFile | Page
_ARCHIVES = (".docx", ".pptx", ".xlsx")
_SKIPPED = "It was not imported: "
_DATA = re.compile(r"data:image/[\w.+-]+;base64,", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Listed:
    """A file that is to be read."""

    given: str
    chapter: Chapter
    reach: Reach
    """For what the file names."""
    is_named: bool
    """The caller named it, and not just its folder."""


@dataclass(frozen=True, slots=True, eq=False)
class Source:
    given: str
    original: Original
    digest: str
    lesson: Lesson
    targets: dict[Address, Target] = field(default_factory=dict)
    """What its addresses lead to in the course."""

    @property
    def name(self) -> str:
        """The one that it is kept under."""
        return self.original.name + self.original.path.suffix


class Intake:
    def __init__(self, reach: Reach, keeping: Keeping, language: str) -> None:
        """`language` is the course's."""
        self._reach, self._language = reach, language
        self._around, self._real = cache(reach.around), cache(real_path)
        self.keeping = keeping
        self._sources: dict[Path, Source] = {}
        self._files: dict[Path | bytes, StoredFile] = {}
        self._found: dict[tuple[Path, str], Path | None] = {}
        self._screens = 0
        self._passed_over: list[tuple[Path, str, Note]] = []
        self.includes: dict[Path, tuple[str, str]] = {}
        """A name for, and the hash of, each file that a lesson includes."""
        self.sections: list[tuple[Source, Section]] = []
        """Each with the file that it begins in."""

    @property
    def sources(self) -> list[Source]:
        return list(self._sources.values())

    def notes(self) -> Iterator[tuple[str, Note]]:
        """Each with its file's path."""
        language = self._language
        for source in self._sources.values():
            if (own := source.lesson.language) and own[:2].lower() != language[:2].lower():
                message = f"Its language is {own[:20]}, and the course's is {language}."
                yield source.given, Note("other-language", message)
            notes = dict.fromkeys(source.lesson.notes)
            yield from (
                (source.given, note) for note in sorted(notes, key=lambda n: n.place.number if n.place else 0)
            )
        yield from ((given, note) for path, given, note in self._passed_over if path not in self._sources)

    def listed(self, given: str) -> list[Listed]:
        path = within_reach(given, self._reach)
        if not os.path.isdir(path):
            return [Listed(given, Chapter(path), self._around(path.parent), is_named=True)]
        reach = self._around(path)
        try:
            contents = contents_of(path, reach)
        except OSError as error:
            raise unreadable(str(error.filename or given), error) from None

        def spelled(file: Path) -> str:
            return os.path.normpath(os.path.join(given, os.path.relpath(file, path)))

        self._passed_over += ((real_path(file), spelled(file), note) for file, note in contents.notes)
        if not contents.chapters:
            raise _no_lessons(given)
        return [Listed(spelled(each.path), each, reach, is_named=False) for each in contents.chapters]

    def read(self, listed: Listed, progress: Callable[[int, int], None]) -> None:
        with source_file(listed.given, self._reach) as path:
            if (real := real_path(path)) in self._sources:
                return
            original = Original(path, listed.reach, progress, self._language)
            try:
                lesson = read_lesson(listed.given, original)
            except Rejected as why:
                is_data = path.suffix.lower() in MAYBE_DATA and why.code not in ("cancelled", "limit")
                if listed.is_named or not (is_data or why.code == "empty-source"):
                    raise
                message = _SKIPPED + why.message
                self._passed_over.append((real, listed.given, Note("skipped-file", message)))
                return
            if lesson.is_draft and not listed.is_named:
                message = f"{_SKIPPED}it is marked as a draft, so name it if it is wanted."
                self._passed_over.append((real, listed.given, Note("skipped-file", message)))
                return
            keep = self.keeping.keep if path.suffix.lower() in _ARCHIVES else self.keeping.hold
            source = self._sources[real] = Source(listed.given, original, keep(real), lesson)
            for file in original.includes:
                if file not in self.includes:
                    self.includes[file] = _included_name(file, real), self.keeping.keep(file)
        self._screens += len(lesson.pages)
        check_screens(self._screens)
        if listed.chapter.is_nested and self.sections:
            self.sections[-1][1].pages.extend(lesson.pages)
        else:
            title = listed.chapter.title
            self.sections += (
                (source, Section(title or each.title, [*each.pages])) for each in lesson.sections
            )

    def addresses(self) -> list[tuple[Source, Address]]:
        """To be followed once every file is read, since the files may link to each other."""
        if not self._sources:
            raise _no_lessons(os.path.dirname(self._passed_over[0][1]), self._passed_over[-1][2].message)
        return [
            (source, address)
            for source in self._sources.values()
            for address in dict.fromkeys(addresses_in([page.blocks for page in source.lesson.pages]))
        ]

    def follow(self, source: Source, address: Address) -> None:
        try:
            if target := self._target(source, address):
                source.targets[address] = target
        except Unusable as why:
            source.lesson.notes.append(
                Note(why.code, f"{address.target[:200]} {why.problem}.", address.place)
            )

    def _target(self, source: Source, address: Address) -> Target | None:
        if address.content is not None:
            return self._embedded(PurePosixPath(address.target).name, address.content, address.is_image)
        if address.is_image and (data := _DATA.match(address.target)):
            return self._embedded("image", _decoded(address.target[data.end() :]), is_image=True)
        path = local_path(address.target)
        if path is None and address.is_image and not address.target.startswith("data:"):
            raise Unusable(
                "remote-image", "is on the web and is not downloaded, so learners get a link to it"
            )
        if path is None or address.target in ("", "#"):
            return None
        kind = "image" if address.is_image else media.KINDS.get(PurePosixPath(path).suffix.lower())
        if kind in (None, "document") and (page := self._page(source, address, path)):
            return page
        if kind is None or (kind == "document" and path.lower().endswith(MARKDOWN)):
            raise Unusable("unresolved-link", "is not among the imported files")
        what = "image" if kind == "image" else "file"
        if not (file := self._find(source, path)):
            raise source.original.lacks(path, what)
        if (real := self._real(file)) not in self._files:
            self._files[real] = self._stored(real, file.name, what)
        return self._files[real]

    def _find(self, source: Source, path: str) -> Path | None:
        if (asked := (source.original.path.parent, path)) not in self._found:
            self._found[asked] = find_file(path, asked[0], source.original.reach)
        return self._found[asked]

    def _page(self, source: Source, address: Address, path: str) -> Page | None:
        if not (linked := self._lesson_at(path, source) if path else source):
            return None
        fragment = unquote(address.target.partition("#")[2])
        if (page := linked.lesson.page_at(fragment)) and page.role != "bank":
            return page
        raise Unusable("unresolved-link", "matches no heading")

    def _lesson_at(self, path: str, source: Source) -> Source | None:
        # A site's pages link to each other by the names that they are published under.
        bare, suffix = path.rstrip("/").removesuffix(".html"), source.original.path.suffix
        for name in (path, bare + suffix, f"{bare}/README{suffix}", f"{bare}/index{suffix}"):
            file = self._find(source, name) or source.original.path.parent / name
            if not name.startswith("//") and (linked := self._sources.get(self._real(file))):
                return linked
        return None

    def _embedded(self, name: str, content: bytes, is_image: bool) -> StoredFile:
        if content not in self._files:
            with TemporaryDirectory() as folder:
                (file := Path(folder, "embedded")).write_bytes(content)
                self._files[content] = self._stored(file, name, "image" if is_image else "file")
        return self._files[content]

    def _stored(self, file: Path, name: str, what: str) -> StoredFile:
        try:
            suffix = images.image_suffix(file) if what == "image" else _media_suffix(file, name)
        except OSError as error:
            raise Unusable(f"missing-{what}", f"cannot be read: {error.strerror}") from None
        if suffix is None:
            raise Unusable("not-an-image", "is not an image that browsers show")
        return media.stored(file, suffix, self.keeping.hold if suffix == ".vtt" else self.keeping.keep, name)


def _included_name(file: Path, lesson: Path) -> str:
    """A book has a `main.rs` for each listing, so the folders that lead to a file join its name."""
    top = next((each for each in lesson.parents if file.is_relative_to(each)), file.parent)
    return "-".join(file.relative_to(top).parts[-3:])


def _no_lessons(given: str, why: str = "") -> Rejected:
    message = f"{given!r} holds nothing that can be imported. {why.removeprefix(_SKIPPED)}".strip()
    return Rejected("empty-source", message, "Give a folder of lessons or question banks, or name the files.")


def _decoded(encoded: str) -> bytes:
    try:
        return base64.b64decode(unquote(encoded))
    except (binascii.Error, ValueError):
        raise Unusable("not-an-image", "is not an image that browsers show") from None


def _media_suffix(file: Path, name: str) -> str:
    try:
        return media.media_suffix(file, name)
    except Rejected:
        raise Unusable("unusable-file", "is damaged, or not of a type that a course can use") from None
