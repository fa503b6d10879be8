"""The edits that operations make. Each keeps ids unique and elements true to their schemas."""

import re
from collections.abc import Iterable
from typing import Any

from syllaba.course import ids, kinds, paths
from syllaba.course.document import Element
from syllaba.course.faults import did_you_mean
from syllaba.course.fields import Role
from syllaba.course.kinds import Kind
from syllaba.course.validation import SCHEMA_CODES, check_content
from syllaba.course.working_copy import WorkingCopy
from syllaba.errors import Rejected

_NOT_SETTABLE = {
    "id": "Use syllaba_rename, so that every reference follows.",
    "key": "Leave it out: Syllaba keeps the keys.",
    "type": "Add an element of the other type and remove this one.",
    "format": "Leave it out: it is the version of the file format.",
}
_UNSEEN = re.compile(r"(?s:<!--.*?(?:-->|\Z))|^\[[^\[\]\n]++\]: .*", re.MULTILINE)
"""An id is published, so it takes no words from a comment."""
Faults = set[tuple[str, str, str]]


class Draft(WorkingCopy):
    def new_id(self, words: str, otherwise: str = "x") -> str:
        while self.find(id := ids.made_id(words, otherwise)) or self._key_used(id):
            pass
        return id

    def _key_used(self, key: str) -> bool:
        held = key == ids.COURSE or key in self._by_key or self.source.file_of(key) is not None
        return held or self.source.retired_type(key) is not None

    def add(
        self, parent: str | None, data: dict[str, Any], after: str | None = None, before: str | None = None
    ) -> Element:
        """Add an element with all that it holds."""
        holder = self._holder(parent, after or before)
        kind = _kind_to_add(data, holder)
        if holder.kind is kinds.COURSE and not holder.kind.slot_for(kind) and self.plan.kind.slot_for(kind):
            holder = self.get(paths.PLAN_FILE)
        slot = _slot(holder, kind)
        faults = _faults([holder]) if kind.local else set()
        element = self._add(holder, slot, kind, data, self._position(holder, slot, after, before))
        screens = filter(None, map(self.screen, element.listed))
        _reject_new_faults([part for each in (element, *screens) for part in each.walk()], faults)
        return element

    def _add(self, holder: Element, slot: str, kind: Kind, data: dict[str, Any], at: int) -> Element:
        element = self._new_element(holder, slot, kind, data)
        if kind is kinds.SCREEN:
            element.file = self._file_for(element.id)
            self.add_screen(element)
            self.list_screen(element.id, holder, at)
        else:
            self.insert(element, holder, slot, at)
        for name in (name for name in data if name in kind.slots or name == kind.listing):
            for at, item in enumerate(_items(data, name)):
                if isinstance(item, str) and name == kind.listing:
                    self.move(self.get(item), element.id)
                else:
                    child = _kind_to_add(item, element, name)
                    self._add(element, _slot(element, child, name), child, item, at)
        return element

    def _new_element(self, holder: Element, slot: str, kind: Kind, data: dict[str, Any]) -> Element:
        if "key" in data:
            raise Rejected("invalid-field", "A new element cannot be given a key.", _NOT_SETTABLE["key"])
        id: Any = data.get("id")
        if is_made := id is None:
            words, taken = _words(kind, data), self.parts_of(holder.owner) if kind.local else {}
            while (id := self.new_id(words, kind.name)) in taken:
                pass
        own = {"id": id} | ({"type": kind.name} if kind.group == "block" else {})
        for name, value in data.items():
            if name in kind.slots or name == kind.listing:
                own[name] = []
            elif name not in ("id", "type") and not (value is None and name in kind.fields):
                own[name] = value
        element = Element(kind, own, children={name: [] for name in kind.slots})
        if kind is not kinds.SCREEN:
            element.parent, element.slot = holder, slot
        if not is_made:
            self._check_id(element, id)
        if (kind.local or not is_made) and self._key_used(element.claimed_key):
            element.data = {"id": id, "key": self.new_id(id)} | own
        element.key = element.claimed_key
        return element

    def _check_id(self, element: Element, id: object) -> None:
        if not ids.is_id(id):
            hint = f"Use up to {ids.LONGEST} lower-case letters, digits and hyphens, such as fire-exits."
            raise Rejected("invalid-field", f"{str(id)[:100]!r} is not an id.", hint)
        if element.kind.local and element.parent:
            twins = list(filter(None, [self.parts_of(element.owner).get(id)]))
        else:
            twins = self.find(id)
        if twins or (id == ids.COURSE and not element.kind.local):
            place = (
                f" by the {twins[0].kind.name} in {twins[0].path}" if twins and self.shows(twins[0]) else ""
            )
            hint = "Choose another id. When adding, leave the id out and Syllaba makes one."
            raise Rejected("duplicate-id", f"The id {id!r} is already used{place}.", hint)

    def _file_for(self, id: str, screen: Element | None = None) -> str:
        path = paths.screen_path(id)
        paths.check_writable(path)
        if not self.is_free(path) and not (screen and screen.path == path):
            raise Rejected("duplicate-id", f"{path} already exists.", "Choose another id.")
        return path

    def _holder(self, parent: str | None, neighbour: str | None) -> Element:
        holder = self.get(parent) if parent else self.parent_of(self.get(neighbour or ids.COURSE))
        if holder is None:
            raise Rejected(
                "bad-place", "The place is not clear.", "Give parent, or after or before a sibling."
            )
        self.check_readable(holder.path)
        return holder

    def _position(self, holder: Element, slot: str, after: str | None, before: str | None) -> int:
        if after and before:
            raise Rejected("bad-place", "Both after and before are given.", "Give one of them.")
        siblings = holder.children.get(slot)
        if not (neighbour := after or before):
            return len(holder.listed if siblings is None else siblings)
        name = neighbour.removeprefix(holder.owner.id + "/")
        if siblings is None and name in holder.listed:
            return holder.listed.index(name) + bool(after)
        siblings = siblings or []
        near = siblings if siblings and siblings[0].kind.local else self.find(name)
        named = [each for each in near if each.id == name and each in siblings] or [self.get(neighbour)]
        if named[0] not in siblings:
            message = f"{neighbour!r} is not among the {slot} of {holder.address!r}."
            raise Rejected("bad-place", message, "Name a sibling in after or before, or give its parent.")
        return min(map(siblings.index, named)) + bool(after)

    def update(self, element: Element, values: dict[str, Any]) -> None:
        faults = _faults([element])
        self._set(element, values)
        _reject_new_faults([element], faults)

    def _set(self, element: Element, values: dict[str, Any]) -> None:
        for name, value in values.items():
            kind = element.kind
            if name in kind.slots and kinds.kind_of(kind.slots[name], {}).local:
                self._replace_children(element, name, _items(values, name))
            elif name in kind.structure or (name in _NOT_SETTABLE and name in kind.fields):
                if value != element.data.get(name) or name in kind.slots:
                    hint = _NOT_SETTABLE.get(name, "Use syllaba_add, syllaba_move and syllaba_remove.")
                    raise Rejected("invalid-field", f"An update cannot set {name!r}.", hint)
            elif value is None and name not in element.data and name not in kind.fields:
                # Clearing a misspelt field would otherwise succeed and do nothing.
                self.set_field(element, name, "")
            else:
                self.set_field(element, name, value)

    def _replace_children(self, parent: Element, slot: str, items: list[Any]) -> None:
        """Children that keep their id keep their key, and with it their history."""
        old = {child.id: child for child in parent.children[slot]}
        for child in list(parent.children[slot]):
            self.detach(child)
        for at, item in enumerate(items):
            kind = _kind_to_add(item, parent, slot)
            if (id := str(item.get("id"))) not in old:
                self._add(parent, _slot(parent, kind, slot), kind, item, at)
                continue
            child = old.pop(id)
            self.insert(child, parent, slot, at)
            given = {name: value for name, value in item.items() if name != "type"}
            self._set(child, dict.fromkeys(child.fields) | given)

    def move(
        self, element: Element, parent: str | None, after: str | None = None, before: str | None = None
    ) -> None:
        if element.kind.local and (neighbour := after or before) and not parent:
            name = neighbour.removeprefix(element.owner.id + "/")
            holder = self._holder(None, f"{element.owner.id}/{name}" if "/" not in name else name)
        else:
            holder = self._holder(parent, after or before)
        slot = _slot(holder, element.kind)
        if element.kind.local and holder.owner is not element.owner:
            message = f"{element.address!r} belongs to its block."
            raise Rejected("bad-place", message, "Add one to the other block, and remove this one.")
        if element in holder.lineage():
            raise Rejected(
                "bad-place", f"{element.address!r} cannot go inside itself.", "Give another parent."
            )
        at = self._position(holder, slot, after, before)
        self.edits.moved.add(element.key)
        if element.kind is kinds.SCREEN:
            self.list_screen(element.id, holder, at)
        else:
            at -= holder.children[slot][:at].count(element)
            self.detach(element)
            self.insert(element, holder, slot, at)

    def remove(self, element: Element) -> None:
        """Remove an element with all that it holds. References are checked on the finished draft."""
        if element.file in paths.ROOT_FILES:
            message = f"The {element.kind.name} itself cannot be removed."
            raise Rejected("bad-place", message, "Remove what it holds.")
        for id in list(element.listed):
            if (screen := self.screen(id)) and len(self.sections_listing(id)) == 1:
                self.detach(screen)
        self.detach(element)
        if element.kind is kinds.SCREEN and not self.screen(element.id):
            self.check_readable(paths.COURSE_FILE)
            self.unlist(element.id)

    def rename(self, element: Element, to: str) -> None:
        if element.file in paths.ROOT_FILES:
            message = f"The {element.kind.name}'s id is always {element.kind.name!r}."
            raise Rejected("invalid-field", message, "Update its fields instead.")
        if element.kind.local and element.parent:
            to = to.removeprefix(element.owner.id + "/")
        if to == element.id:
            return
        self._check_id(element, to)
        if element.kind is kinds.SCREEN:
            self.check_readable(paths.COURSE_FILE)
            self._file_for(to, element)
            self.unlist(to)
        key = element.key.removeprefix(element.key_prefix)
        self.set_id(element, to, None if key == to else key)


