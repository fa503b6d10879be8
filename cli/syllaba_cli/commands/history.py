from pathlib import Path
from typing import Annotated

import typer

from syllaba_cli.invocation import BadUsage, JsonOption, given, report, run
from syllaba_cli.views.history import show_history

_STATISTICS = "Statistics"


def history(
    chats: Annotated[
        bool,
        typer.Option(
            "--chats",
            help="Sum up the chats: refusals, needs, undone turns and rejected calls.",
            rich_help_panel=_STATISTICS,
        ),
    ] = False,
    author: Annotated[
        str | None, typer.Option(help="An author, or agent, human or external for all such.")
    ] = None,
    chat: Annotated[str | None, typer.Option(metavar="ID", help="Only this chat's.")] = None,
    element: Annotated[
        str | None, typer.Option(metavar="ID|PATH", help="Only batches that changed this, or what it holds.")
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="TIME", help="Such as 2027-01-31, 14:30, yesterday or 2h.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="TIME", help="A day alone includes that day.")] = None,
    limit: Annotated[
        int | None, typer.Option("--limit", "-n", min=1, help="How many: 20, or 500 with --json.")
    ] = None,
    offset: Annotated[int | None, typer.Option(min=0, help="Skip this many of the newest.")] = None,
    agent: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this agent's.", rich_help_panel=_STATISTICS)
    ] = None,
    turn: Annotated[
        str | None, typer.Option(metavar="BATCH", help="One turn, in detail.", rich_help_panel=_STATISTICS)
    ] = None,
    library: Annotated[
        bool, typer.Option("--library", help="Sum over your library's courses.", rich_help_panel=_STATISTICS)
    ] = False,
    courses: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FOLDER",
            help="Sum over this course, or folder of courses. Repeatable.",
            rich_help_panel=_STATISTICS,
        ),
    ] = None,
    csv: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the figures as CSV; - prints.", rich_help_panel=_STATISTICS),
    ] = None,
    html: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write a report with charts; - prints.", rich_help_panel=_STATISTICS
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List the batches of changes, newest first, or sum up the chats."""
    filters = given(chat=chat, since=since, until=until)
    of_batches = given(author=author, element=element, limit=limit, offset=offset)
    of_chats = given(agent=agent, turn=turn, library=library or None, courses=courses, csv=csv, html=html)
    if not chats and turn is None:
        for name in of_chats:
            hint = "Add --chats, or list an agent's batches with --author." if agent else "Add --chats."
            raise BadUsage("bad-usage", f"--{name} is for the statistics.", hint)
        arguments = {"limit": 500 if as_json else 20} | filters | of_batches
        return report(run("syllaba_history", arguments), show_history)
    for name in of_batches:
        hint = "Use --agent." if name == "author" else "Leave it out."
        raise BadUsage("bad-usage", f"The statistics do not take --{name}.", hint)
    if turn is not None:
        for name in (filters | of_chats).keys() - {"turn", "csv", "html"}:
            raise BadUsage("bad-usage", f"--turn does not take --{name}.", "Leave one of them out.")
    from syllaba_cli.commands.statistics import statistics

    return statistics(filters | given(agent=agent, turn=turn), library, courses or [], csv, html, as_json)
