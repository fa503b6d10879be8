import os
import signal
from pathlib import Path
from typing import Annotated

import typer

from syllaba_cli.invocation import caller, open_course


def mcp(
    root: Annotated[
        Path | None, typer.Argument(metavar="[FOLDER]", help="The course's folder.", show_default=False)
    ] = None,
    read_only: Annotated[bool, typer.Option("--read-only", help="Offer only the tools that read.")] = False,
    tools: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Offer only these tools. Repeatable.")
    ] = None,
    section: Annotated[
        str | None, typer.Option(metavar="ID", help="Show and change only this section.")
    ] = None,
    allow_read: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FOLDER", exists=True, file_okay=False, help="Let imports read this folder. Repeatable."
        ),
    ] = None,
) -> None:
    """Serve the course's tools to an agent, over MCP on standard input and output."""
    author = os.environ.get("SYLLABA_AUTHOR")
    agent = caller(
        author=author or "agent:mcp",
        read_only=read_only,
        tools=None if tools is None else _selection(tools),
        section=section,
        allow_read=tuple(each.absolute() for each in allow_read or ()),
    )
    with open_course(root, watch=True) as course:
        if section is not None:
            # A section that does not exist would otherwise fail every call, out of the person's sight.
            course.run("syllaba_overview", {}, caller(author=agent.author, section=section))

        import anyio

        from syllaba_cli.mcp import create_server, serve_on_stdio

        # On a terminal the SDK reads in a thread, which would outlast a KeyboardInterrupt until the next
        # line. A change is whole or absent however the process ends.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        anyio.run(serve_on_stdio, create_server(course, agent, named_by_client=not author))


def _selection(options: list[str]) -> frozenset[str]:
    from syllaba import definitions
    from syllaba.operations.catalogue import unknown_tool

    names = [name for option in options for name in option.replace(",", " ").split()]
    known = [definition.name for definition in definitions()]
    for name in names:
        if name not in known:
            raise unknown_tool(name, known)
    return frozenset(names)
