"""Takes back what the changes created, except what later work has edited or depends on."""

from collections.abc import Iterator
from functools import cache, partial

from syllaba.course import kinds, paths
from syllaba.course.difference import DANGLING, EXISTS, FILE, ID, PLACE, Name, Part, linked_keys, unkeyed
from syllaba.course.document import Element
from syllaba.course.references import references
from syllaba.journal.past import Past
from syllaba.media.relinking import successors
from syllaba.undo.attempt import Attempt, Kept
from syllaba.undo.content import same
from syllaba.undo.sketch import Sketch
from syllaba.undo.structure import Order


def targets(sketch: Sketch, element: Element) -> Iterator[tuple[Part, str]]:
    """What an element will refer to after the undo, each with the field that does."""
    for name in element.kind.pointers:
        if (value := sketch.value(element, name)) is None:
            continue
        yield from ((Part(key, EXISTS), name) for key in dict.fromkeys(linked_keys(value)))
        plain = Element(element.kind, {name: unkeyed(value, lambda key: "x")})
        yield from ((Part(found.name, FILE), name) for found in references(plain) if found.kind == "file")


def _elements_before(past: Past, path: str, change: int) -> dict[str, Element]:
    document = past.load(path, past.version_before(path, change))
    return {each.key: each for each in document.root.walk()} if document else {}


