"""How the parts of an Office file refer to each other. A reference to nothing makes the file damaged."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple
from urllib.parse import unquote

from syllaba.media.documents.parts import Parts, attribute, named, remove

TYPES = "[Content_Types].xml"
_LIST = re.compile(r"(.*/|)_rels/([^/]*)\.rels", re.IGNORECASE)


class Link(NamedTuple):
    source: str
    """Empty for the file as a whole."""
    kind: str
    target: str
    id: str


class Relationships:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._spelled = {unquote(name).lower(): name for name in parts.names}
        self._lists = {found[1] + found[2]: name for name in parts.names if (found := _LIST.fullmatch(name))}
        self.links = [
            link
            for source, name in self._lists.items()
            for each in named(parts.root(name), "Relationship")
            if (link := self._link(source, each))
        ]

    def _part(self, source: str, address: str) -> str | None:
        path = posixpath.join("/", posixpath.dirname(source), unquote(address).replace("\\", "/"))
        return self._spelled.get(posixpath.normpath(path).lstrip("/").lower())

    def _link(self, source: str, element: Any) -> Link | None:
        target = element.get("TargetMode") != "External" and self._part(source, element.get("Target", ""))
        kind = element.get("Type", "").rpartition("/")[2]
        return Link(source, kind, target, element.get("Id", "")) if target else None

    def to(self, *kinds: str) -> list[Link]:
        return [each for each in self.links if each.kind in kinds]

    def cut(self, links: Collection[Link], strays: Collection[str]) -> None:
        """Takes out the links, the parts that only they led to, and the `strays` that nothing leads to."""
        parts, ids = self._parts, defaultdict[str, set[str]](set)
        for link in links:
            ids[link.source].add(link.id)
        before = self._reached()
        self.links = [each for each in self.links if each.id not in ids.get(each.source, ())]
        gone = (before | set(strays)) - self._reached()
        parts.edits |= dict.fromkeys([*gone, *(self._lists[each] for each in gone & self._lists.keys())])
        for source in ids.keys() - gone:
            listing = parts.root(self._lists[source])
            for each in named(listing, "Relationship"):
                if each.get("Id") in ids[source]:
                    remove(each)
            parts.write(self._lists[source], listing)
            self._drop_extensions(source, ids[source])
        if gone:
            types = parts.root(TYPES)
            for each in named(types, "Override"):
                if parts.edits.get(self._part("", each.get("PartName", "")) or "", b"") is None:
                    remove(each)
            parts.write(TYPES, types)

    def _drop_extensions(self, source: str, ids: set[str]) -> None:
        """Newer kinds of part are named in an extension of their source too."""
        if source not in self._parts.names or not re.search(
            rb"commentRel|CustomData", self._parts.read(source)
        ):
            return
        root = self._parts.root(source)
        for listing in named(root, "extLst"):
            for extension in list(listing):
                if any(attribute(each, "id") in ids for each in extension.iterchildren("{*}*")):
                    remove(extension)
                    if not len(listing):
                        remove(listing)
        self._parts.write(source, root)

    def _reached(self) -> set[str]:
        targets = defaultdict[str, list[str]](list)
        for link in self.links:
            targets[link.source].append(link.target)
        reached, due = set[str](), [""]
        while due:
            if (name := due.pop()) not in reached:
                reached.add(name)
                due += targets[name]
        return reached
