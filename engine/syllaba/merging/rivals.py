"""Tells apart two elements to which two branches gave one id, such as a `summary` each."""

import zlib
from collections.abc import Callable, Iterator

import orjson

from syllaba.course import ids, kinds, paths
from syllaba.course.difference import identical
from syllaba.course.document import Document, Element
from syllaba.errors import Rejected
from syllaba.merging.documents import elements_of, follow


def separate(
    base: list[Document], sides: list[list[Document]], local: int, is_attached: Callable[[int, str], bool]
) -> Iterator[str]:
    """Give one of each pair another id, and a key of its own, and say so. Its side's references follow.

    Translations and comments hang on a key, so an element that `is_attached` to any must keep it.
    """
    earlier = {each.key for each in elements_of(base)}
    added = [
        {each.id: each for each in elements_of(side) if not each.kind.local and each.key not in earlier}
        for side in sides
    ]
    renamed: tuple[dict[str, str], ...] = {}, {}
    for id in [id for id in added[0] if id in added[1] and id != paths.PLAN_FILE]:
        if _are_one(added[0][id], added[1][id]):
            continue
        shares_key = (key := added[0][id].key) == added[1][id].key
        free = [side for side in (local, 1 - local) if not (shares_key and is_attached(side, key))]
        if not free:
            message = f"Both added a different {id!r}, and each has translations or comments."
            hint = "Take the merge back, add yours again under another id, remove the first, and merge again."
            raise Rejected("unsettled", message, hint)
        now = renamed[free[0]][id] = _rename(added[free[0]][id], shares_key)
        whose = "yours" if free[0] == local else "your colleague's"
        yield f"Both added a different {id!r}. Both stay, and {whose} is now {now!r}."
    for side, names in zip(sides, renamed, strict=True):
        if names:
            follow(elements := elements_of(side), names)
            for section in elements:
                section.listed[:] = [names.get(id, id) for id in section.listed]
    # A side that has renamed its own since still gives it the key of the other's.
    others = {each.key: each.id for each in added[1 - local].values()}
    for element in added[local].values():
        if others.get(element.key, element.id) != element.id:
            _set_key(element, f"{element.key}~")


def _are_one(one: Element, other: Element) -> bool:
    if one.kind is not other.kind or one.path != other.path:
        return False
    if one.kind is kinds.SCREEN:
        return identical(one.to_json(), other.to_json())
    return identical(*(each.to_json(shallow=True) | {"key": 0, "screens": 0} for each in (one, other)))


def _rename(element: Element, needs_key: bool) -> str:
    # The ending follows from the content, so that settling a merge again gives the same id.
    id = f"{ids.slug(element.id, 70) or 'x'}-{zlib.crc32(orjson.dumps(element.to_json())) >> 16:04x}"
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
