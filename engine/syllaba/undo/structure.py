"""Takes back removals, renames and moves."""

from collections.abc import Container
from dataclasses import dataclass

from syllaba.course import kinds
from syllaba.course.difference import DANGLING, EXISTS, FILE, ID, PLACE, Name, Part, Place, keyed, name_of
from syllaba.course.document import Document, Element
from syllaba.course.order import steady
from syllaba.journal.past import Past
from syllaba.undo.attempt import Attempt, Kept
from syllaba.undo.content import removed_later, same
from syllaba.undo.sketch import Holder
from syllaba.undo.trails import Layer, Trail

MOVED = Kept("moved-later", "it was moved later")


def restore_removed(attempt: Attempt) -> None:
    """Bring back each element without its children, which are parts of their own."""
    sketch = attempt.sketch
    for part, trail in attempt.with_aspect(EXISTS):
        step = trail.steps[0]
        if step.after or not (old := step.old):
            continue
        layer = next(each for each in attempt.trails.layers if each.before.elements.get(part.key) is old)
        values = {name: keyed(old, name, layer.before.names) for name in old.fields}
        if present := sketch.now.by_key(part.key):
            if not all(
                same(attempt, sketch.value(present, n), values.get(n)) for n in present.fields | values
            ):
                attempt.kept[part] = Kept("changed-later", "it was put back later, with other content")
            continue
        element = Element(
            old.kind, dict(old.data), old.key, children={slot: [] for slot in old.children}, file=old.file
        )
        if old.kind.listing in element.data:
            element.data[old.kind.listing] = []
        sketch.restored[part.key] = element
        sketch.values |= {Part(part.key, name): value for name, value in values.items()}
        if old.file and (document := layer.old_documents[old.file]):
            sketch.restored_documents[part.key] = Document(element, document.source)


def revert_renames(attempt: Attempt) -> None:
    sketch = attempt.sketch
    for part, trail in attempt.with_aspect(ID):
        if (element := sketch.element(part.key)) is None:
            attempt.kept[part] = removed_later(part.key)
            continue
        name = name_of(element)
        for step in trail.steps:
            if name.id == step.after.id:
                name = step.before
            elif name.id != step.before.id:
                attempt.kept[part] = Kept("renamed-later", "it was renamed again later")
        if name != name_of(element):
            sketch.names[part.key] = name


@dataclass
class _MovedSince:
    """The keys that someone moved after a layer."""

    past: Past
    layer: Layer

    def __contains__(self, key: object) -> bool:
        return bool(self.past.edits(Part(str(key), PLACE), after=self.layer.run.last))


class Order:
    """Tells whether elements still stand where a layer left them."""

    def __init__(self, attempt: Attempt) -> None:
        self._sketch = attempt.sketch
        self._steady: dict[int, set[str]] = {}

    def suspects(self, layer: Layer) -> Container[str]:
        return _MovedSince(self._sketch.past, layer)

    def stands(self, key: str, place: Place | None, layer: Layer) -> bool:
        holder = self._sketch.current_holder(key)
        if holder is None or place is None or holder != place[:2]:
            return holder is None and place is None
        if id(place) not in self._steady:
            self._steady[id(place)] = steady(
                place.siblings, self._sketch.current(holder), self.suspects(layer)
            )
        return key in self._steady[id(place)]


def revert_places(attempt: Attempt, order: Order) -> None:
    sketch = attempt.sketch
    going: dict[str, Trail] = {}
    for part, trail in attempt.trails.of.items():
        if part.aspect != PLACE or part.key in attempt.trails.born:
            continue
        if part.key in sketch.restored:
            going[part.key] = trail
        elif part in attempt.wanted and attempt.trails.unit(part) == part:
            step = trail.steps[0]
            if step.after and step.after.slot == kinds.SECTION.listing:
                sketch.pick_listing(part.key, step.after[:2])
            if not (sketch.element(part.key) or part.key.startswith(DANGLING)):
                if step.before:
                    attempt.kept[part] = removed_later(part.key)
            elif order.stands(part.key, step.after, trail.newest):
                going[part.key] = trail
            elif not order.stands(part.key, step.before, trail.newest):
                attempt.kept[part] = MOVED
    _place(attempt, going, order)


