"""Tells apart two elements to which two branches gave one id, such as a `summary` each."""

from typing import NamedTuple

from syllaba.course import keyed_files, kinds, paths
from syllaba.course.difference import identical
from syllaba.course.document import Document, Element
from syllaba.course.identity import rival_id
from syllaba.merging.documents import elements_of, follow


class Separation(NamedTuple):
    notes: list[str]
    keys: dict[str, str]
    """The local side's new keys, by their earlier ones."""


def separate(base: list[Document], sides: list[list[Document]], local: int) -> Separation:
    """Give the local one of each pair another id, and a key of its own. Its side's references follow."""
    earlier = {each.key for each in elements_of(base)}
    own, others = (
        {each.id: each for each in elements_of(side) if not each.kind.local and each.key not in earlier}
        for side in (sides[local], sides[1 - local])
    )
    holders = {each.key: each for each in others.values()}
    taken = earlier | holders.keys() | {each.key for each in own.values()}
    done, names = Separation([], {}), {}
    for id, element in own.items():
        key = element.key
        if id in others:
            if id == paths.PLAN_FILE or _are_one(element, others[id]):
                continue
            names[id] = _rename(element, key in holders)
            done.notes.append(f"Both added a different {id!r}. Both stay, and yours is now {names[id]!r}.")
        elif key in holders:
            # One side has renamed its own since, which still has the key of the other's.
            _set_key(element, rival_id(element) if id in taken else id)
            element.set("key", element.key, after="id")
            done.notes.append(f"Both added a different {key!r}. Both stay, and yours is still {id!r}.")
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
        key = keyed_files.split(name)[0].partition("/")[0]
        return keys.get(key, key) + name.removeprefix(key)

    entries = keyed_files.entries_in(content)
    now = {name_now(name): entry for name, entry in entries.items()}
    return content if now.keys() == entries.keys() else keyed_files.dump(now, content) or content


def _are_one(one: Element, other: Element) -> bool:
    if one.kind is not other.kind or one.path != other.path:
        return False
    if one.kind is kinds.SCREEN:
        return identical(one.to_json(), other.to_json())
    return identical(*(each.to_json(shallow=True) | {"key": 0, "screens": 0} for each in (one, other)))


def _rename(element: Element, needs_key: bool) -> str:
    id = rival_id(element)
    if needs_key:
        _set_key(element, id)
    element.set("id", id)
    # Even a key that is the id is written out, or a journal would take this for a rename that keeps the key.
    element.set("key", element.key, after="id")
    if element.kind is kinds.SCREEN:
        element.file = paths.screen_path(id)
    return id


def _set_key(element: Element, key: str) -> None:
    for part in element.parts():
        part.key = key + part.key.removeprefix(element.key)
    element.key = key
