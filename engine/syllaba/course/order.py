"""Which items of a list kept their order."""

from bisect import bisect_left
from collections.abc import Container, Sequence


def steady(before: Sequence[str], after: Sequence[str], suspects: Container[str] = ()) -> set[str]:
    """The most items of both lists that stand in the same order, blaming `suspects` before any other."""
    position = {item: at for at, item in enumerate(before)}
    shared = [item for item in after if item in position]
    places = [position[item] for item in shared]
    if places == sorted(places):
        return set(shared)
    kept = _longest_rising([position[item] for item in shared if item not in suspects])
    # A suspect that stands between the same steady neighbours as before has not moved.
    found, floor, upcoming = set(), -1, 0
    for item, place in zip(shared, places, strict=True):
        ceiling = kept[upcoming] if upcoming < len(kept) else len(before)
        if floor < place <= ceiling and (place == ceiling or item in suspects):
            found.add(item)
            floor = place
            upcoming += place == ceiling
    return found


def _longest_rising(numbers: list[int]) -> list[int]:
    ends: list[int] = []
    previous: dict[int, int | None] = {}
    for number in dict.fromkeys(numbers):
        length = bisect_left(ends, number)
        previous[number] = ends[length - 1] if length else None
        ends[length : length + 1] = [number]
    chain = []
    last = ends[-1] if ends else None
    while last is not None:
        chain.append(last)
        last = previous[last]
    return chain[::-1]
