"""A key that a merge has given to a colleague's element of another make, such as a quiz for a text."""

from collections.abc import Iterator

from syllaba.course.difference import FILE, PLACE, Part, Step
from syllaba.course.document import Element
from syllaba.course.identity import shape
from syllaba.course.view import CourseView
from syllaba.undo.attempt import Kept
from syllaba.undo.trails import Trails

_REPLACED = Kept("id-taken", "a merge has given its id to an element of another type")


def replaced_parts(now: CourseView, trails: Trails) -> dict[Part, Kept]:
    """Those that cannot go back, since what they say of one element would be done to the other."""
    steps = [step for layer in trails.layers for step in layer.run.steps if step.part.aspect != FILE]
    changing = [(each.old, each.new) for each in steps if each.old and each.new]
    # Where the changes themselves made the exchange, its other half must stay too.
    files = {each.path for pair in changing if shape(pair[0]) != shape(pair[1]) for each in pair}
    return {
        trails.unit(step.part): _REPLACED
        for step in steps
        if step.part in trails.of
        and (any(each.path in files for each in _versions(step)) or _misfits(now, step))
    }


def _versions(step: Step) -> Iterator[Element]:
    return filter(None, (step.old, step.new))


def _misfits(now: CourseView, step: Step) -> bool:
    for was in _versions(step):
        if (holder := now.by_key(was.key)) and shape(holder) != shape(was):
            return True
    places = filter(None, (step.before, step.after)) if step.part.aspect == PLACE else ()
    parents = ((now.by_key(place.parent), place.slot) for place in places)
    return any(each and slot not in (*each.kind.slots, each.kind.listing) for each, slot in parents)