def _place(attempt: Attempt, going: dict[str, Trail], order: Order) -> None:
    sketch = attempt.sketch
    places: dict[str, Place | None] = {key: trail.steps[-1].before for key, trail in going.items()}
    # An id that is listed without a file would stand twice once its screen is listed under it.
    stale = (
        DANGLING + sketch.id_of(key)
        for key in (*sketch.restored_documents, *sketch.names)
        if (places[key] if key in going else key in sketch.names and sketch.holder(key))
    )
    sketch.take_out(
        {key: None for key in stale if key not in going} | {key: p and p[:2] for key, p in places.items()}
    )
    groups: dict[tuple[Layer, Holder], set[str]] = {}
    for key, place in places.items():
        if place and not sketch.element(place.parent):
            gone = Kept("removed-later", "its place was removed later", Part(place.parent, EXISTS))
            attempt.require(Part(key, PLACE), Part(place.parent, EXISTS), gone)
        elif place and _holds(attempt, key, place.parent):
            attempt.blamed[Part(key, PLACE)] = Kept(
                "moved-later", "its place is now inside it", Part(place.parent, PLACE)
            )
        elif place:
            groups.setdefault((going[key].oldest, place[:2]), set()).add(key)
    rank = {layer: at for at, layer in enumerate(attempt.trails.layers)}
    for (layer, holder), keys in sorted(groups.items(), key=lambda group: rank[group[0][0]]):
        siblings = going[next(iter(keys))].steps[-1].before.siblings
        sketch.lists[holder] = _beside_neighbours(
            keys, siblings, sketch.children(holder), order.suspects(layer)
        )
        sketch.edits.moved |= keys - sketch.restored.keys()


def _holds(attempt: Attempt, key: str, other: str) -> bool:
    seen = set()
    while other != key and other not in seen and (holder := attempt.sketch.holder(other)):
        seen.add(other)
        other = holder[0]
    return other == key


def _beside_neighbours(keys: set[str], was: list[str], now: list[str], suspects: Container[str]) -> list[str]:
    """Put each key after the nearest earlier sibling that is still in its place, or else before the next."""
    anchors = steady(was, now, suspects)
    following: dict[str | None, list[str]] = {}
    anchor = None
    for key in was:
        if key in anchors:
            anchor = key
        elif key in keys:
            following.setdefault(anchor, []).append(key)
    result = [] if anchors else following.pop(None, [])
    for key in now:
        if key in anchors:
            result += following.pop(None, [])
        result += (key, *following.pop(key, ()))
    return result


def check_names(attempt: Attempt) -> None:
    """An id, and a screen's file, can come back only if nothing else has taken it."""
    sketch = attempt.sketch
    claimed: dict[tuple[str | None, str], str] = {}
    files: set[str] = set()
    for key in sketch.restored | sketch.names:
        if not (element := sketch.element(key)) or key in sketch.removed:
            continue
        name = sketch.name(element)
        owner = key.partition("/")[0] if element.kind.local else None
        part = Part(key, ID if key in sketch.names else EXISTS)
        rival = _rival(attempt, part, name, owner)
        first = claimed.setdefault((owner, name.id), key)
        if rival or name.file in files or (first != key and not _had_id(attempt, part, first, name.id)):
            reason = f"another element has taken the id {name.id!r}; rename that one and undo again"
            attempt.blamed[part] = Kept("id-taken", reason, rival)
        files |= {name.file} - {""}


def _had_id(attempt: Attempt, part: Part, other: str, id: str) -> bool:
    """Two elements that shared an id before the changes share it again. Neither has taken it."""
    then = attempt.course_before(attempt.trails.of[part].oldest.began).by_key(other)
    return then is not None and then.id == id


def _rival(attempt: Attempt, part: Part, name: Name, owner: str | None) -> Part | None:
    sketch = attempt.sketch
    block = sketch.now.by_key(owner) if owner else None
    others = block.parts() if block else [] if owner else sketch.now.find(name.id)
    if name.file and sketch.now.file_hash(name.file):
        if (document := sketch.now.document(name.file)) is None:
            return Part(name.file, FILE)
        others.append(document.root)
    for other in others:
        if other.key != part.key and other.key not in sketch.removed:
            theirs = sketch.name(other)
            has_file = name.file and theirs.file == name.file
            if has_file or (theirs.id == name.id and not _had_id(attempt, part, other.key, name.id)):
                return Part(other.key, EXISTS)
    return None
