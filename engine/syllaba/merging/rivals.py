"""Tells apart two elements to which two branches gave one id, such as a `summary` each."""

from typing import NamedTuple

from syllaba.course import keyed_files, kinds, paths
from syllaba.course.difference import identical
from syllaba.course.document import Document, Element
from syllaba.course.identity import key_now, rival_id
from syllaba.merging.documents import elements_of, follow


class Separation(NamedTuple):
    notes: list[str]
    keys: dict[str, str]
    """The local side's new keys, by their earlier ones."""


def separate(base: list[Document], sides: list[list[Document]], local: int) -> Separation:
    """Give the local one of each pair another id, and a key of its own. Its side's references follow."""
    earlier = {each.key for each in elements_of(base)}
    own, others = (
        [each for each in elements_of(side) if each.key not in earlier]
        for side in (sides[local], sides[1 - local])
    )
    namesakes = {(each.key_prefix, each.id): each for each in others}
    held = {each.key for each in others}
    taken = earlier | held | {each.key for each in own}
    done, names = Separation([], {}), {}
    # A block comes before its options, which are no rivals once it has a key of its own.
    for element in own:
        id, key, address, prefix = element.id, element.key, element.address, element.key_prefix
        if other := namesakes.get((prefix, id)):
            if id == paths.PLAN_FILE or _are_one(element, other):
                continue
            _make_way(element, rival_id(element), rival_id(element) if key in held else None)
            names[address] = now = element.address
            done.notes.append(f"Both added a different {address!r}. Both stay, and yours is now {now!r}.")
        elif key in held:
            # One side has renamed its own since, which still has the key of the other's.
            _make_way(element, id, rival_id(element) if prefix + id in taken else id)
            done.notes.append(f"Both added a different {key!r}. Both stay, and yours is still {address!r}.")
        if element.key != key:
            done.keys[key] = element.key
    if names:
        follow(elements := elements_of(sides[local]), names)
        for section in elements:
            section.listed[:] = [names.get(id, id) for id in section.listed]
    return done


def rekeyed(content: bytes, keys: dict[str, str]) -> bytes:
    """A file of translations or comments, whose entries hang on keys."""

    def name_now(name: str) -> str:
        key = keyed_files.split(name)[0]
        return key_now(key, keys) + name.removeprefix(key)

    entries = keyed_files.entries_in(content)
    now = {name_now(name): entry for name, entry in entries.items()}
    return content if now.keys() == entries.keys() else keyed_files.dump(now, content) or content


def _are_one(one: Element, other: Element) -> bool:
    home, other_home = (e.parent.key if e.kind.local and e.parent else e.path for e in (one, other))
    if one.kind is not other.kind or home != other_home:
        return False
    if one.kind is kinds.SCREEN:
        return identical(one.to_json(), other.to_json())
    return identical(*(each.to_json(shallow=True) | {"key": 0, "screens": 0} for each in (one, other)))


def _make_way(element: Element, id: str, key: str | None) -> None:
    """`key` is as a file has it. With `None` the element keeps its own."""
    if key:
        keys = {element.key: element.key_prefix + key}
        for each in (element, *element.parts()):
            each.key = key_now(each.key, keys)
    if element.kind is kinds.SCREEN and id != element.id:
        element.file = paths.screen_path(id)
    element.set("id", id)
    # Even a key that is the id is written out, or a journal would take this for a rename that keeps the key.
    element.set("key", element.key.removeprefix(element.key_prefix), after="id")
