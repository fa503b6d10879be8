"""A refusal's detour: the next operation of its turn or, after a refused edit, the next one that writes."""

from contextlib import suppress

from syllaba.caller import Caller
from syllaba.chats.refusals import EDITS
from syllaba.chats.transcript import append_record
from syllaba.journal.batches import batch_id
from syllaba.journal.journal import Journal


def record_detours(journal: Journal, caller: Caller, operation: str, wrote: bool) -> None:
    if not (caller.chat and (batch := journal.batches.open_turn(caller.chat)) and batch.turn):
        return
    sql = "SELECT id, kind, need FROM refusals WHERE turn = ? AND detour IS NULL ORDER BY id"
    taken = [
        (id, need) for id, action, need in journal.store.rows(sql, batch.turn) if wrote or action not in EDITS
    ]
    if not taken:
        return
    # The operation is done, and must not be reported as rejected. The next one takes the detour instead.
    with suppress(OSError), journal.store.transaction():
        for id, need in taken:
            journal.store.run("UPDATE refusals SET detour = ? WHERE id = ?", operation, id)
            append_record(
                journal.root, caller.chat, "detour", batch_id(batch.turn), need=need, operation=operation
            )
