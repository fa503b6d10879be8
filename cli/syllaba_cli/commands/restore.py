from typing import Annotated

import typer

from syllaba_cli.commands.undo import DryRun
from syllaba_cli.invocation import BadUsage, JsonOption, given, report, run
from syllaba_cli.views.undo import show_undo


def restore(
    id: Annotated[str, typer.Argument(metavar="ID", help="An id as it is or was, a path, or `course`.")],
    at: Annotated[str | None, typer.Option(metavar="BATCH", help="As this batch left it.")] = None,
    before: Annotated[str | None, typer.Option(metavar="BATCH", help="As this batch found it.")] = None,
    dry_run: DryRun = False,
    as_json: JsonOption = False,
) -> None:
    """Bring back one element, or the course, as it was. This is a new change, which can be undone."""
    if (at is None) == (before is None):
        raise BadUsage("bad-usage", "Either --at or --before is needed, and not both.", "Name one batch.")
    answer = run("syllaba_restore", given(id=id, at=at, before=before, dry_run=dry_run))
    report(answer, lambda answer: show_undo(answer, "restore", detail=id != "course"))
