"""What rendering is given."""

from collections.abc import Collection
from typing import NamedTuple, Protocol

from syllaba.course.document import Element


class Files(Protocol):
    """The course's publishable files, as they were at one moment."""

    @property
    def paths(self) -> Collection[str]: ...
    def read(self, path: str) -> bytes: ...
    def size(self, path: str) -> int: ...
    def version(self, path: str) -> str: ...


class Snapshot(NamedTuple):
    """A course without errors."""

    course: Element
    screens: dict[str, Element]
    """By id."""
    keys: dict[str, str]
    """The key of each element whose id is not its key."""
    files: Files

    def key_of(self, id: str) -> str:
        return self.keys.get(id, id)
