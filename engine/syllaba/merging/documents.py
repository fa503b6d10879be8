"""Merges three versions of a file of elements, or of several that include course.json, by key."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any

from syllaba.course import ids, kinds
from syllaba.course.difference import DANGLING, State, identical
from syllaba.course.document import Document, Element
from syllaba.course.fields import Refers, Role, Uses
from syllaba.course.identity import assign_keys
from syllaba.course.jsontext import Unreadable
from syllaba.course.references import may_name_ids, relinked
from syllaba.merging.lists import OURS, THEIRS, Arrangement, joined
from syllaba.merging.values import Values

_Name = tuple[str, str]
"""An id, after the prefix of the keys among which it is unique."""
Files = dict[str, Any]
"""Each file's JSON, by path."""
_UNLISTED = ids.COURSE, ""
"""Holds the plan, and the screens of no section."""


class _Version:
    def __init__(self, documents: list[Document]) -> None:
        # A screen whose file is not among these is known by its id alone.
        screens = {each.root.id: (each.root.key, each.root.kind.name) for each in documents}
        state = State(documents, lambda names: list(map(screens.get, names)))
        self.elements = state.elements
        self.lists = state.lists()
        if ids.COURSE in self.elements:
            held = {ids.COURSE}.union(*self.lists.values())
            self.lists[_UNLISTED] = sorted({each.root.key for each in documents} - held)
        self.parents = {key: holder[0] for holder, keys in self.lists.items() for key in keys}
        if len(self.parents) < sum(map(len, self.lists.values())):
            raise Unreadable("it lists a screen more than once", "List it where it belongs.")
        self._shared: dict[tuple[str, str], dict[str, Any]] = {}

    def own(self, key: str) -> dict[str, Any]:
        """An element's id, type and fields."""
        if (element := self.elements.get(key)) is None:
            return {}
        kind = element.kind
        return {n: value for n, value in element.data.items() if n not in kind.slots and n != kind.listing}

    def shared(self, key: str, name: str) -> dict[str, Any]:
        """The values of a field that makes one fact among siblings, such as which option is right."""
        if (key, name) not in self._shared:
            parent = self.elements.get(key)
            children = (each for slot in parent.children.values() for each in slot) if parent else ()
            values = ((each.key, each.data.get(name)) for each in children)
            self._shared[key, name] = {
                k: value for k, value in values if value is not None and value is not False
            }
        return self._shared[key, name]


