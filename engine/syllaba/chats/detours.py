"""A refusal's detour: what the agent did next."""

from syllaba.caller import Caller
from syllaba.journal.journal import Journal


def record_detours(journal: Journal, caller: Caller, operation: str, wrote: bool) -> None:
    if caller.chat and (batch := journal.batches.open_turn(caller.chat)):
        sql = "UPDATE refusals SET detour = ? WHERE turn = ? AND detour IS NULL AND (? OR kind != 'edit')"
        journal.store.run(sql, operation, batch.turn, wrote)
