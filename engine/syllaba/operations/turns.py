"""Marks, and the records of a chat's turns."""

from pydantic import Field

from syllaba.operations.call import Call
from syllaba.operations.declare import Answer, Arguments, records


class Mark(Arguments):
    request: str = Field(description="What the person asked for.")


@records("syllaba_mark", outside_chats=True)
def mark(call: Call, request: Mark) -> Answer:
    """Start a batch for a person's request. Your next changes join it, and can be undone together."""
    return {"batch": call.journal.batches.mark(request.request, call.caller).id}