class Merge:
    def __init__(self, base: list[Document], ours: list[Document], theirs: list[Document]) -> None:
        """They have been through `give_keys`. A side's first file is the only one, or is course.json."""
        _pair_additions(base, ours, theirs)
        self._roots = ours[0].root, theirs[0].root
        self._base, self._sides = _Version(base), (_Version(ours), _Version(theirs))
        self._follow_renames()
        self._arrangement = Arrangement(self._base.lists, *(each.lists for each in self._sides))

    def favouring(self, side: int) -> Files | None:
        """Both sides' work, and this side's where they collide. `None` if the two cannot be combined."""
        root, other = self._roots[side], self._roots[1 - side]
        if root.key != other.key or (root.kind is kinds.SCREEN and root.key not in self._base.elements):
            return None
        staying, lost = self._staying(side), list[str]()
        # The sides may have moved two elements into each other, or one into what the other removed. What
        # that loses stays, on a second try, where this side has it.
        for _ in range(2):
            lists = self._arrangement.of(staying, side, lost)
            reached: dict[str, _Name] = {}
            files: Files = {}
            for key in (root.key, *lists.get(_UNLISTED, ())):
                self._element(key, side, lists, reached, files)
            if not (
                lost := [key for key in staying if key not in reached and key in self._sides[side].parents]
            ):
                roots = sum(each.parent is None for key in reached for each in self._versions(key)[:1])
                return None if len(files) < roots or self._doubles_an_id(reached) else files
        return None

    def _versions(self, key: str) -> list[Element]:
        return [each.elements[key] for each in self._sides if key in each.elements]

    def _doubles_an_id(self, names: dict[str, _Name]) -> bool:
        """As when one side renames an element to an id that the other has given a new one."""
        ours, theirs = (Counter((e.key_prefix, e.id) for e in side.elements.values()) for side in self._sides)
        counts = Counter(names.values())
        return any(count > max(1, ours[name], theirs[name]) for name, count in counts.items())

    def _follow_renames(self) -> None:
        """Have every version refer to an element by the id that one side has given it."""
        renamed = {
            key: element.id
            for side in self._sides
            for key, element in side.elements.items()
            if not element.kind.local
            and key in self._base.elements
            and all(key in each.elements for each in self._sides)
            and self._base.elements[key].id != element.id
            and self._base.elements[key].id in (each.elements[key].id for each in self._sides)
        }
        for version in (self._base, *self._sides) if renamed else ():
            follow(version.elements.values(), {version.elements[key].id: id for key, id in renamed.items()})

    def _staying(self, favoured: int) -> dict[str, None]:
        """What one side removed goes, unless the favoured side has worked on it."""
        base, side, other = self._base, self._sides[favoured], self._sides[1 - favoured]
        removed = base.parents.keys() - (side.parents.keys() & other.parents.keys())
        defended: set[str] = set()
        for key in side.parents:
            if key in self._arrangement.placed[favoured] or not identical(side.own(key), base.own(key)):
                while key in side.parents and key not in defended:
                    defended.add(key)
                    key = side.parents[key]
        # Parents come before their children.
        for key, parent in side.parents.items():
            if parent in defended and parent in removed:
                defended.add(key)
        return {key: None for key in side.parents | other.parents if key in defended or key not in removed}

    def _element(
        self, key: str, side: int, lists: dict[Hashable, list[str]], reached: dict[str, _Name], files: Files
    ) -> Any:
        """What its parent holds of it. One that has a file of its own goes into `files`."""
        if not (versions := self._versions(key)):
            reached[key] = DANGLING, key
            return key.removeprefix(DANGLING)
        data = self._own(key, side, versions)
        reached[key] = versions[0].key_prefix, data.get("id", key)
        kind = kinds.kind_of(versions[0].kind.group, data)
        for slot in filter(None, (*kind.slots, kind.listing)):
            children = [
                self._element(each, side, lists, reached, files) for each in lists.get((key, slot), ())
            ]
            if children or any(slot in each.data for each in versions):
                data[slot] = children
        ours, theirs = list(versions[0].data), list(versions[-1].data)
        order = ours if ours == theirs else joined(ours, theirs, OURS)
        data = {name: data[name] for name in (*order, *data) if name in data}
        if versions[0].parent:
            return data
        was = self._base.elements.get(key)
        files[Values(side).merged(was and was.file, versions[0].file, versions[-1].file)] = data
        return data.get("id")

    def _own(self, key: str, side: int, versions: list[Element]) -> dict[str, Any]:
        element, base = versions[0], self._base.own(key)
        ours, theirs = (each.own(key) for each in self._sides)
        if len(versions) == 1 or identical(ours, theirs):
            data = ours or theirs
        elif (element.parent and not base) or (
            ours.get("type") != theirs.get("type") and base not in (ours, theirs)
        ):
            # Two elements that were given one id, or an edit to what the other side made another type.
            data = (ours, theirs)[side]
        else:
            merged = (
                (name, _values(element, name, side).merged(base.get(name), ours.get(name), theirs.get(name)))
                for name in ours | theirs
            )
            data = {name: value for name, value in merged if value is not None}
        for name in element.kind.roles[Role.SHARED]:
            parent = (element.parent or element).key
            was, *facts = (each.shared(parent, name) for each in (self._base, *self._sides))
            if was not in facts and facts[OURS] != facts[THEIRS]:
                data.pop(name, None)
                data |= {name: facts[side][key]} if key in facts[side] else {}
        return data


def elements_of(documents: list[Document]) -> list[Element]:
    return [each for document in documents for each in document.root.walk()]


def give_keys(base: list[Document], ours: list[Document], theirs: list[Document]) -> None:
    assign_keys([], base)
    for side in (ours, theirs):
        assign_keys(base, side)


def follow(elements: Iterable[Element], now: dict[str, str]) -> None:
    """Have references to some ids name others."""
    for element in elements:
        for name in [name for name in element.data if may_name_ids(element, name)]:
            element.data[name] = relinked(element, name, lambda id: now.get(id, id))


def _pair_additions(base: list[Document], ours: list[Document], theirs: list[Document]) -> None:
    """What both sides added under one id is one element, whatever free keys the two were given."""
    earlier = {each.key for each in elements_of(base)}
    taken = earlier | {each.key for each in elements_of(theirs)}
    added = {each.address: each.key for each in elements_of(ours) if each.key not in taken}
    for element in elements_of(theirs):
        if element.key not in earlier:
            element.key = added.pop(element.address, element.key)


def _values(element: Element, name: str, side: int) -> Values:
    kind = element.kind
    is_prose = name in (*kind.roles[Role.PROSE], *kind.roles[Role.OPEN])
    is_set = isinstance(kind.pointers.get(name, {}).get(""), Refers | Uses) or name == "cites"
    return Values(side, is_prose, is_set)
