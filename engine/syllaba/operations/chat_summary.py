"""The statistics of all chats."""

import orjson

from syllaba.chats.summary import summarise
from syllaba.chats.transcript import transcript_paths
from syllaba.journal.batches import batch_number
from syllaba.operations.call import Job
from syllaba.operations.declare import Answer, Arguments, job


class ChatSummary(Arguments):
    pass


@job("syllaba_chat_summary", read_only=True, listed=False)
def chat_summary(work: Job, request: ChatSummary) -> Answer:
    """Sum up the chats: turns, refusals, needs, detours and tokens, and whether to open a new tool."""

    def changes_in(turns: list[str]) -> int:
        sql = "SELECT sum(changes) FROM batches WHERE turn IN (SELECT value FROM json_each(?))"
        numbers = orjson.dumps([batch_number(turn) for turn in turns]).decode()
        return (
            work.under_lock(lambda call: {"changes": call.journal.store.value(sql, numbers)})["changes"] or 0
        )

    return summarise(transcript_paths(work.root), changes_in)
