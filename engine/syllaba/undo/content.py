"""Takes back changes to fields."""

from functools import partial
from itertools import groupby
from typing import Any

from syllaba.course.difference import EXISTS, Part, identical, unkeyed
from syllaba.course.fields import Role
from syllaba.undo import passages
from syllaba.undo.attempt import Attempt, Kept
from syllaba.undo.text_merge import take_back
from syllaba.undo.value_merge import take_back_value

CHANGED = Kept("changed-later", "it was changed again later")
OVERLAPS = Kept("changed-later", "a later edit changed the same passage")


def removed_later(key: str) -> Kept:
    return Kept("removed-later", "it was removed later, or replaced by another element", Part(key, EXISTS))


def same(attempt: Attempt, one: Any, other: Any) -> bool:
    """Equal, if need be after using today's ids: a reference may have lost its target."""
    return one == other or identical(*(unkeyed(each, attempt.sketch.id_of) for each in (one, other)))


def revert_fields(attempt: Attempt) -> None:
    sketch = attempt.sketch
    for part, trail in attempt.wanted.items():
        if not part.is_field:
            continue
        if (element := sketch.element(part.key)) is None:
            attempt.kept[part] = attempt.kept.get(Part(part.key, EXISTS)) or removed_later(part.key)
            continue
        value = current = sketch.value(element, part.aspect)
        is_prose = part.aspect in (*element.kind.roles[Role.PROSE], *element.kind.roles[Role.OPEN])
        for step in trail.steps:
            value = _revert_value(attempt, part, step.before, step.after, value, is_prose=is_prose)
        if value != current:
            sketch.values[part] = value
            order = list(old.data) if (old := trail.steps[-1].old) else []
            if part.aspect in order[1:]:
                sketch.field_order[part] = order[order.index(part.aspect) - 1]


def _revert_value(
    attempt: Attempt, part: Part, before: Any, after: Any, value: Any, *, is_prose: bool
) -> Any:
    def contested(before: Any, after: Any, now: Any) -> Any:
        if not (
            is_prose and isinstance(now, str) and all(isinstance(e, str | None) for e in (before, after))
        ):
            attempt.kept[part] = CHANGED
            return now
        text, conflicted = take_back(before or "", after or "", now, passages.sentences)
        if conflicted:
            known = {piece for each in (before, after) for piece in passages.sentences(each or "").pieces}
            runs = groupby(passages.sentences(now).pieces, known.__contains__)
            later = (" ".join(run) for is_known, run in runs if not is_known)
            attempt.kept[part] = OVERLAPS._replace(words=" … ".join(later))
        return text

    return take_back_value(before, after, value, partial(same, attempt), contested)