def _words(kind: Kind, data: dict[str, Any]) -> str:
    """What a new element's id is made from."""
    words = next((data[name] for name in kind.roles[Role.PROSE] if isinstance(data.get(name), str)), "")[
        :1000
    ]
    return _UNSEEN.sub("", words) if "<!--" in words or "]: " in words else words


def _items(data: dict[str, Any], name: str) -> list[Any]:
    if not isinstance(items := data[name] or [], list):
        raise Rejected("invalid-field", f"The field {name!r} is not a list.", "Put it in [ and ].")
    return items


def _kind_to_add(data: Any, holder: Element, slot: str | None = None) -> Kind:
    if not isinstance(data, dict):
        message = f"{str(data)[:100]!r} is not an element."
        raise Rejected("invalid-field", message, "Give an object; syllaba_schema shows each type's fields.")
    held = holder.kind.slots | ({holder.kind.listing: "screen"} if holder.kind.listing else {})
    groups = [held[slot]] if slot else list(held.values())[:1]
    name = data.get("type") or next((group for group in groups if group != "block"), None)
    if isinstance(name, str) and name in kinds.KINDS:
        return kinds.KINDS[name]
    types = [name for name, kind in kinds.KINDS.items() if "id" in kind.fields]
    message = f"{str(name)[:100]!r} is not a type of element." if name else "The element has no type."
    raise Rejected(
        "unknown-type", message, f"{did_you_mean(str(name), types)}The types are: {', '.join(types)}."
    )


def _slot(holder: Element, kind: Kind, wanted: str | None = None) -> str:
    if (slot := holder.kind.slot_for(kind)) and wanted in (None, slot):
        return slot
    homes = [each.name for each in kinds.KINDS.values() if each.slot_for(kind)]
    hint = (
        f"Put it in the {slot}."
        if slot
        else f"Its parent must be a {' or '.join(homes)}."
        if homes
        else "It has no parent."
    )
    raise Rejected(
        "bad-place", f"The {holder.kind.name} {holder.address!r} cannot hold this {kind.name}.", hint
    )


def _faults(elements: Iterable[Element]) -> Faults:
    return {found.identity for element in elements for found in check_content(element.owner)}


def _reject_new_faults(elements: Iterable[Element], known: Faults) -> None:
    for owner in dict.fromkeys(element.owner for element in elements):
        for found in check_content(owner):
            if found.code in SCHEMA_CODES and found.identity not in known and found.element:
                message = f"{found.element.kind.name} {found.element.address!r}: {found.message}"
                raise Rejected(found.code, message, found.fix)
