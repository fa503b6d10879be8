"""Works out which element is which after files were edited directly.

An editor knows nothing of keys: it copies them, leaves them out and changes ids. So each element of the
new files is matched with one of the old files, by the surest evidence first, and the rest get free keys.
"""

import zlib
from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterator, Set
from dataclasses import dataclass, field
from typing import NamedTuple

import orjson

from syllaba.course import ids
from syllaba.course.document import Document, Element
from syllaba.course.view import Source

_ALIKE = 70
_Evidence = Callable[[Element], Hashable]


class Arrival(NamedTuple):
    """What came from another clone."""

    files: Container[str]
    attached: Set[str]
    """The keys of the translations and comments that came with them, and those that ours gave up."""


def assign_keys(
    old: list[Document],
    new: list[Document],
    source: Source | None = None,
    files: Container[str] = (),
    arrival: Arrival | None = None,
) -> None:
    """Give each element of `new` its key. `old` and `new` are two versions of the same `files`.

    Without `source`, they are judged as if the course had no other file and no history.
    """

    def is_elsewhere(key: str) -> bool:
        return source is not None and (path := source.file_of(key)) is not None and path not in files

    def is_free(key: str, element: Element) -> bool:
        return not source or (not is_elsewhere(key) and source.retired_type(key) in (None, element.kind.name))

    olds, news = _wide(old), _wide(new)
    matched = _Matching(olds, news, is_free, source).run()
    if source:
        _inherit(olds, news, matched, source)
    if arrival:
        _honour_claims(olds, news, matched, arrival, is_elsewhere)
    for element in news:
        if parts := element.parts():
            earlier = matched[element].parts() if element in matched else []
            _Matching(earlier, parts, lambda key, element: True, source).run()


def _wide(documents: list[Document]) -> list[Element]:
    return [each for document in documents for each in document.root.walk() if not each.kind.local]


def rival_id(element: Element) -> str:
    """For one that makes way in a merge. It follows from the content, so settling again gives the same."""
    return f"{ids.slug(element.id, 70) or 'x'}-{zlib.crc32(orjson.dumps(element.to_json())) >> 16:04x}"


def key_now(key: str, keys: dict[str, str]) -> str:
    """`keys` are the new ones, by the earlier ones. An option's key follows its block's."""
    owner, *option = key.partition("/")
    return keys.get(key) or "".join((keys.get(owner, owner), *option))


def displaced(old: list[Document], new: list[Document], source: Source) -> dict[str, str]:
    """The new keys of those that have made way for a colleague's elements, by their earlier ones."""
    olds, news = ([each for document in side for each in document.root.walk()] for side in (old, new))
    known = {each.key for each in olds}
    unknown = {
        key: each
        for each in news
        if each.written_key
        and not ((key := each.claimed_key) in known or source.file_of(key) or source.retired_type(key))
    }
    found = {}
    for was in olds if unknown else ():
        # One that was renamed before the merge has that id as its key now.
        for key in filter(None, (rival_id(was), was.written_key and was.id)):
            if (
                (now := unknown.get(was.key_prefix + key))
                and now.kind is was.kind
                and now.id in (key, was.id)
            ):
                found[was.key] = unknown.pop(now.claimed_key).claimed_key
                break
    return found


def _inherit(
    olds: list[Element], news: list[Element], matched: dict[Element, Element], source: Source
) -> None:
    """A copy takes the key of its original, though that went while the copy's file could not be read."""
    held = {each.key for each in (*olds, *news)}
    for element, was in list(matched.items()):
        key = element.claimed_key
        if key in held or key != was.claimed_key or source.file_of(key):
            continue
        if source.retired_type(key) == element.kind.name:
            element.key = key
            held.add(key)
            del matched[element]


def _honour_claims(
    olds: list[Element],
    news: list[Element],
    matched: dict[Element, Element],
    arrival: Arrival,
    is_elsewhere: Callable[[str], bool],
) -> None:
    """A colleague's element has the key that its file gives it, whatever this clone once did with that key.

    Any other would be written out by `relink`, and cut the element from its translations in every clone.
    """
    held, earlier = {ids.COURSE, *(each.key for each in news)}, {each.key for each in olds}
    claimed = {each.claimed_key for each in olds}
    # Settling a merge makes way for a colleague's element by writing out a new key for ours.
    made_way = any(each.written_key == each.id and each.id not in claimed for each in news)
    for element in news:
        key = element.claimed_key
        if key in held or not (made_way or element.path in arrival.files) or is_elsewhere(key):
            continue
        if element not in matched or element.written_key or key in earlier or key in arrival.attached:
            element.key = key
            held.add(key)
            matched.pop(element, None)