class Creations:
    def __init__(self, attempt: Attempt, order: Order) -> None:
        self._attempt = attempt
        self._sketch = attempt.sketch
        self._order = order
        self._waiting: list[tuple[Part, Kept, bool]] = []
        self._elements_before = cache(partial(_elements_before, attempt.sketch.past))
        self._renamed_media = cache(partial(successors, attempt.sketch.now.source, attempt.sketch.past))
        self._named_by = cache(lambda element: {found.name for found in references(element)})

    def remove(self) -> None:
        attempt, sketch = self._attempt, self._sketch
        for part, _ in attempt.with_aspect(EXISTS):
            if part.key in attempt.trails.born and (element := sketch.now.by_key(part.key)):
                sketch.removed[part.key] = element
        self._unlist_deleted()
        for key, element in sketch.removed.items():
            if cause := self._later_edit(element):
                kept = Kept("edited-later", "it was edited later", cause)
                self._waiting.append((Part(key, EXISTS), kept, key != paths.PLAN_FILE))
            for slot in (*element.children, *filter(None, [element.kind.listing])):
                for child in sketch.children((key, slot)):
                    if child not in sketch.removed:
                        self._hold(key, Part(child, EXISTS))
            owner = element.owner.key
            if (
                owner not in sketch.removed
                and owner in attempt.trails.born
                and Part(owner, EXISTS) in attempt.kept
            ):
                self._waiting.append(
                    (Part(key, EXISTS), attempt.kept[Part(owner, EXISTS)]._replace(listed=False), True)
                )
        for part, kept in attempt.kept.items():
            if part.aspect == FILE and sketch.now.file_hash(part.key):
                self._spare_folder(
                    part.key, Kept("holds-kept", f"it belongs with {part.key}", kept.because or part)
                )
        is_plan_cleared = paths.PLAN_FILE in sketch.removed and self._clear_plan()
        self._find_referrers()
        self._spare()
        if is_plan_cleared:
            attempt.kept.pop(Part(paths.PLAN_FILE, EXISTS), None)
        # A screen that was listed before it existed stays listed.
        sketch.take_away(
            [each for key, each in sketch.removed.items() if Part(key, PLACE) in attempt.trails.of]
        )

    def _clear_plan(self) -> bool:
        """Whether all of its fields go. A course always has a plan, so the first edit only filled some in."""
        plan, born = self._sketch.removed[paths.PLAN_FILE], self._attempt.trails.born[paths.PLAN_FILE]
        filled = [name for name in plan.fields if name in born and name != "format"]
        going = [name for name in filled if self._is_unedited(born[name], self._sketch.value(plan, name))]
        self._sketch.values |= {Part(plan.key, name): None for name in going}
        return going == filled

    def _unlist_deleted(self) -> None:
        """A new screen whose file was deleted by hand leaves its id in the outline."""
        trails, sketch = self._attempt.trails, self._sketch
        for (key, _), trail in self._attempt.with_aspect(EXISTS):
            made = trail.steps[0].new
            if made and made.kind is kinds.SCREEN and key in trails.born and not sketch.element(key):
                placed = trails.of.get(Part(key, PLACE))
                if placed and placed.steps[0].after:
                    sketch.take_out({DANGLING + sketch.id_of(key): None})

    def _later_edit(self, element: Element) -> Part | None:
        attempt, sketch, key = self._attempt, self._sketch, element.key
        born = attempt.trails.born[key]
        # An id becomes the key when a merge makes way for a colleague's element.
        if isinstance(name := born[ID], Name) and sketch.name(element).id not in (
            name.id,
            key.split("/")[-1],
        ):
            return Part(key, ID)
        for field in element.fields | born:
            if field != ID and not self._is_unedited(born.get(field), sketch.value(element, field)):
                return Part(key, field)
        made = attempt.trails.of[Part(key, EXISTS)].oldest
        if placed := attempt.trails.of.get(Part(key, PLACE)):
            step = placed.steps[0]
            if step.before or not self._order.stands(key, step.after, placed.newest):
                return Part(key, PLACE)
        elif sketch.holder(key) and key in self._order.suspects(made):
            return Part(key, PLACE)
        for option in made.after.elements[key].parts():
            trail = attempt.trails.of.get(Part(option.key, EXISTS))
            if trail and trail.steps[0].after and not sketch.element(option.key):
                return Part(option.key, EXISTS)
        return None

    def _is_unedited(self, born: object, now: object) -> bool:
        """To follow a media file that was renamed is no edit."""
        if same(self._attempt, born, now):
            return True
        was, text = (repr(unkeyed(each, self._sketch.id_of)) for each in (born, now))
        for old, new in self._renamed_media().items():
            was = was.replace(old, new)
        return was == text

    def _hold(self, key: str, cause: Part | None) -> None:
        self._waiting.append(
            (Part(key, EXISTS), Kept("holds-kept", "it holds something that stays", cause), False)
        )

    def _find_referrers(self) -> None:
        sketch = self._sketch
        names = [f"id:{each.id}" for each in sketch.removed.values() if not each.kind.local]
        names += [f"file:{path}" for path, digest in sketch.edits.files.items() if digest is None]
        files = {path for name in names for path in sketch.now.source.referring_files(name)}
        elements = [each for path in sorted(files) for each in sketch.now.elements_in(path)]
        if names:
            elements += filter(None, (sketch.element(part.key) for part in sketch.values))
        for element in dict.fromkeys(elements):
            if element.key not in sketch.removed:
                self._spare_targets(element, whole=True)

    def _spare_targets(self, element: Element, *, whole: bool) -> None:
        for target, field in targets(self._sketch, element):
            if self._is_going(target) and not self._referred_before(element, target):
                kept = Kept("referred-to", f"{element.address!r} refers to it", Part(element.key, field))
                self._waiting.append((target, kept, whole))

    def _is_going(self, part: Part) -> bool:
        if part.aspect == FILE:
            return self._sketch.edits.files.get(part.key, "") is None
        return part.key in self._sketch.removed

    def _referred_before(self, element: Element, target: Part) -> bool:
        """A reference that was broken until the target was made is broken again: it is no later work."""
        layer = self._attempt.trails.of[target].oldest
        if element.key in self._sketch.restored:
            then = layer.before.elements.get(element.key)
        else:
            then = self._elements_before(element.path, layer.began).get(element.key)
        name = target.key if target.aspect == FILE else self._sketch.id_of(target.key)
        return then is not None and name in self._named_by(then)

    def _spare_folder(self, path: str, kept: Kept) -> None:
        """A component or a free object is its whole folder."""
        if path.startswith(("components/", "objects/")) and path.count("/") > 1:
            folder = "/".join(path.split("/")[:2])
            others = (other for other in self._sketch.edits.files if paths.is_under(other, folder))
            self._waiting += [(Part(other, FILE), kept, True) for other in others]

    def _spare(self) -> None:
        """`whole` keeps an element with its content; otherwise only its options stay with it."""
        sketch = self._sketch
        # Those that are kept whole go first, so that none is first kept as a bare parent.
        self._waiting.sort(key=lambda each: not each[2])
        for part, kept, whole in self._waiting:
            if not self._is_going(part):
                continue
            self._attempt.kept[part] = kept
            if part.aspect == FILE:
                del sketch.edits.files[part.key]
                self._spare_folder(part.key, kept)
                continue
            element = sketch.removed.pop(part.key)
            if holder := sketch.holder(part.key):
                self._hold(holder[0], kept.because)
            for child in (
                each for slot in element.children.values() for each in slot if whole or each.kind.local
            ):
                self._waiting.append((Part(child.key, EXISTS), kept._replace(listed=False), whole))
            self._spare_targets(element, whole=False)
