"""Works out what a reversal settles of each batch, for the history to record."""

from collections.abc import Iterable
from dataclasses import replace

from syllaba.course.difference import Part, significant
from syllaba.journal.journal import Journal
from syllaba.journal.past import Change, Run
from syllaba.journal.settlements import Settlement, progress
from syllaba.undo.reversal import Reversal

_Parts = dict[int, set[Part]]
_EDITS_PER_PARSE = 1000
"""Going through so many recorded edits takes about as long as parsing one change's files."""


def of_batches(journal: Journal, reversal: Reversal, numbers: set[int]) -> list[Settlement]:
    return _settle(journal, reversal, numbers, _parts(each.run for each in reversal.trails.layers), {})


def of_changes(journal: Journal, reversal: Reversal, changes: list[Change]) -> list[Settlement]:
    """A batch keeps the parts that its other changes made."""
    numbers, taken = {each.batch for each in changes}, {each.id for each in changes}
    others = [each for each in journal.past.changes_of(numbers) if each.id not in taken]
    return _settle(journal, reversal, numbers, _parts_of(journal, changes), _parts_of(journal, others))


def of_restore(journal: Journal, reversal: Reversal, changes: list[Change]) -> list[Settlement]:
    """Only the batches that it takes something from are concerned."""
    if changes and reversal.unselected:
        going = (part for part in reversal.trails.of if reversal.reverts(part))
        numbers = {each.batch for part in going for each in journal.past.edits(part, changes[0].id - 1, -1)}
        changes = [each for each in changes if each.batch in numbers]
    return [each for each in of_changes(journal, reversal, changes) if each.settled]


def of_redo(journal: Journal, reversal: Reversal, numbers: set[int]) -> list[Settlement]:
    """What is done again can be undone again."""
    trimmed = _trimmed(reversal)
    redone = []
    for number, found in progress(journal.store, numbers).items():
        if parts := set(filter(reversal.reverts, found.settled | found.begun)) | (found.begun & trimmed):
            redone.append(Settlement(number, [], sorted(parts)))
    return redone


def _settle(
    journal: Journal, reversal: Reversal, numbers: set[int], own: _Parts, others: _Parts
) -> list[Settlement]:
    settlements = []
    # Where two batches edited one part, it is not known whose edit went.
    trimmed = {part for part in _trimmed(reversal) if sum(part in each for each in own.values()) == 1}
    for number, (settled, left, state, begun) in progress(journal.store, numbers).items():
        if own or state != "undone":
            parts = (left | own.get(number, set())) - settled
            going = set(filter(reversal.reverts, parts)) - others.get(number, set())
            staying = (parts | others.get(number, set())) - going - settled - begun
            both = parts & trimmed
            settlements.append(Settlement(number, sorted(going | both), sorted(staying | both)))
    return settlements


def _trimmed(reversal: Reversal) -> set[Part]:
    """The parts that are kept and yet change."""
    steps = significant(reversal.revision.steps) if reversal.kept else ()
    return {step.part for step in steps if step.part in reversal.kept}


def _parts_of(journal: Journal, changes: list[Change]) -> _Parts:
    is_many = len(changes) * _EDITS_PER_PARSE > journal.batches.head()
    recorded = journal.past.recorded_parts(changes) if is_many else {}
    rest = [each for each in changes if each.batch not in recorded]
    # A run holds on to the files that it has parsed, so each is read through a copy that is soon dropped.
    return recorded | _parts(map(replace, journal.past.runs(rest, {each.batch for each in rest})))


def _parts(runs: Iterable[Run]) -> _Parts:
    """By batch. No run is shared by two."""
    found: _Parts = {}
    for run in runs:
        found.setdefault(min(run.batches), set()).update(step.part for step in significant(run.steps))
    return found
