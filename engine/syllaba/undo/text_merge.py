"""Takes one edit out of a text that was edited again. Overlapping changes conflict; touching ones merge."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from syllaba.undo.passages import Passages, sentences

_ALIKE = 55
_RETYPED = 85
_SHORT = 10
_LOOKAHEAD = 4
_EDITED, _LATER, _EARLIER = range(3)

Spot = tuple[int | None, int | None, int | None]
"""Where a piece of the result stands in the edited text, the later one and the earlier one."""


class Merged(NamedTuple):
    text: str
    conflicted: bool
    """Some of the edit remains, because later changes overlap it."""


class _Hunk(NamedTuple):
    """The edited text's pieces `start:end` are `new_start:new_end` on one side."""

    start: int
    end: int
    new_start: int
    new_end: int


def take_back(earlier: str, edited: str, later: str, cut: Callable[[str], Passages]) -> Merged:
    """`later` without the edit that made `edited` of `earlier`."""
    base, ours = cut(edited), cut(later)
    theirs = _in_line_ends_of(ours, base, cut(earlier))
    texts = base, ours, theirs
    since, back = _hunks(base.pieces, ours.pieces), _hunks(base.pieces, theirs.pieces)
    wanted, blocked = _sort_out(back, since, texts, is_prose=cut is sentences)
    ours_at, theirs_at = (_positions(hunks, len(base.pieces)) for hunks in (since, back))
    changes = sorted([(h.start, h.end, 0, h) for h in wanted] + [(h.start, h.end, 1, h) for h in since])
    spots: list[Spot] = [(-1, -1, -1)]
    done = 0
    for start, end, is_later, hunk in changes:
        spots += ((at, ours_at.get(at), theirs_at.get(at)) for at in range(done, start))
        done = max(done, end)
        # A piece that was reworded keeps its place, and so the white space around it.
        at = start if end - start == 1 == hunk.new_end - hunk.new_start else None
        for new in range(hunk.new_start, hunk.new_end):
            other = None if at is None else (theirs_at if is_later else ours_at).get(at)
            spots.append((at, new, other) if is_later else (at, other, new))
    spots += ((at, ours_at.get(at), theirs_at.get(at)) for at in range(done, len(base.pieces)))
    spots.append((len(base.pieces), len(ours.pieces), len(theirs.pieces)))

    restored = {at for hunk in wanted for at in range(hunk.new_start, hunk.new_end)}
    result = []
    for left, right in pairwise(spots):
        result.append(_gap(left, right, texts))
        if right is not spots[-1]:
            side = _EARLIER if right[_EARLIER] in restored else _LATER
            result.append(texts[side].pieces[right[side] or 0])
    return Merged("".join(result), blocked) if wanted or not blocked else Merged(later, True)


def _hunks(base: list[str], side: list[str]) -> list[_Hunk]:
    from rapidfuzz.distance import Indel

    numbers: dict[str, int] = {}
    old, new = ([numbers.setdefault(piece, len(numbers)) for piece in each] for each in (base, side))
    hunks: list[_Hunk] = []
    at = new_at = 0
    for same in Indel.opcodes(old, new).as_matching_blocks():
        if (at, new_at) != (same.a, same.b):
            hunks += _paired(_Hunk(at, same.a, new_at, same.b), base, side)
        at, new_at = same.a + same.size, same.b + same.size
    return hunks


def _alike(one: str, other: str) -> float:
    from rapidfuzz.fuzz import ratio

    return ratio(one[:2000], other[:2000], score_cutoff=_ALIKE)


def _paired(hunk: _Hunk, base: list[str], side: list[str]) -> Iterator[_Hunk]:
    """Split a run of changed pieces where one is plainly a rewording of another."""
    at, end, new_at, new_end = hunk
    rest, new_rest = at, new_at
    while at < end and new_at < new_end:
        near = [(at, new) for new in range(new_at, min(new_end, new_at + _LOOKAHEAD))]
        near += [(old, new_at) for old in range(at + 1, min(end, at + _LOOKAHEAD))]
        scores = [_alike(base[old], side[new]) for old, new in near]
        if max(scores):
            at, new_at = near[scores.index(max(scores))]
            if (rest, new_rest) != (at, new_at):
                yield _Hunk(rest, at, new_rest, new_at)
            yield _Hunk(at, at + 1, new_at, new_at + 1)
            rest, new_rest = at + 1, new_at + 1
        at, new_at = at + 1, new_at + 1
    if (rest, new_rest) != (end, new_end):
        yield _Hunk(rest, end, new_rest, new_end)


