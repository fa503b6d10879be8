from typing import Annotated

import typer

from syllaba_cli.invocation import Answer, JsonOption, report, run
from syllaba_cli.views.differences import show_differences
from syllaba_cli.views.history import heading
from syllaba_cli.views.terminal import say


def diff(
    batch: Annotated[str, typer.Argument(metavar="BATCH", help="From `syllaba history`.")],
    as_json: JsonOption = False,
) -> None:
    """Show what a batch changed, by screen and block."""
    report(run("syllaba_diff", {"batch": batch}), _show)


def _show(answer: Answer) -> None:
    say(heading(answer["batch"]))
    show_differences(answer["differences"])
    if not answer["differences"]:
        say("It changed nothing.")
