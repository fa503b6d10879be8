"""Notices a direct edit that takes back recent work, as an editor does when it saves an old buffer."""

import shlex
from typing import Any

from syllaba import limits
from syllaba.caller import EXTERNAL
from syllaba.course import paths
from syllaba.course.difference import EXISTS, FILE, PLACE, Part, State, Step, difference, significant
from syllaba.course.order import steady
from syllaba.errors import Rejected
from syllaba.journal.batches import batch_id
from syllaba.journal.past import Change, Past
from syllaba.journal.revision import Revision
from syllaba.undo import passages
from syllaba.undo.text_merge import take_back

_DEPTH = 30


def wiped_work(past: Past, revision: Revision) -> list[dict[str, Any]]:
    notes = []
    for path, (old, new) in revision.files.items():
        recent = []
        for change in past.edits(Part(path, FILE), limit=_DEPTH) if old and new and new.is_readable else ():
            if change.author == EXTERNAL:
                break
            recent.append(change)
        try:
            steps = max((_taken_back(past, revision, path, change) for change in recent), key=len, default=[])
        except Rejected:  # A damaged store must not keep direct edits out of the journal.
            continue
        changes = {
            found.batch: found for step in steps for found in past.edits(step.part, recent[-1].id - 1, _DEPTH)
        }
        if batches := [batch_id(number) for number in sorted(changes)]:
            notes.append(
                {
                    "file": path,
                    "elements": list(
                        dict.fromkeys(step.element.owner.address for step in steps if step.element)
                    )[:20],
                    "batches": batches,
                    "authors": sorted({change.author for change in changes.values()}),
                    "get_back": shlex.join(["syllaba", "redo", *batches, "--only", path]),
                }
            )
    return notes


def _taken_back(past: Past, revision: Revision, path: str, since: Change) -> list[Step]:
    """What the save reverts of the work since a change, if that is at least half of it."""
    earlier = past.version_before(path, since.id)
    if earlier is None:
        return []
    saved = {step.part: step for step in revision.steps}
    if paths.is_document(path):
        before = State([past.load(path, earlier)], past.names_before(since.id))
        work = significant(difference(before, State([revision.old[path]], revision.course_before.names)))
    else:
        work = [Step(Part(path, FILE), earlier, revision.files[path][0], None, None)]
    reverted = [step for step in work if step.part in saved and _reverts(past, saved[step.part], step)]
    return reverted if len(reverted) * 2 >= len(work) else []


def _reverts(past: Past, save: Step, work: Step) -> bool:
    if save.after == work.before or work.part.aspect == EXISTS:
        return bool(save.after == work.before)
    if work.part.aspect == PLACE:
        there, back = work.before, save.after
        return bool(
            there
            and back
            and there[:2] == back[:2]
            and work.part.key in steady(there.siblings, back.siblings)
        )
    values = [work.before, work.after, save.after]
    if work.part.aspect == FILE:
        if any(past.blobs.file_size(each.hash) > limits.JSON_BYTES for each in values):
            return False
        values = [past.blobs.get(each.hash).decode(errors="replace") for each in values]
    if not all(isinstance(each, str) for each in values):
        return False
    cut = passages.lines if work.part.aspect == FILE else passages.sentences
    return take_back(values[0], values[1], values[2], cut) == (values[2], False)
