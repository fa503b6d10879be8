"""What batches changed and what undoing them would, for a page that shows it a few screens at a time."""

import hashlib
from dataclasses import replace

import orjson
from pydantic import Field

from syllaba.course.difference import EXISTS, PLACE, Part, Step
from syllaba.errors import Rejected
from syllaba.journal.past import Run
from syllaba.journal.settlements import progress
from syllaba.operations import catalogue
from syllaba.operations.call import Call, Reading
from syllaba.operations.declare import Answer, Arguments, Paged, reads, records
from syllaba.operations.telling import Telling, by_file, in_reading_order, label, told_under
from syllaba.operations.undoing import Undoing, shown_steps
from syllaba.undo.reversal import Reversal


class Changes(Paged):
    batches: list[str] = []
    change: int | None = Field(None, ge=0, lt=2**63, description="One change, in place of batches.")
    limit: int = Field(10, ge=1, le=1000, description="How many files.")


@reads("syllaba_changes", listed=False, whole_course=True)
def changes(reading: Reading, request: Changes) -> Answer:
    """Tell what these batches changed, by screen and block, under their titles and word by word."""
    past = reading.past
    numbers = [reading.batches.get(id).number for id in request.batches]
    runs = past.runs(past.changes_of(numbers) if numbers else past.changes("id = ?", request.change))
    files = in_reading_order(reading.course, {told_under(path) for run in runs for path in run.files})
    page = files[request.offset : request.offset + request.limit]
    steps = by_file(step for run in runs for step in _steps_in(reading, run, set(page)))
    undone = {part for each in progress(reading, set(numbers)).values() for part in each.settled}
    telling = Telling(reading.course, past.blobs, undone=undone)
    places = (telling.place(path, steps[path]) for path in page if path in steps)
    more = {"next_offset": end} if (end := request.offset + len(page)) < len(files) else {}
    return {"places": [place for place in places if place["changes"]], "files": len(files)} | more


def _steps_in(reading: Reading, run: Run, page: set[str]) -> list[Step]:
    """Only the page's files are parsed, unless an element has moved between them and the others."""
    part = replace(run, files={path: each for path, each in run.files.items() if told_under(path) in page})
    if len(part.files) == len(run.files):
        return run.steps
    if not part.files:
        return []

    def came_or_went(keys: list[str]) -> set[str]:
        sql = """SELECT edits.key FROM json_each(?) AS k CROSS JOIN edits
            ON edits.key = k.value AND aspect = ? AND change BETWEEN ? AND ?"""
        rows = reading.rows(sql, orjson.dumps(keys).decode(), EXISTS, run.first, run.last)
        return {key for (key,) in rows}

    seeming = [step.part.key for step in part.steps if step.part.aspect == EXISTS]
    if came_or_went(seeming) != set(seeming):
        return run.steps
    # The outline has a place for each screen that came or went on another page.
    placed = [step for step in part.steps if step.part.aspect == PLACE and not (step.before and step.after)]
    elsewhere = came_or_went([step.part.key for step in placed if not step.element])
    return [step for step in part.steps if step.element or step.part.key not in elsewhere]


class AsShown(Arguments):
    batches: list[str] = Field(min_length=1)
    redo: bool = False
    only: list[str] = Field([], description="Limit it to these ids or paths.")
    plan: str | None = Field(None, description="From an earlier answer. Without it, nothing is written.")
    limit: int = Field(10, ge=1, le=10**9, description="How many files, and kept parts, to tell of.")


@records("syllaba_undo_as_shown", listed=False, whole_course=True)
def undo_as_shown(call: Call, request: AsShown) -> Answer:
    """Give the plan of an undo or redo. Given that plan back, carry it out if it is still the same."""
    if call.caller.is_agent:
        # By this name an agent would get round a confirmation of syllaba_undo.
        raise Rejected("not-allowed", "This is for a person's page.", "Use syllaba_undo or syllaba_redo.")
    told: Answer = {}

    def review(reversal: Reversal, answer: Answer) -> None:
        plan = hashlib.sha256(orjson.dumps([answer["reverted"], answer["kept"]])).hexdigest()
        if request.plan not in (None, plan):
            message = "The course has changed since this was shown, and the result would be different."
            raise Rejected("plan-changed", message, "Nothing was changed. Look at the new plan first.")
        course, steps = Reading(call).course, by_file(shown_steps(reversal))
        telling = Telling(course, call.journal.blobs, reversal.revision.contents)
        page = in_reading_order(course, steps)[: request.limit]
        # What is kept must not be named by words that are about to go.
        afterwards = {step.new.key: step.new for step in reversal.revision.steps if step.new}
        kept = []
        for each in answer["kept"][: request.limit * 5]:
            element = next(iter(course.find(each["element"])), None) if each["element"] else None
            subject = element and label(course, afterwards.get(element.key, element).owner)
            why = element and reversal.kept.get(Part(element.key, each["field"]))
            kept.append(each | {"subject": subject, "words": why.words[:1000] if why else ""})
        told.update(plan=plan, places=[telling.place(path, steps[path]) for path in page], files=len(steps))
        told.update(kept=kept, kept_in_all=len(answer["kept"]))

    # The history knows an undo and a redo by these names.
    operation = catalogue.permitted("syllaba_redo" if request.redo else "syllaba_undo", call.caller)
    undoing = Undoing(replace(call, operation=operation), request.only, [], request.plan is None, review)
    batches = [call.journal.batches.get(id) for id in request.batches]
    answer = undoing.redo(batches) if request.redo else undoing.batches(batches)
    return told | {"batch": answer.get("batch")}