@dataclass
class _Matching:
    olds: list[Element]
    news: list[Element]
    is_free: Callable[[str, Element], bool]
    source: Source | None
    matched: dict[Element, Element] = field(default_factory=dict)

    def run(self) -> dict[Element, Element]:
        if self.olds:
            self._match()
        used = {each.key for each in self.olds}
        # A key that is written out has the better claim.
        for element in sorted(self.news, key=lambda each: each.written_key is None):
            if element in self.matched:
                element.key = self.matched[element].key
            elif element.kind.group != "course":
                element.key = next(
                    key
                    for key in _candidates(element)
                    if key not in used and key != ids.COURSE and self.is_free(key, element)
                )
                used.add(element.key)
        return self.matched

    def _match(self) -> None:
        # Of two with one id the original comes first, so that a block which was pasted and only then cut
        # takes its key along.
        self.olds.sort(key=lambda each: each.key != each.claimed_key)
        self._pair_heirs()
        self._pair_twins()
        self._pair(lambda old: old.key, lambda new: new.claimed_key if new.written_key else None)
        self._pair(lambda old: old.key, lambda new: new.claimed_key)
        self._pair(lambda old: old.id, lambda new: None if new.written_key else new.id)
        self._pair(_as_any_type, _as_any_type, by_type=False)
        for evidence in (_content, _first_child, _spot):
            self._pair_renamed(evidence)

    def _unmatched(self) -> tuple[list[Element], list[Element]]:
        taken = set(self.matched.values())
        return [e for e in self.olds if e not in taken], [e for e in self.news if e not in self.matched]

    def _pair_heirs(self) -> None:
        """A merge can leave an element beside its renamed self, which gets the key once the former goes."""
        if heirs := {each for each in self.news if each.written_key}:
            claims = Counter(each.claimed_key for each in self.news)
            self._pair(
                lambda old: old.key != old.written_key and old.key,
                lambda new: new.claimed_key if new in heirs and claims[new.claimed_key] == 1 else None,
            )

    def _pair_twins(self) -> None:
        named: dict[Hashable, list[Element]] = {}
        olds, news = self._unmatched()
        for new in news:
            named.setdefault(_name(new), []).append(new)
        alike: dict[Hashable, list[Element]] = {}
        for new in (each for twins in named.values() if len(twins) > 1 for each in reversed(twins)):
            for clue in _likenesses(new):
                alike.setdefault(clue, []).append(new)
        for old in olds:
            twins = named.get(_name(old), [])
            lists = [alike.get(clue, []) for clue in _likenesses(old)] if len(twins) > 1 else [twins]
            for waiting in lists:
                while waiting and waiting[-1] in self.matched:
                    waiting.pop()
                if waiting:
                    self.matched[waiting.pop()] = old
                    break

    def _pair(self, of_old: _Evidence, of_new: _Evidence, *, by_type: bool = True) -> None:
        olds, news = self._unmatched()
        waiting = {(by_type and old.kind.name, of_old(old)): old for old in reversed(olds)}
        for new in news:
            if old := waiting.pop((by_type and new.kind.name, of_new(new)), None):
                self.matched[new] = old

    def _pair_renamed(self, evidence: _Evidence) -> None:
        """An id that went and one that came are one element only where the evidence points at no other."""
        olds, news = self._unmatched()
        copies, source = Counter(each.id for each in self.olds), self.source
        olds = [
            old
            for old in olds
            if old.key == old.claimed_key
            or (copies[old.id] < 2 and not (source and len(source.holders(old.id)) > 1))
        ]
        if not olds:
            return
        news = [new for new in news if not (source and source.retired_type(new.claimed_key))]
        # One whose id is written out as its key says that it is new.
        news = [new for new in news if new.written_key != new.id]
        gone, come = _unique(olds, evidence), _unique(news, evidence)
        for clue, new in come.items():
            if (old := gone.get(clue)) and (evidence is not _spot or _alike(old, new)):
                self.matched[new] = old


def _candidates(element: Element) -> Iterator[str]:
    yield element.claimed_key
    yield element.key_prefix + element.id
    while True:
        yield element.key_prefix + ids.made_id(element.id)


def _unique(elements: list[Element], evidence: _Evidence) -> dict[Hashable, Element]:
    clues = [((each.kind.name, clue), each) for each in elements if (clue := evidence(each)) is not None]
    counts = Counter(clue for clue, _ in clues)
    return {clue: each for clue, each in clues if counts[clue] == 1}


def _name(element: Element) -> tuple[str, str, str | None]:
    return element.kind.name, element.id, element.written_key


def _likenesses(element: Element) -> list[Hashable]:
    """What tells twins apart, the surest first."""
    name, path, content = _name(element), element.path, _content(element)
    return [(name, path, content), (name, path, None), (name, None, content), (name, None, None)]


def shape(element: Element) -> Hashable:
    """A block stays itself as another type, if that holds the same kind of children."""
    return element.kind.group, *element.kind.slots.items()


def _as_any_type(element: Element) -> Hashable:
    return shape(element), element.id, element.written_key


def _content(element: Element) -> bytes:
    return orjson.dumps(element.fields, option=orjson.OPT_SORT_KEYS)


def _first_child(element: Element) -> str | None:
    wide = (child.id for slot in element.children.values() for child in slot if not child.kind.local)
    return next(wide, None) or next(iter(element.listed), None)


def _spot(element: Element) -> Hashable:
    return element.path, element.parent and element.parent.children[element.slot].index(element)


def _alike(old: Element, new: Element) -> bool:
    from rapidfuzz.fuzz import ratio

    was, now = (" ".join(map(str, each.fields.values()))[:5000] for each in (old, new))
    return bool(ratio(was, now) >= _ALIKE)
