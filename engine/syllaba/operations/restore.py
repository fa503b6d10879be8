"""Brings back an earlier state, as a new change."""

from pydantic import Field

from syllaba.course import ids, paths
from syllaba.course.difference import EXISTS, Part
from syllaba.course.view import CourseView
from syllaba.errors import Rejected
from syllaba.journal.batches import batch_id
from syllaba.operations.call import Call
from syllaba.operations.declare import Answer, Arguments, records
from syllaba.operations.undoing import Undoing
from syllaba.undo import settling
from syllaba.undo.trails import Layer


class Restore(Arguments):
    id: str = Field(description='An id as it is or was, a path, or "course" for everything.')
    at: str | None = Field(None, description="As this batch left it.")
    before: str | None = Field(None, description="As this batch found it.")
    dry_run: bool = False


@records("syllaba_restore", listed=False, destructive=True, person_only=True)
def restore(call: Call, request: Restore) -> Answer:
    """Make an element, a file or the whole course as it was at a batch, whatever was done to it since."""
    if (request.at is None) == (request.before is None):
        raise Rejected("invalid-arguments", "Either at or before is needed, and not both.", "Name one batch.")
    past, batch = call.journal.past, call.journal.batches.get(request.at or request.before or "")
    own = past.changes_of([batch.number])
    last = batch.after_change if not own else own[-1].id if request.at else own[0].id - 1
    later = past.changes("id > ?", last)
    when = f"{'at' if request.at else 'before'} {batch.id}"
    undoing = Undoing(call, [] if request.id == ids.COURSE else [request.id], [], request.dry_run)
    course = CourseView(call.journal.index)
    try:
        reversal = undoing.reverse([Layer(run) for run in past.runs(later)])
    except Rejected as rejection:
        if rejection.code != "not-in-batch":
            raise
        reversal, later = undoing.reverse([]), []
    if request.id != ids.COURSE:
        keys = [each.key for each in course.find(request.id)] + past.former_keys(request.id)
        trails = reversal.trails
        existed = (
            trails.of[part].before if (part := Part(key, EXISTS)) in trails.of else course.by_key(key)
            for key in keys
        )
        if keys and not any(existed):
            change = past.edits(Part(keys[0], EXISTS))
            hint = f"It was last added or removed in {batch_id(change[0].batch)}. " if change else ""
            hint += "`syllaba history --element ID` lists its batches; --before gives it as one found it."
            raise Rejected("not-there", f"{request.id!r} did not exist {when}.", hint)
        files = (path for path in course.source.paths() if paths.is_under(path, paths.inside(request.id)))
        if not (keys or trails.of or any(files)):
            course.get(request.id)
    settles = settling.of_restore(call.journal, reversal, later) if reversal.revision.files else []
    return undoing.carry_out(reversal, "edit", [], settles, f"restore {request.id} {when}")
