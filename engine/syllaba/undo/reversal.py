"""Works out an undo. It tries every part, leaves out those that turn out to do harm, and tries again."""

from collections.abc import Callable
from dataclasses import dataclass, field

from syllaba.course import paths
from syllaba.course.difference import FILE, Part
from syllaba.course.view import CourseView
from syllaba.journal.journal import Journal
from syllaba.journal.revision import Revision
from syllaba.undo import content, soundness, structure
from syllaba.undo.attempt import Attempt, Kept
from syllaba.undo.creations import Creations
from syllaba.undo.exact import exact_versions
from syllaba.undo.sketch import Sketch
from syllaba.undo.trails import Trails


@dataclass
class Reversal:
    trails: Trails
    revision: Revision
    kept: dict[Part, Kept] = field(default_factory=dict)
    unselected: set[Part] = field(default_factory=set)


def reverse(
    journal: Journal,
    trails: Trails,
    selected: Callable[[Part], bool] | None = None,
    leave: Callable[[str], bool] | None = None,
) -> Reversal:
    """`selected` picks the parts to take back, and `leave` the files that must not be written."""
    if not (selected or leave) and (revision := _wind_back(journal, trails)):
        return Reversal(trails, revision)
    untouched = CourseView(journal.index)
    frozen = set(filter(leave, (*journal.index.paths(), *trails.files))) if leave else set()
    units = trails.units()
    unselected = {part for part in units if selected and not selected(part)}
    blamed = {
        part: content.NO_COPY
        for part in units
        if trails.of[part].newest.run.is_lost and paths.is_document(part.key)
    }
    left: set[Part] = set()
    while True:
        wanted = {
            part: trails.of[part]
            for part in units
            if not (part in unselected or part in blamed or part in left)
        }
        attempt = Attempt(
            Sketch(CourseView(journal.index), journal.past),
            untouched,
            trails,
            wanted,
            unselected,
            dict(blamed),
        )
        if frozen and (
            found := {part for part in wanted if not frozen.isdisjoint(soundness.files_of(attempt, part))}
        ):
            left |= found
            continue
        _try(journal, attempt, frozen)
        if not attempt.needed and attempt.blamed.keys() <= blamed.keys():
            revision = Revision.of(
                journal.index, attempt.sketch.edits, exact_versions(attempt, journal.index)
            )
            return Reversal(trails, revision, attempt.kept, unselected | left)
        unselected -= attempt.needed
        if not attempt.needed:
            blamed |= attempt.blamed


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
    content.revert_files(attempt, journal.blobs)
    structure.revert_renames(attempt)
    structure.revert_places(attempt, order)
    Creations(attempt, order).remove()
    structure.check_names(attempt)
    soundness.follow_renames(attempt, frozen | unreadable)
    soundness.check_targets(attempt)
    if not (attempt.blamed or attempt.needed):
        soundness.draw_checked(attempt)
