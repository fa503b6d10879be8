"""The options of `syllaba mcp`, and the toolbox and access that they describe. It needs no SDK."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from syllaba.errors import Rejected
from syllaba.limits import CALLS_A_MINUTE
from syllaba_cli.invocation import BadUsage, from_folder
from syllaba_cli.views.terminal import plain

if TYPE_CHECKING:
    from syllaba import Access, Library, Toolbox

Folders = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[FOLDER]...",
        help="Courses, or folders of courses. By default, your library.",
        show_default=False,
    ),
]
ReadOnly = Annotated[bool, typer.Option("--read-only", help="Only the tools that read.")]
Tools = Annotated[
    list[str] | None, typer.Option("--tools", metavar="A,B", help="Only these tools. Repeatable.")
]
Section = Annotated[
    str | None, typer.Option("--section", metavar="ID", help="Show and change only this section.")
]
AllowRead = Annotated[
    list[Path] | None,
    typer.Option(
        "--allow-read",
        metavar="FOLDER",
        exists=True,
        file_okay=False,
        help="Let imports read this folder. Repeatable.",
    ),
]
Confirm = Annotated[
    list[str] | None,
    typer.Option("--confirm", metavar="A,B", help="Ask a person before each call to these. Repeatable."),
]
RateLimit = Annotated[
    int,
    typer.Option("--rate-limit", metavar="N", min=0, help="Calls a minute for each tool; 0 for no limit."),
]


def tool_names(options: list[str] | None) -> frozenset[str] | None:
    from syllaba.operations.catalogue import selection

    if options is None:
        return None
    return selection(name for option in options for name in option.replace(",", " ").split())


def warn(message: str) -> None:
    typer.echo(f"Warning: {plain(message)}", err=True)


@contextmanager
def served(
    folders: list[Path] | None = None,
    *,
    read_only: bool = False,
    tools: list[str] | None = None,
    section: str | None = None,
    allow_read: list[Path] | None = None,
    confirm: list[str] | None = None,
    rate_limit: int = CALLS_A_MINUTE,
) -> Iterator[tuple["Toolbox", "Access"]]:
    """Whatever would fail every call fails here, where the person sees it."""
    from syllaba import Access, Caller, Scope, Toolbox

    selected, guarded = tool_names(tools), tool_names(confirm) or ()
    with _library(folders or [], within_section=section is not None) as library:
        courses = list(library.courses().values())
        if section is not None and len(courses) != 1:
            message = f"--section needs one course, and there are {len(courses)}."
            raise BadUsage("bad-usage", message, f"Name it: syllaba mcp FOLDER --section {section}.")
        author = os.environ.get("SYLLABA_AUTHOR") or "agent:mcp"
        # A course that turns up later must not come within a section's scope by using the same id.
        scope = Scope() if section is None else Scope(courses=courses, section=section)
        # Claude Code's hooks mark its turns under the same name.
        connection = os.environ.get("CLAUDE_CODE_SESSION_ID") or None
        access = Access(author, scope, chat=os.environ.get("SYLLABA_CHAT") or None, connection=connection)
        if section is not None:
            library.open(courses[0]).look("syllaba_overview", Caller(author, section=section))
        elif len(courses) == 1:
            library.open(courses[0])
        toolbox = Toolbox(
            library,
            write=not read_only,
            tools=selected,
            confirm=guarded,
            rate_limit=rate_limit,
            allow_read=allow_read or (),
        )
        yield toolbox, access


def _library(folders: list[Path], *, within_section: bool) -> "Library":
    from syllaba import Library, settings
    from syllaba.api import course_around

    here = course_around(from_folder())
    if not folders and (from_folder() != Path() or (within_section and here)):
        folders = [Path()]
    if folders:
        places = [course_around(place) or place for place in map(from_folder, folders)]
        library = Library(*places, home=settings.library_folder, watch=True)
    else:
        library = Library.of_user(*filter(None, [here]), watch=True)
    problems = library.problems()
    if folders and len(problems) == len(library.places()):
        hint = "Name a course or a folder of courses, or none to serve your library."
        raise Rejected("no-course", " ".join(problems.values()), hint)
    for place, problem in problems.items():
        is_registered = not folders and place != library.home
        warn(problem + f" If it is gone for good, take it out of {settings.register_file()}." * is_registered)
    if not library.courses():
        warn("There is no course yet. An agent can start one, and so can `syllaba init FOLDER`.")
    return library
