from typing import Annotated

import typer

from syllaba_cli.invocation import BadUsage, JsonOption, given, report, run
from syllaba_cli.views.history import show_history


def history(
    chats: Annotated[
        bool, typer.Option("--chats", help="Sum up the chats: turns, refusals, needs, detours and tokens.")
    ] = False,
    author: Annotated[
        str | None, typer.Option(help="An author, or agent, human or external for all such.")
    ] = None,
    chat: Annotated[str | None, typer.Option(metavar="ID", help="Only this chat's batches.")] = None,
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
    as_json: JsonOption = False,
) -> None:
    """List the batches of changes, newest first."""
    filters = given(
        author=author, chat=chat, element=element, since=since, until=until, limit=limit, offset=offset
    )
    if not chats:
        return report(run("syllaba_history", {"limit": 500 if as_json else 20} | filters), show_history)
    if filters:
        raise BadUsage(
            "bad-usage", f"--chats does not take --{next(iter(filters))}.", "Leave one of them out."
        )
    from syllaba_cli.views.chats import show_chats

    return report(run("syllaba_chat_summary", {}), show_chats)
