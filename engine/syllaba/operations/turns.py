"""Marks, and what a chat's host records about each turn."""

from typing import Annotated

from pydantic import Field

from syllaba.caller import Caller
from syllaba.chats import turns
from syllaba.chats.refusals import Action, describe_refusal
from syllaba.chats.transcript import Outcome
from syllaba.chats.turns import Turn
from syllaba.errors import Rejected
from syllaba.operations.call import Call, Reading
from syllaba.operations.declare import Answer, Arguments, reads, records
from syllaba.operations.history import refusals_in, visible_batch

Count = Annotated[int, Field(ge=0, lt=2**53)]


class Mark(Arguments):
    request: str = Field(description="What the person asked for.")


@records("syllaba_mark", outside_chats=True)
def mark(call: Call, request: Mark) -> Answer:
    """Start a batch for a person's request. Your next changes join it, and can be undone together."""
    _check_is_host(call.caller, call.caller.chat)
    batch = turns.start_turn(call.journal, request.request, call.caller).mark.id
    if call.caller.section is not None:
        call.seen.marks.add((call.connection, call.caller.section, batch))
    return {"batch": batch}


class OfTurn(Arguments):
    batch: str = Field(description="What syllaba_mark answered with.")


class RecordRefusal(OfTurn):
    tool: str = Field(description="The name of the agent's own tool, such as Write.")
    action: Action | None = Field(
        None, description="By default, edit with a path and execute with a command."
    )
    path: str | None = Field(
        None, description="Kept from the course's folder on or, outside, as a base name."
    )
    command: str | None = Field(None, description="Only its program is kept.")


@records("syllaba_record_refusal", listed=False, ignores_files=True)
def record_refusal(call: Call, request: RecordRefusal) -> Answer:
    """Record that a chat's host refused one of the agent's requests. The answer is all that is kept."""
    turn = _turn(Reading(call), request)
    refusal = describe_refusal(call.journal.root, request.tool, request.action, request.path, request.command)
    return turns.add_refusal(call.journal, turn, refusal)


class RecordReply(OfTurn):
    text: str


@records("syllaba_record_reply", listed=False, ignores_files=True)
def record_reply(call: Call, request: RecordReply) -> None:
    """Add the agent's reply to a chat's transcript."""
    turns.add_reply(call.journal, _turn(Reading(call), request), request.text)


class Tokens(Arguments):
    input: Count = Field(description="Cached tokens included.")
    output: Count


class EndTurn(OfTurn):
    outcome: Outcome = "completed"
    reason: str | None = Field(
        None, pattern="^[a-z][a-z0-9-]{0,49}$", description="A code, such as max-tokens."
    )
    tokens: Tokens | None = Field(None, description="Leave it out when they are unknown.")


@records("syllaba_end_turn", listed=False)
def end_turn(call: Call, request: EndTurn) -> Answer:
    """End a turn, so that no more changes join it, and give its summary. Ending it again changes nothing."""
    reading = Reading(call)
    turn = _turn(reading, request)
    if not turn.is_open:
        return turn_summary(reading, request) | {"already_ended": True}
    ending = request.model_dump(exclude={"batch"})
    turns.finish_turn(call.journal, turn, **ending)
    return _summary(reading, _turn(reading, request)) | ending


@reads("syllaba_turn_summary", listed=False, ignores_files=True)
def turn_summary(reading: Reading, request: OfTurn) -> Answer:
    """One turn: its changes, its refusals with their detours, its outcome and its tokens."""
    turn = _turn(reading, request)
    return _summary(reading, turn) | turns.recorded_ending(reading.root, turn)


def _summary(reading: Reading, turn: Turn) -> Answer:
    return {
        "batch": turn.mark.id,
        "batches": [batch.id for batch in turn.batches],
        "chat": turn.mark.chat,
        "author": turn.batches[-1].author,
        "request": turn.mark.request,
        "open": bool(turn.is_open),
        "changes": turn.changes,
        "refusals": refusals_in(reading, turn.mark),
    }


def _turn(reading: Reading, request: OfTurn) -> Turn:
    turn = Turn.of(visible_batch(reading, request.batch), reading.batches)
    _check_is_host(reading.caller, turn.mark.chat)
    return turn


def _check_is_host(caller: Caller, chat: str | None) -> None:
    """An agent that guessed these names could split its own turn, or write its own record."""
    if caller.is_agent and caller.connection and (chat or caller.chat):
        message = "A chat's turns are marked and recorded by its host."
        raise Rejected("not-allowed", message, "Go on with your edits: they join the turn by themselves.")
