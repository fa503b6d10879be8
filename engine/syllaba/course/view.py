"""A course that can be read and not changed. Files are parsed only when they are asked for."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import Any, Protocol

from syllaba.course import ids, kinds, paths
from syllaba.course.diagnostics import Diagnostic
from syllaba.course.document import Document, Element, read_document
from syllaba.course.faults import did_you_mean
from syllaba.course.jsontext import Unreadable
from syllaba.course.models import FORMAT
from syllaba.course.references import Reference, Referrers
from syllaba.errors import Rejected

_FEW = 10
"""So many searches of the outline take less time than making a table of it."""


class Source(Protocol):
    """The course's files and the index over them. An unreadable file counts as it was last readable."""

    def paths(self) -> list[str]: ...
    def hashes_under(self, folder: str) -> dict[str, str]: ...
    def file_hash(self, path: str) -> str | None: ...
    def content(self, path: str) -> bytes: ...
    def document(self, path: str) -> Document | None: ...
    def documents(self) -> Iterator[tuple[str, Document | None]]: ...
    def unreadable(self) -> dict[str, Unreadable]: ...
    def holders(self, id: str) -> list[tuple[str, str, str]]:
        """The key, type and file of each element with this id."""

    def names(self, names: Collection[str]) -> list[tuple[str, str] | None]: ...
    def screens(self) -> dict[str, str]:
        """Each screen's key, by id."""

    def ids(self) -> list[str]: ...
    def file_of(self, key: str) -> str | None: ...
    def referring_files(self, target: str, at_most: int = -1) -> list[str]: ...
    def retired_type(self, key: str) -> str | None:
        """The type of the element that had this key and was removed."""


def preferred(id: str, holders: list[tuple[str, str]]) -> tuple[str, str] | None:
    """Of the keys and types that share an id, the one that references mean."""
    if len(holders) == 1:
        return holders[0]
    return min(holders, key=lambda holder: (holder[1] != "screen", holder[0] != id, holder), default=None)


