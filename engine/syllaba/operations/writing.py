"""From a handler's edits to a change: the checks that no operation can forget, and then the commit."""

from collections.abc import Callable, Sequence

from syllaba.caller import Caller
from syllaba.course import effects
from syllaba.course.draft import Draft
from syllaba.journal.batches import Kind, Origin
from syllaba.journal.journal import Journal
from syllaba.journal.revision import Revision
from syllaba.journal.settlements import Settlement
from syllaba.operations import vetting
from syllaba.operations.call import Call
from syllaba.operations.declare import Answer


class Writing(Draft):
    """A draft that knows who is editing it."""

    def __init__(self, journal: Journal, caller: Caller) -> None:
        super().__init__(journal.index, caller.section)
        self.caller = caller


def write(
    call: Call,
    edit: Callable[[Writing], Answer | None],
    request: str | None = None,
    *,
    kind: Kind | None = None,
    dry_run: bool = False,
) -> Answer:
    draft = Writing(call.journal, call.caller)
    answer = edit(draft) or {}
    revision = Revision.of(call.journal.index, draft.edits)
    vetting.check_scope(revision, call.caller.section)
    vetting.check_files_used(revision, call.caller.section)
    vetting.check_draft(draft, revision)
    if call.caller.connection:
        call.seen.check(call.connection, revision, call.journal.past)
    caused = effects.caused(revision.course_before, draft, revision.steps)
    answer = commit(call, revision, kind, request, dry_run=dry_run) | answer
    return answer | {"diagnostics": [each.to_json() for each in caused]}


def commit(
    call: Call,
    revision: Revision,
    kind: Kind | None = None,
    request: str | None = None,
    settles: Sequence[Settlement] = (),
    *,
    dry_run: bool = False,
) -> Answer:
    """A revision that changes no file is no change."""
    if revision.files:
        revision.course_before.check_format()
        vetting.check_decisions(revision, call.caller)
    if dry_run or not revision.files:
        return {"change": None, "batch": None}
    origin = Origin(call.caller.author, call.operation.name, call.caller.chat, call.connection, kind, request)
    receipt = call.journal.commit(revision, origin, settles, call.ready)
    call.wrote = True
    call.seen.wrote(call.connection, revision)
    return receipt.to_json()
