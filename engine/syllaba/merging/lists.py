"""Merges lists of distinct items, which either side may have added to, reordered or moved between."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from syllaba.course.order import steady

OURS, THEIRS = range(2)
Lists = Mapping[Any, Sequence[str]]


class _Spot(NamedTuple):
    holder: Hashable
    position: float
    """Among the base's items."""


class Arrangement:
    def __init__(self, base: Lists, ours: Lists, theirs: Lists) -> None:
        self._versions = base, ours, theirs
        self._base = {item: _Spot(holder, at) for holder in base for at, item in enumerate(base[holder])}
        self.placed = _placed(base, ours), _placed(base, theirs)
        """For each side, the items that it added or moved, in its order."""

    def of(self, items: Iterable[str], favoured: int, held: Iterable[str] = ()) -> dict[Hashable, list[str]]:
        """An item that the sides put in different places, or is `held`, goes where the `favoured` has it."""
        back = {item: self._base[item] for item in held if item in self._base}
        chosen = self._base | self.placed[1 - favoured] | back | self.placed[favoured]
        spots = {item: chosen[item] for item in items}
        unmoved = {spot: [item] for item, spot in spots.items() if spot is self._base.get(item)}
        runs: defaultdict[_Spot, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for side, placed in enumerate(self.placed):
            for item, spot in placed.items():
                if spots.get(item) == spot:
                    runs[spot][side].append(item)
        lists: dict[Hashable, list[str]] = {}
        for spot in sorted(unmoved.keys() | runs.keys(), key=lambda spot: spot.position):
            lists.setdefault(spot.holder, []).extend(unmoved.get(spot, []) + joined(*runs[spot], favoured))
        return {holder: self._in_order(holder, listed, favoured) for holder, listed in lists.items()}

    def _in_order(self, holder: Hashable, listed: list[str], favoured: int) -> list[str]:
        """Two moves that cross can cancel out, so what every version holds is ordered as a whole."""
        versions = [each.get(holder, ()) for each in self._versions]
        shared = set(listed).intersection(*versions)
        base, ours, theirs = ([item for item in each if item in shared] for each in versions)
        order = _merged_order(base, ours, theirs, favoured)
        return [next(order) if item in shared else item for item in listed]


def _placed(base: Lists, lists: Lists) -> dict[str, _Spot]:
    spots = {}
    for holder, items in lists.items():
        was = base.get(holder, ())
        positions = {item: at for at, item in enumerate(was)}
        stayed, last = steady(was, items), -1
        for item in items:
            if item in stayed:
                last = positions[item]
            else:
                # One that replaces another, as a renamed screen does, stands exactly in its place.
                replaces = last + 1 < len(was) and was[last + 1] not in stayed
                spots[item] = _Spot(holder, last + (1 if replaces else 0.5))
    return spots


def _merged_order(base: list[str], ours: list[str], theirs: list[str], favoured: int) -> Iterator[str]:
    """Of three orders of the same items. Each stretch that no move leaves takes one side's order."""
    positions = {item: at for at, item in enumerate(base)}
    start = reach = 0
    for end, (our_item, their_item) in enumerate(zip(ours, theirs, strict=True), 1):
        reach = max(reach, positions[our_item], positions[their_item])
        if reach < end:
            sides = ours[start:end], theirs[start:end]
            yield from sides[1 - favoured] if sides[favoured] == base[start:end] else sides[favoured]
            start = end


def joined(ours: Sequence[str], theirs: Sequence[str], favoured: int) -> list[str]:
    """What both have, in the `favoured` order, each followed by what only one side has after it."""
    shared = set(ours).intersection(theirs)
    following: defaultdict[str | None, list[str]] = defaultdict(list)
    for side in (ours, theirs):
        last = None
        for item in side:
            if item in shared:
                last = item
            else:
                following[last].append(item)
    anchors = (item for item in (ours, theirs)[favoured] if item in shared)
    return following[None] + [item for anchor in anchors for item in (anchor, *following[anchor])]


def merged_list(base: Sequence[str], ours: Sequence[str], theirs: Sequence[str], favoured: int) -> list[str]:
    """An item that is there twice counts once."""
    base, ours, theirs = (list(dict.fromkeys(each)) for each in (base, ours, theirs))
    removed = set(base) - (set(ours) & set(theirs))
    items = (item for item in (*ours, *theirs) if item not in removed)
    return Arrangement({0: base}, {0: ours}, {0: theirs}).of(items, favoured).get(0, [])
