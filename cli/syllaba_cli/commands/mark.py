from typing import Annotated, Literal

import typer

from syllaba_cli.invocation import Answer, BadUsage, JsonOption, caller, given, open_course, report, run
from syllaba_cli.views.terminal import say
from syllaba_cli.views.turns import turn_line


def mark(
    request: Annotated[str, typer.Argument(metavar="REQUEST", help="What the agent is asked for.")],
    chat: Annotated[
        str | None, typer.Option(metavar="ID", help="Only changes made under SYLLABA_CHAT=ID join it.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Open a batch for an agent's next changes, so that they can be undone together."""
    with open_course() as course:
        batch = course.mark(request, caller(**given(chat=chat)))
    report(
        {"ok": True, "batch": batch}, lambda _: say(f"Opened {batch}. `syllaba end-turn {batch}` ends it.")
    )


def end_turn(
    batch: Annotated[str, typer.Argument(metavar="BATCH", help="From `syllaba mark`.")],
    outcome: Annotated[
        Literal["completed", "cancelled", "failed"], typer.Option(help="How the turn ended.")
    ] = "completed",
    input_tokens: Annotated[int | None, typer.Option(min=0, help="Cached tokens included.")] = None,
    output_tokens: Annotated[int | None, typer.Option(min=0, help="Leave both out when unknown.")] = None,
    as_json: JsonOption = False,
) -> None:
    """End a marked turn, so that no more changes join it."""
    tokens = given(input=input_tokens, output=output_tokens)
    if len(tokens) == 1:
        hint = "Give both --input-tokens and --output-tokens, or neither."
        raise BadUsage("bad-usage", "Only one count of tokens is given.", hint)
    report(run("syllaba_end_turn", {"batch": batch, "outcome": outcome, "tokens": tokens or None}), _show_end)


def _show_end(turn: Answer) -> None:
    say(f"{turn['batch']} had ended already." if turn.get("already_ended") else turn_line(turn))
