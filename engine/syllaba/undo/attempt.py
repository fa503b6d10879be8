"""One try at taking some parts back, and why the others stay."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from syllaba.course.difference import Part
from syllaba.course.document import Element
from syllaba.course.view import CourseView
from syllaba.undo.sketch import Sketch
from syllaba.undo.trails import Trail, Trails


class Kept(NamedTuple):
    code: str
    reason: str
    because: Part | None = None
    """The part whose later change is the cause, if it is not this one."""
    listed: bool = True
    """False for what stays only as the content of an element that is listed."""
    words: str = ""
    """In a text of which the rest may go back: the sentences that were written later."""


UNREADABLE = Kept("unreadable-file", "it cannot be read; undo again once it is fixed")


def changed_later(names: list[str], most: int) -> Kept:
    """For a file of which these entries, cues or fields stay."""
    others = f" and {len(names) - most:,} more" if len(names) > most else ""
    return Kept("changed-later", f"a later edit changed {', '.join(names[:most])}{others}")


@dataclass
class Attempt:
    sketch: Sketch
    untouched: CourseView
    """The course as it is now, also after the sketch is drawn."""
    course_before: Callable[[int], CourseView]
    """The course just before a change. The first call for each is slow."""
    trails: Trails
    wanted: dict[Part, Trail]
    unselected: set[Part]
    kept: dict[Part, Kept] = field(default_factory=dict)
    """Parts that stay as they are, wholly or in some sentences."""
    blamed: dict[Part, Kept] = field(default_factory=dict)
    """Parts that were applied and should not have been. The next attempt leaves them out."""
    needed: set[Part] = field(default_factory=set)
    """Unselected parts that selected ones depend on. The next attempt takes them along."""
    entries: dict[Part, set[str]] = field(default_factory=dict)
    """For a keyed file of which only some entries are selected: their names."""

    def with_aspect(self, aspect: str) -> list[tuple[Part, Trail]]:
        return [(part, trail) for part, trail in self.wanted.items() if part.aspect == aspect]

    def require(self, part: Part, other: Part, otherwise: Kept) -> None:
        """`part` cannot be taken back as things stand, unless `other` is too."""
        if other in self.unselected:
            self.needed.add(other)
        else:
            self.blamed[self.trails.unit(part)] = otherwise

    def element_of(self, part: Part) -> Element | None:
        trail = self.trails.of.get(part)
        return self.sketch.element(part.key) or (trail.steps[0].element if trail else None)