def _sort_out(
    back: list[_Hunk], since: list[_Hunk], texts: tuple[Passages, ...], *, is_prose: bool
) -> tuple[list[_Hunk], bool]:
    """The hunks of the way back that can be applied, and whether any cannot."""
    base, ours, theirs = (each.pieces for each in texts)
    # Code repeats its lines, but a sentence that was put back elsewhere must not come back twice.
    put_back = Counter(ours) - Counter(base) if is_prose else {}
    wanted: list[_Hunk] = []
    blocked: list[_Hunk] = []
    for hunk in back:
        first = bisect_left(since, hunk.start, key=lambda later: later.end)
        touching = since[first : bisect_right(since, hunk.end, first, key=lambda later: later.start)]
        restored = theirs[hunk.new_start : hunk.new_end]
        written = [ours[later.new_start : later.new_end] for later in touching]
        if any(map(partial(_has_reverted, hunk, restored), touching, written)):
            continue
        is_twice = any(piece in put_back and len(piece) > _SHORT for piece in restored)
        is_blocked = is_twice or any(map(partial(_collides, hunk, restored), touching, written))
        (blocked if is_blocked else wanted).append(hunk)
    if blocked:
        # Part of an edit must not come back alone if it is half of a move, or of a pair of brackets.
        stuck = {piece for hunk in blocked for piece in base[hunk.start : hunk.end]}
        lost = {piece for hunk in blocked for piece in theirs[hunk.new_start : hunk.new_end]}
        pairs = (
            (hunk, base[hunk.start : hunk.end], theirs[hunk.new_start : hunk.new_end]) for hunk in wanted
        )
        wanted = [
            h
            for h, old, new in pairs
            if stuck.isdisjoint(new) and lost.isdisjoint(old) and _balance(old) == _balance(new)
        ]
    return wanted, bool(blocked)


def _has_reverted(hunk: _Hunk, restored: list[str], later: _Hunk, written: list[str]) -> bool:
    """Whether a later edit has put the earlier wording back, alone or beside other changes."""
    if not restored:
        return later[:2] == hunk[:2] and not written
    covers = later.start <= hunk.start and hunk.end <= later.end
    return covers and restored in (written[: len(restored)], written[-len(restored) :])


def _collides(hunk: _Hunk, restored: list[str], later: _Hunk, written: list[str]) -> bool:
    if hunk.start == hunk.end and later.start == later.end:
        # What was deleted may have been typed again, in the same place and in much the same words.
        return all(any(_alike(one, other) > _RETYPED for other in written[:20]) for one in restored[:20])
    return later.start < hunk.end and hunk.start < later.end


def _balance(pieces: list[str]) -> tuple[int, ...]:
    text = "\n".join(pieces)
    return (
        text.count("```") % 2,
        text.count("**") % 2,
        *(text.count(a) - text.count(b) for a, b in ("{}", "[]")),
    )


def _positions(hunks: list[_Hunk], length: int) -> dict[int, int]:
    """Where each piece of the edited text is on one side, if it is there unchanged or reworded."""
    found: dict[int, int] = {}
    at = new_at = 0
    for hunk in (*hunks, _Hunk(length, length, 0, 0)):
        found.update(zip(range(at, hunk.start), range(new_at, new_at + hunk.start - at), strict=True))
        if hunk.end - hunk.start == 1 == hunk.new_end - hunk.new_start:
            found[hunk.start] = hunk.new_start
        at, new_at = hunk.end, hunk.new_end
    return found


def _gap(left: Spot, right: Spot, texts: tuple[Passages, ...]) -> str:
    """The white space between two pieces of the result."""
    edited, later, earlier = (
        text.gaps[b] if a is not None and b == a + 1 else None
        for a, b, text in zip(left, right, texts, strict=True)
    )
    if later is not None and (later != edited or earlier is None):
        return later
    if earlier is not None:
        return earlier
    if left[_EDITED] == -1 or right[_EDITED] == len(texts[_EDITED].pieces):
        return texts[_LATER].gaps[0 if left[_EDITED] == -1 else -1]
    # They were never neighbours: take the wider of the gaps that each had on that side.
    gaps = [
        texts[side].gaps[at + step]
        for spot, step in ((right, 0), (left, 1))
        for side in (_LATER, _EARLIER)
        if (at := spot[side]) is not None and 0 < at + step < len(texts[side].pieces)
    ]
    inner = [text.gaps[1] for text in texts if len(text.pieces) > 1]
    return max(gaps or inner or [" "], key=lambda gap: gap.count("\n"))


def _in_line_ends_of(later: Passages, edited: Passages, earlier: Passages) -> Passages:
    """If the line ends were converted since, restored lines get the new ones."""
    was, now = (any("\r\n" in gap for gap in text.gaps) for text in (edited, later))
    if was == now:
        return earlier
    gaps = [gap.replace("\r\n", "\n").replace("\n", "\r\n" if now else "\n") for gap in earlier.gaps]
    return Passages(earlier.pieces, gaps)
