"""The XML files within an Office or OpenDocument file, as they are being edited."""

from collections.abc import Callable
from typing import Any
from zipfile import ZipFile

from lxml import etree

from syllaba.media.documents import Sealed
from syllaba.media.documents.archives import Edits, reading

_MOST_BYTES = 200 << 20


class Parts:
    def __init__(self, archive: ZipFile, unpacks: Callable[[int], None]) -> None:
        self._archive, self._unpacks = archive, unpacks
        self.names = dict.fromkeys(archive.namelist())
        self.edits: Edits = {}

    def read(self, name: str) -> bytes:
        if name in self.edits:
            return self.edits[name] or b""
        if name not in self.names:
            raise Sealed("is damaged")
        with reading(entry := self._archive.getinfo(name)):
            if entry.file_size > _MOST_BYTES:
                raise Sealed(f"is larger than {_MOST_BYTES >> 20} MB")
            self._unpacks(entry.file_size)
            return self._archive.read(entry)

    def root(self, name: str) -> Any:
        content = self.read(name)
        with reading(self._archive.getinfo(name)):
            parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True)
            return etree.fromstring(content, parser)

    def write(self, name: str, root: Any) -> None:
        tree = root.getroottree()
        self.edits[name] = etree.tostring(tree, encoding="UTF-8", xml_declaration=True, standalone=True)


def named(root: Any, *names: str) -> list[Any]:
    """In any namespace, since strict and transitional Office files differ in nothing else."""
    return list(root.iterdescendants(*(f"{{*}}{name}" for name in names)))


def attribute(element: Any, name: str) -> str | None:
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), None)


def remove(element: Any) -> None:
    """lxml would take the text that follows it too."""
    parent, before = element.getparent(), element.getprevious()
    if element.tail and before is None:
        parent.text = (parent.text or "") + element.tail
    elif element.tail:
        before.tail = (before.tail or "") + element.tail
    parent.remove(element)
