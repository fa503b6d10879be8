"""Carries out an undo for a caller: who may, what is recorded, and what the answer says."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from syllaba.caller import ACT_AS_PERSON, Caller
from syllaba.course import paths
from syllaba.course.difference import EXISTS, FILE, Part, Step
from syllaba.course.document import Element
from syllaba.course.references import references
from syllaba.course.view import CourseView
from syllaba.errors import Rejected
from syllaba.journal import settlements
from syllaba.journal.batches import Batch, Kind, batch_id
from syllaba.journal.past import Change
from syllaba.journal.settlements import Settlement
from syllaba.operations import vetting
from syllaba.operations.call import Call, Reading
from syllaba.operations.declare import Answer
from syllaba.operations.differences import describe_steps, locate
from syllaba.operations.history import describe, standing
from syllaba.operations.writing import commit
from syllaba.undo import settling
from syllaba.undo.attempt import Kept
from syllaba.undo.reversal import Reversal, reverse
from syllaba.undo.selection import parts_within
from syllaba.undo.trails import Layer, Trails

# In place of the reasons that name an element or a file, which may lie outside the caller's section.
_NAMING_NOTHING = {
    "referred-to": "something refers to it",
    "unreadable-file": "a file that may hold it or refer to it cannot be read; undo again once it is fixed",
    "adds-error": "together with later edits, taking it back would add an error",
    "holds-kept": "it holds or belongs with something that stays",
    "target-removed": "it would refer to something that was removed later",
}


def own_batches(caller: Caller) -> tuple[str, tuple[object, ...]]:
    """The condition for batches that a caller's undo may pick unasked."""
    return (
        ("author = ? AND chat IS ?", (caller.author, caller.chat))
        if caller.is_agent or caller.section
        else ("1", ())
    )


def shown_steps(reversal: Reversal) -> list[Step]:
    """The steps, and the files whose only change is in their layout or readability."""
    revision = reversal.revision
    relaid = (
        path for path in revision.files if paths.is_document(path) and Part(path, FILE) in reversal.trails.of
    )
    return [
        *revision.steps,
        *(Step(Part(path, FILE), *revision.files[path], None, None) for path in relaid),
    ]


