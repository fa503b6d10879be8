"""Works out an undo. It tries every part, leaves out those that turn out to do harm, and tries again."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache

from syllaba.course import paths
from syllaba.course.diagnostics import Diagnostic
from syllaba.course.difference import FILE, Part
from syllaba.course.view import CourseView
from syllaba.journal.journal import Journal
from syllaba.journal.revision import Revision
from syllaba.undo import content, files, media, soundness, structure
from syllaba.undo.attempt import Attempt, Kept
from syllaba.undo.creations import Creations
from syllaba.undo.exact import exact_versions
from syllaba.undo.new_errors import Errors, added_errors, is_wording
from syllaba.undo.replaced import replaced_parts
from syllaba.undo.selection import Selection
from syllaba.undo.sketch import Sketch
from syllaba.undo.trails import Trails


@dataclass
class Reversal:
    trails: Trails
    revision: Revision
    kept: dict[Part, Kept] = field(default_factory=dict)
    unselected: set[Part] = field(default_factory=set)

    def reverts(self, part: Part) -> bool:
        unit = self.trails.unit(part)
        return unit not in self.kept and unit not in self.unselected


def reverse(
    journal: Journal,
    trails: Trails,
    selected: Selection | None = None,
    leave: Callable[[str], bool] | None = None,
) -> Reversal:
    """`selected` picks the parts to take back, and `leave` the files that must not be written."""
    if not (selected or leave) and (revision := _wind_back(journal, trails)):
        return Reversal(trails, revision)
    frozen = set(filter(leave, (*journal.index.paths(), *trails.files))) if leave else set()
    planner = _Planner(journal, trails, frozen, selected or Selection())
    unselected = {part for part in planner.units if selected and part not in selected.parts}
    blamed = {
        part: files.NO_COPY
        for part in planner.units
        if trails.of[part].newest.run.is_lost and paths.is_document(part.key)
    } | replaced_parts(planner.untouched, trails)
    while True:
        reversal = planner.plan(unselected, blamed)
        errors = added_errors(journal.past, reversal.revision, planner.earlier_states())
        if not errors:
            return reversal
        culprits = planner.own_parts(reversal, blamed, errors) or planner.other_part(reversal, blamed, errors)
        blamed |= {part: soundness.adds_error(each.element, each.message) for part, each in culprits.items()}


class _Planner:
    def __init__(self, journal: Journal, trails: Trails, frozen: set[str], selected: Selection) -> None:
        self._journal, self._trails, self._frozen = journal, trails, frozen
        self._entries = selected.entries
        self.untouched = CourseView(journal.index)
        self._course_before = cache(journal.past.course_before)
        self.units = trails.units()

    def earlier_states(self) -> Iterator[CourseView]:
        """The errors that the changes found may come back."""
        return (self._course_before(layer.began) for layer in reversed(self._trails.layers))

    def plan(self, unselected: set[Part], blamed: dict[Part, Kept], left: Iterable[Part] = ()) -> Reversal:
        """An unselected part goes too if a selected one needs it, and one that is `left` never does."""
        journal, frozen = self._journal, self._frozen
        unselected, blamed, left = set(unselected), dict(blamed), set(left)
        while True:
            staying = unselected | left | blamed.keys()
            wanted = {part: self._trails.of[part] for part in self.units if part not in staying}
            sketch = Sketch(CourseView(journal.index), journal.past)
            attempt = Attempt(
                sketch, self.untouched, self._course_before, self._trails, wanted, unselected, dict(blamed)
            )
            attempt.entries = self._entries
            if frozen and (found := {part for part in wanted if frozen & soundness.files_of(attempt, part)}):
                left |= found
                continue
            _try(journal, attempt, frozen)
            if attempt.needed:
                unselected -= attempt.needed
            elif not attempt.blamed.keys() <= blamed.keys():
                blamed |= attempt.blamed
            else:
                revision = Revision.of(journal.index, sketch.edits, exact_versions(attempt, journal.index))
                return Reversal(self._trails, revision, attempt.kept, unselected | left)

    def _errors_without(self, parts: Iterable[Part], reversal: Reversal, blamed: dict[Part, Kept]) -> Errors:
        plan = self.plan(set(), blamed, (*reversal.unselected, *parts))
        return added_errors(self._journal.past, plan.revision)

    def own_parts(
        self, reversal: Reversal, blamed: dict[Part, Kept], errors: Errors
    ) -> dict[Part, Diagnostic]:
        """The faulty elements' own parts, where leaving those out mends them. One try serves for all."""
        faulty = {each.element.key: each for each in errors.values() if each.element}
        changed = {step.part for step in reversal.revision.steps if not is_wording(step)}
        own = [
            part
            for part in self.units
            if part.key in faulty
            and part in changed
            and part not in blamed
            and part not in reversal.unselected
        ]
        remaining = self._errors_without(own, reversal, blamed) if own else errors
        return {part: faulty[part.key] for part in own if faulty[part.key].identity not in remaining}

    def other_part(
        self, reversal: Reversal, blamed: dict[Part, Kept], errors: Errors
    ) -> dict[Part, Diagnostic]:
        """The part with which the first error appears, found by halving, so that undo need know no rule."""
        error = next(iter(errors.values()))
        going = [part for part in self.units if part not in blamed and part not in reversal.unselected]
        # What is removed goes from the inside out, so that a question is blamed and not its last option.
        born = self._trails.born
        going = [part for part in going if part.key not in born] + [p for p in going[::-1] if p.key in born]

        def appears_with(last: int) -> bool:
            return error.identity in self._errors_without(going[last + 1 :], reversal, blamed)

        return {going[bisect_left(range(len(going) - 1), True, key=appears_with)]: error}


def _wind_back(journal: Journal, trails: Trails) -> Revision | None:
    """With nothing else done since the changes began, the earlier files are the answer."""
    if len(trails.layers) != 1:
        return None
    (layer,) = trails.layers
    run = layer.run
    if (
        layer.settled
        or layer.inverted
        or run.first + run.changes - 1 != journal.batches.head()
        or run.is_lost
    ):
        return None
    others = (version for path, pair in run.files.items() if not paths.is_document(path) for version in pair)
    earlier = {path: old for path, (old, _) in run.files.items()}
    if not all(journal.blobs.has(version.hash) for version in (*others, *earlier.values()) if version):
        return None
    return Revision(journal.index, earlier, run.old, run.moved, run.new)


def _try(journal: Journal, attempt: Attempt, frozen: set[str]) -> None:
    def is_being_mended(path: str) -> bool:
        return (
            Part(path, FILE) in attempt.wanted
            and journal.index.version(path) == attempt.trails.files[path][1]
        )

    unreadable = {path for path in attempt.untouched.unreadable if not is_being_mended(path)}
    soundness.keep_unreadable(attempt, unreadable)
    soundness.keep_shared_facts(attempt)
    order = structure.Order(attempt)
    structure.restore_removed(attempt)
    content.revert_fields(attempt)
    files.revert_files(attempt, journal.blobs)
    structure.revert_renames(attempt)
    structure.revert_places(attempt, order)
    Creations(attempt, order).remove()
    media.keep_what_is_used(attempt)
    structure.check_names(attempt)
    soundness.follow_renames(attempt, frozen | unreadable)
    soundness.check_targets(attempt)
    if not (attempt.blamed or attempt.needed):
        soundness.draw_checked(attempt)