class CourseView:
    def __init__(self, source: Source, section: str | None = None) -> None:
        self.source = source
        self.unreadable = source.unreadable()
        self._documents: dict[str, Document | None] = {}
        # For a file in `_documents` these are the truth; for the others, the source's index is.
        self._by_key: dict[str, Element] = {}
        self._by_id: dict[str, list[Element]] = {}
        self._sections: dict[str, list[Element]] | None = None
        self._listings_asked = 0
        self._has_all = False
        self._hashes: dict[str, str | None] = {}
        self._referrers = Referrers()
        self._searched: set[str] = set()
        """The files whose elements `_referrers` has been told of."""
        self.scope: Element | None = None
        if section is not None:
            self.scope = next((each for each in self.find(section) if each.kind is kinds.SECTION), None)
            if self.scope is None:
                message = f"The section {section!r} that you are limited to does not exist."
                raise Rejected("unknown-section", message, "Ask the author which section you should work on.")

    def document(self, path: str) -> Document | None:
        if path not in self._documents:
            document = self._documents[path] = self.source.document(path)
            if document:
                self._register(document.root)
        return self._documents[path]

    def read_all(self) -> list[Document]:
        """Every readable file in the course's order, whatever the scope. Later look-ups need no index."""
        for path, document in () if self._has_all else self.source.documents():
            if self._documents.setdefault(path, document) is document and document:
                self._register(document.root)
        self._has_all = True
        order = (paths.screen_path(id) for section in self.sections() for id in section.listed)
        ordered = dict.fromkeys((paths.COURSE_FILE, *order, *self._documents))
        return [
            found for path in ordered if path not in self.unreadable and (found := self._documents.get(path))
        ]

    def keys_by_id(self) -> dict[str, str]:
        """The key of each element whose id is not its key."""
        if not self._has_all:
            self.read_all()
        return {id: each.key for id, holders in self._by_id.items() for each in holders if each.key != id}

    def _register(self, element: Element) -> None:
        for each in element.walk():
            self._by_key[each.key] = each
            if not each.kind.local:
                self._by_id.setdefault(each.data["id"] if each.parent else each.id, []).append(each)

    @property
    def course(self) -> Element:
        self.check_readable(paths.COURSE_FILE)
        document = self.document(paths.COURSE_FILE)
        if document is None:
            hint = "Bring it back with `syllaba history` and `syllaba undo BATCH`, or from your backup."
            raise Rejected("no-course", "course.json is missing.", hint)
        return document.root

    @property
    def plan(self) -> Element:
        """An empty one while there is no file."""
        self.check_readable(paths.PLAN_FILE)
        return (self.document(paths.PLAN_FILE) or self._blank_plan).root

    @cached_property
    def _blank_plan(self) -> Document:
        return Document(read_document(paths.PLAN_FILE, b'{"format": %d}' % FORMAT).root)

    def sections(self) -> list[Element]:
        return self.course_parts("sections")

    def course_parts(self, slot: str) -> list[Element]:
        document = self.document(paths.COURSE_FILE)
        return document.root.children[slot] if document else []

    def by_key(self, key: str) -> Element | None:
        if key not in self._by_key:
            path = self.source.file_of(key) or self.source.file_of(key.partition("/")[0])
            if path:
                self.document(path)
        return self._by_key.get(key)

    def find(self, id: str) -> list[Element]:
        """Every element with this id. Only a direct edit can make it more than one."""
        for _, _, path in () if self._has_all else self.source.holders(id):
            self.document(path)
        if (found := self._by_id.get(id)) is not None or id.count("/") != 1:
            return found.copy() if found else []
        owner, _, name = id.rpartition("/")
        return [part for each in self.find(owner) for part in each.parts() if part.id == name]

    def get(self, id: str) -> Element:
        """The one readable element that the caller means, or a rejection."""
        if id == ids.COURSE:
            return self.course
        if (id == paths.PLAN_FILE or (id == ids.PLAN and not self.find(id))) and self.scope is None:
            return self.plan
        numbered = re.fullmatch(r"(.+)~([1-9]\d{0,5})", id)
        found = [each for each in self.find(numbered[1] if numbered else id) if self.shows(each)]
        found.sort(key=lambda each: each.key != each.claimed_key)
        if numbered:
            found = found[int(numbered[2]) - 1 :][:1]
        if not found:
            raise self._unknown(id)
        if len(found) > 1:
            names = ", ".join(f"{id}~{at} in {each.path}" for at, each in enumerate(found[:5], 1))
            hint = f"Name one of them: {names}. syllaba_rename gives it an id of its own."
            raise Rejected("duplicate-id", f"{len(found)} elements have the id {id!r}.", hint)
        self.check_readable(found[0].path)
        return found[0]

    def hiding(self, id: str) -> str | None:
        """An unreadable file that may hold this id, since it is named after it or mentions it."""
        return path if (path := paths.screen_path(id)) in self.unreadable else self._unread_words.get(id)

    @cached_property
    def _unread_words(self) -> dict[str, str]:
        return {id: path for path in self.unreadable for id in re.findall(ids.PATTERN, self.text_of(path))}

    def _unknown(self, id: str) -> Rejected:
        owner, _, _ = id.rpartition("/")
        if self.scope is None and (path := self.hiding(owner or id)):
            return self._unreadable(path)
        near = [each.address for found in self.find(owner) if self.shows(found) for each in found.walk()[1:]]
        hint = did_you_mean(id, near or ([] if self.scope else self.source.ids()))
        return Rejected(
            "unknown-id",
            f"No element has the id {id[:100]!r}.",
            f"{hint}syllaba_overview lists the ids, and syllaba_search finds them by their words.",
        )

    def text_of(self, path: str) -> str:
        """Whatever can be made of a file that may be damaged."""
        return self.source.content(path).replace(b"\0", b"").decode(errors="replace")

    def check_format(self) -> None:
        """No file of a course that a newer Syllaba made can be edited safely."""
        if (problem := self.unreadable.get(paths.COURSE_FILE)) and problem.code == "newer-format":
            raise Rejected(problem.code, Diagnostic.of_file(paths.COURSE_FILE, problem).message, problem.fix)

    def check_readable(self, path: str) -> None:
        if path in self.unreadable:
            raise self._unreadable(path)

    def _unreadable(self, path: str) -> Rejected:
        found = Diagnostic.of_file(path, self.unreadable[path])
        hint = f"{found.fix} The other files can be edited meanwhile."
        return Rejected(found.code, found.message, hint, file=path, line=found.line)

    def _holder_of(self, id: str) -> tuple[str, str] | None:
        """The key and type of the element that a reference to this id means, without reading its file."""
        indexed = [] if self._has_all else self.source.holders(id)
        held = [(key, type) for key, type, path in indexed if path not in self._documents]
        held += ((each.key, each.kind.name) for each in self._by_id.get(id, ()))
        return preferred(id, held)

    def names(self, names: Collection[str]) -> list[tuple[str, str] | None]:
        if self._has_all:
            return list(map(self._holder_of, names))
        indexed = zip(names, self.source.names(names), strict=True)
        return [self._holder_of(id) if id in self._by_id else holder for id, holder in indexed]

    def screen_key(self, id: str) -> str | None:
        (holder,) = self.names([id])
        return holder[0] if holder and holder[1] == "screen" else None

    def screen(self, id: str) -> Element | None:
        if self._has_all and len(found := self._by_id.get(id, [])) == 1:
            return found[0] if found[0].kind is kinds.SCREEN else None
        key = self.screen_key(id)
        return self.by_key(key) if key else None

    def sections_listing(self, id: str) -> list[Element]:
        self._listings_asked += 1
        if self._sections is None and self._listings_asked <= _FEW:
            return [each for each in self.sections() for _ in range(each.listed.count(id))]
        return self._listings().get(id, [])

    def _listings(self) -> dict[str, list[Element]]:
        if self._sections is None:
            self._sections = {}
            for section in self.sections():
                for listed in section.listed:
                    self._sections.setdefault(listed, []).append(section)
        return self._sections

    def parent_of(self, element: Element) -> Element | None:
        if element.kind is kinds.SCREEN:
            return next(iter(self.sections_listing(element.id)), None)
        return element.parent

    def shows(self, element: Element) -> bool:
        """Whether the element is within the caller's scope."""
        if self.scope is None or element is self.scope:
            return True
        return element.root.kind is kinds.SCREEN and self.scope in self.sections_listing(element.root.id)

    def shown(self, element: Element) -> dict[str, Any]:
        """The JSON of what `get` gave. Of the course itself, a section gets only the title and language."""
        if self.shows(element):
            return element.to_json()
        assert self.scope
        told = {
            name: value for name, value in element.data.items() if name in ("format", "title", "language")
        }
        return told | {"sections": [self.scope.to_json()]}

    def shows_file(self, path: str) -> bool:
        if self.scope is None:
            return True
        if paths.is_document(path):
            document = self.document(path)
            return (
                self.shows(document.root) if document else path in map(paths.screen_path, self.scope.listed)
            )
        return any(map(self.shows, self.referrers(f"file:{path}")))

    def file_hash(self, path: str) -> str | None:
        if not self._has_all:
            return self.source.file_hash(path)
        if path not in self._hashes:
            self._hashes[path] = self.source.file_hash(path)
        return self._hashes[path]

    def content(self, path: str) -> bytes:
        return self.source.content(path)

    def referrers(self, target: str) -> list[Element]:
        return list(self._users(target))

    def mentions(self, target: str) -> list[tuple[Element, Reference]]:
        return [(user, each) for user, found in self._users(target).items() for each in found]

    def _users(self, target: str) -> Mapping[Element, list[Reference]]:
        for path in self.source.referring_files(target):
            if path not in self._searched and (document := self.document(path)):
                self._searched.add(path)
                self._referrers.note(document.root.walk())
        return self._referrers.of(target)

    def document_paths(self) -> list[str]:
        """Every readable file that may hold elements within the caller's scope, in the course's order."""
        order = {paths.screen_path(id): None for section in self.sections() for id in section.listed}
        if self.scope is None:
            present = dict.fromkeys(filter(paths.is_document, self.source.paths()))
        else:
            held = (path for id in self.scope.listed for _, _, path in self.source.holders(id))
            present = dict.fromkeys((paths.COURSE_FILE, *held))
        ordered = {paths.COURSE_FILE: None} | order | present
        return [path for path in ordered if path in present and path not in self.unreadable]

    def elements_in(self, path: str) -> list[Element]:
        """Those of a file's elements that are within the caller's scope."""
        document = self.document(path)
        return list(filter(self.shows, document.root.walk())) if document else []
