from typing import Annotated

import typer

from syllaba_cli.invocation import Answer, JsonOption, report, run
from syllaba_cli.views.terminal import local_time, one_line, say, styled

_HOW = {"direct": "direct edit", "undo": "undo", "redo": "redo"}


def blame(
    id: Annotated[str, typer.Argument(metavar="ID", help="An element.")], as_json: JsonOption = False
) -> None:
    """Show who last changed each field, and in answer to which request."""
    report(run("syllaba_blame", {"id": id}), _show)


def _show(answer: Answer) -> None:
    for line in answer["fields"]:
        value = styled(one_line(line["value"] or "", 70), dim=True)
        say(f"{styled(line['element'], bold=True)} {styled(line['field'])}  {value}")
        if line["batch"] is None:
            say("  unchanged since the history began")
        else:
            why = f"“{one_line(line['request'])}”" if line["request"] else _HOW.get(line["kind"], "")
            who = (
                styled(line["batch"], fg="yellow"),
                local_time(line["at"]),
                styled(line["author"], fg="cyan"),
            )
            say("  " + "  ".join((*who, why)).rstrip())
