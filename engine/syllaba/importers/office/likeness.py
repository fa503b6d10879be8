"""A checksum of what is drawn, by which a later version of a page is told apart."""

import zlib
from collections.abc import Iterator

from syllaba.importers.office.package import Node, Part

_UNSEEN = {"a:extLst", "p:extLst", "p:nvPr", "p:txBody", "a:tbl", "w:txbxContent"}
"""What an editor notes for itself, and words, which are compared as words."""
_NAMES = {"id", "name", "anchorId", "editId", "relativeHeight", "spid", "gfxdata"}


def likeness(part: Part, drawing: Node) -> int:
    return zlib.crc32(repr(list(_marks(part, drawing))).encode())


def _marks(part: Part, node: Node) -> Iterator[object]:
    yield node.tag, node.text if not len(node) else None
    for name, value in sorted(node.items()):
        # A chart, SmartArt, ink or an embedded object is a part of its own.
        held = part.linked(value) if name.startswith("r:") and "hlink" not in node.tag else None
        if held and (entry := part.package.entry(held.name)):
            yield entry.CRC
        elif name not in _NAMES and not name.startswith("r:"):
            yield name, value
    for child in node:
        if child.tag not in _UNSEEN:
            yield from _marks(part, child)
