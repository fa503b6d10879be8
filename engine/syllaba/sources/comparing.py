"""What became of a document's pages in its next version."""

from bisect import bisect_right
from collections import Counter
from itertools import accumulate, pairwise

from syllaba.sources.extract import Extract

_EDGE = "\0"
_AROUND = 40
_Content = tuple[str, int, int]


def is_version_of(new: Extract, old: Extract) -> bool:
    """Whether they share at least half of their wording."""
    ours, theirs = _phrases(new), _phrases(old)
    return bool(ours) and 2 * len(ours & theirs) >= max(len(ours), len(theirs))


def _phrases(extract: Extract) -> set[int]:
    words = [word for page in extract.pages for word in page.text.split()]
    return set(map(hash, pairwise(words)))


class Comparison:
    def __init__(self, old: Extract, new: Extract) -> None:
        self._old, self._new = (
            [(" ".join(page.text.split()), page.pictures, page.drawn) for page in each.pages]
            for each in (old, new)
        )
        self._numbers: dict[_Content, list[int]] = {}
        for number, page in enumerate(self._new, 1):
            self._numbers.setdefault(page, []).append(number)
        self._repeated = {
            page for page, n in Counter(self._old).items() if n > len(self._numbers.get(page, ()))
        }
        self._before, self._after = _Flow(self._old), _Flow(self._new)
        self._flows = old.unit != "slide"

    @property
    def is_same(self) -> bool:
        return self._old == self._new

    def pages_now(self, number: int) -> list[int] | None:
        """Where all that a page said now stands, or `None` if any of it has changed."""
        if not 0 < number <= len(self._old):
            return None
        page = text, pictures, drawn = self._old[number - 1]
        # Of two equal pages only one may be left, and nothing says which.
        if (found := self._numbers.get(page)) and page not in self._repeated:
            return [min(found, key=lambda each: abs(each - number))]
        if not (self._flows and text) or pictures:
            return None
        # Text that flowed onto other pages counts only with its surroundings, which rules out an addition.
        start, end = self._before.starts[number - 1], self._before.starts[number] - 1
        lead, tail = (
            self._before.text[max(0, start - _AROUND) : start],
            self._before.text[end : end + _AROUND],
        )
        if (at := self._after.text.find(lead + text + tail)) < 0:
            return None
        first, last = (bisect_right(self._after.starts, at + len(lead) + n) for n in (0, len(text) - 1))
        # Nothing says which words a drawing goes with, so each of those pages must have the same as this had.
        is_as_drawn = all(each[1:] == (0, drawn) for each in self._new[first - 1 : last])
        return list(range(first, last + 1)) if is_as_drawn else None


class _Flow:
    """All the pages as one text, with a mark at each end."""

    def __init__(self, pages: list[_Content]) -> None:
        texts = [text and f"{text} " for text, _, _ in pages]
        self.text = _EDGE + "".join(texts) + _EDGE
        self.starts = list(accumulate(map(len, texts), initial=1))