@dataclass
class Undoing:
    call: Call
    only: list[str]
    leave: list[str]
    dry_run: bool
    last_look: Callable[[Reversal, Answer], None] | None = None
    """Is given the plan before anything is written, and may reject it."""
    _plans: dict[tuple[int, ...], Reversal] = field(default_factory=dict)

    @cached_property
    def _reading(self) -> Reading:
        return Reading(self.call)

    def has_work(self, batch: Batch) -> bool:
        if (sight := self._reading.sight) and not sight.of(batch).kept_inside:
            return sight.of(batch).is_visible
        try:
            reversal = self._plan([batch])
        except Rejected as rejection:
            if rejection.code != "not-in-batch":
                raise
            return False
        return bool(reversal.revision.files or (batch.state is None and reversal.trails.units()))

    def batches(self, batches: list[Batch]) -> Answer:
        batches = self._permitted(batches)
        reversal = self._plan(batches)
        settles = settling.of_batches(self.call.journal, reversal, {each.number for each in batches})
        kind: Kind = "redo" if all(each.kind == "undo" for each in batches) else "undo"
        return self.carry_out(reversal, kind, batches, settles)

    def since(self, condition: str, values: tuple[object, ...], through: int | None) -> Answer:
        journal = self.call.journal
        through = journal.batches.head() if through is None else min(through, journal.batches.head())
        changes = journal.past.changes(f"{condition} AND id <= ?", *values, through)
        numbers = {change.batch for change in changes}
        batches = self._permitted([journal.batches.get(number) for number in numbers])
        reversal = self.reverse([Layer(run) for run in reversed(journal.past.runs(changes))])
        settles = settling.of_changes(journal, reversal, changes)
        return self.carry_out(reversal, "undo", batches, settles) | {"through": through}

    def redo(self, batches: list[Batch]) -> Answer:
        return self.batches(batches) if all(each.kind == "undo" for each in batches) else self.again(batches)

    def again(self, batches: list[Batch]) -> Answer:
        """Do the batches' work again, over whatever has taken it back."""
        journal, batches = self.call.journal, self._permitted(batches)
        numbers = {each.number for each in batches}
        if not self.only and (undos := settlements.own_undos(journal.store, numbers)):
            return self.batches([journal.batches.get(number) for number in undos])
        runs = journal.past.runs(journal.past.changes_of(numbers))
        reversal = self.reverse([Layer(run, inverted=True) for run in runs])
        request = f"redo {' '.join(each.id for each in batches)}"
        return self.carry_out(
            reversal, "edit", batches, settling.of_redo(journal, reversal, numbers), request
        )

    def _permitted(self, batches: list[Batch]) -> list[Batch]:
        caller = self.call.caller
        for batch in batches if caller.is_agent or caller.section else ():
            if batch.author != caller.author or (caller.chat and batch.chat not in (None, caller.chat)):
                message = (
                    f"{batch.id} is not the work of {caller.author} here, and an agent may undo only its own."
                )
                raise Rejected("not-your-work", message, f"Ask the author to undo it. {ACT_AS_PERSON}")
            if (sight := self._reading.sight) and not sight.of(batch).kept_inside:
                message = f"{batch.id} reaches outside the section {caller.section!r}."
                raise Rejected("out-of-scope", message, "Ask the author to undo it.")
        return sorted(set(batches), key=lambda each: each.number, reverse=True)

    def _plan(self, batches: list[Batch]) -> Reversal:
        journal, numbers = self.call.journal, tuple(each.number for each in batches)
        if numbers not in self._plans:
            progress = settlements.progress(journal.store, set(numbers))
            changes = journal.past.changes_of(
                number for number in numbers if progress[number].state != "undone"
            )
            runs = journal.past.runs(changes, numbers)
            self._plans[numbers] = self.reverse(
                [Layer(run, progress[min(run.batches)].settled) for run in reversed(runs)]
            )
        return self._plans[numbers]

    def reverse(self, layers: list[Layer]) -> Reversal:
        journal, trails = self.call.journal, Trails.along(layers)
        course = CourseView(journal.index)
        selected = parts_within(course, trails, self.only) if self.only and trails.of else None
        folders = [paths.inside(each) for each in self.leave]
        for folder in folders:
            inside = (path for path in journal.index.paths() if paths.is_under(path, folder))
            was_changed = any(paths.is_under(path, folder) for path in trails.files)
            if not (was_changed or any(map(self._reading.course.shows_file, inside))):
                raise Rejected(
                    "unknown-path",
                    f"The course has no file {folder!r} to leave.",
                    "Give its path from the course's folder.",
                )
        leave = (lambda path: any(paths.is_under(path, folder) for folder in folders)) if folders else None
        return reverse(journal, trails, selected, leave)

    def carry_out(
        self,
        reversal: Reversal,
        kind: Kind,
        batches: list[Batch],
        settles: Sequence[Settlement] = (),
        request: str | None = None,
    ) -> Answer:
        journal, revision = self.call.journal, reversal.revision
        vetting.check_scope(revision, self.call.caller.section)
        answer: Answer = {
            "undid": [each.id for each in batches],
            "reverted": list(describe_steps(shown_steps(reversal), journal.blobs, revision.contents)),
            "kept": list(self._kept(reversal)),
            "files": sorted(revision.files),
        }
        if self.last_look:
            self.last_look(reversal, answer)
        if not (self.dry_run or revision.files):
            with journal.store.transaction():
                settlements.record(journal.store, settles, None)
        described = [describe(self._reading, each) for each in batches[:10]]
        answer |= {"dry_run": True} if self.dry_run else commit(self.call, revision, kind, request, settles)
        return answer | {"batches": [each | standing(journal.batches.get(each["id"])) for each in described]}

    def _kept(self, reversal: Reversal) -> Iterator[Answer]:
        course = CourseView(self.call.journal.index, self.call.caller.section)
        for part, kept in reversal.kept.items():
            trail = reversal.trails.of[part]
            present = course.by_key(part.key)
            if kept.listed and not (present and not course.shows(present)):
                later = self._later_change(reversal, part, kept)
                reason = _NAMING_NOTHING.get(kept.code, kept.reason) if course.scope else kept.reason
                yield locate(part, present or trail.steps[0].element) | {
                    "code": kept.code,
                    "reason": reason,
                    "author": later and later.author,
                    "batch": later and batch_id(later.batch),
                }

    def _surroundings(self, key: str, otherwise: Element | None) -> list[Part]:
        """What an element refers to, and its file: an error may stem from a change to either."""
        course = self._reading.course
        if (element := course.by_key(key) or otherwise) is None:
            return []
        named = course.names([each.name for each in references(element) if each.kind == "id"])
        return [*(Part(holder[0], "") for holder in named if holder), Part(element.path, FILE)]

    def _later_change(self, reversal: Reversal, part: Part, kept: Kept) -> Change | None:
        past, run = self.call.journal.past, reversal.trails.of[part].oldest.run
        own = {number for layer in reversal.trails.layers for number in layer.run.batches}
        causes = [kept.because or part]
        # What stays for the sake of something else that stays has the same author.
        while (
            (inner := reversal.kept.get(causes[-1]) or reversal.kept.get(Part(causes[-1].key, EXISTS)))
            and inner.because
            and inner.because not in causes
        ):
            causes.append(inner.because)
        if kept.code == "adds-error":
            causes += self._surroundings(causes[-1].key, reversal.trails.of[part].steps[0].element)
        for cause in (*causes, part):
            for change in (*past.edits(cause, run.first, 100), past.last_edit(cause.key, run.first)):
                if change and change.batch not in own:
                    return change
        return None
