"""Tells whether an element is still as a learner saw it, wherever it is and whatever it is called."""

import hashlib

import orjson

from syllaba.course import kinds
from syllaba.course.document import Element
from syllaba.course.references import may_name_ids, references, relinked
from syllaba.course.view import CourseView

_UNPUBLISHED = ("notes", "cites")


class Appearances:
    def __init__(self, view: CourseView) -> None:
        self._view = view
        self._known: dict[Element, bytes] = {}

    def version_of(self, element: Element) -> str:
        """Changes with anything about it that a learner could notice, and with no move or rename."""
        within = [] if element.kind is kinds.COURSE else element.walk()
        self._known.update({each: self._facts(each) for each in within if each not in self._known})
        return hashlib.sha256(b"".join(self._known[each] for each in within)).hexdigest()[:12]

    def _facts(self, element: Element) -> bytes:
        def key_of(id: str) -> str:
            (holder,) = self._view.names([id])
            return holder[0] if holder else id

        fields = {
            name: relinked(element, name, key_of) if may_name_ids(element, name) else value
            for name, value in element.fields.items()
            if name not in _UNPUBLISHED
        }
        media = sorted(each.name for each in references(element) if each.name.startswith("media/"))
        facts = [element.kind.name, fields, list(map(self._view.file_hash, media))]
        # These are kept, and orjson's own bytes hold on to a buffer of several kilobytes.
        return bytes(memoryview(orjson.dumps(facts, option=orjson.OPT_SORT_KEYS)))
