"""The options of `syllaba mcp`, and the toolbox and access that they describe. It needs no SDK."""

import inspect
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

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
        metavar="FOLDER",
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
    int | None,
    typer.Option(
        "--rate-limit",
        metavar="N",
        min=0,
        help=f"Calls a minute for each tool: {CALLS_A_MINUTE} by default, and 0 for no limit.",
    ),
]


@dataclass(frozen=True, slots=True)
class Serving:
    """What a server offers, as the person gave it."""

    folders: Folders = None
    read_only: ReadOnly = False
    tools: Tools = None
    section: Section = None
    allow_read: AllowRead = None
    rate_limit: RateLimit = None
    confirm: Confirm = None

    @property
    def calls_a_minute(self) -> int:
        return CALLS_A_MINUTE if self.rate_limit is None else self.rate_limit


def taking_serving(command: Callable[..., None]) -> Callable[..., None]:
    """Shows typer the fields of `Serving` in place of the command's parameter `serving`."""
    shared = inspect.signature(Serving).parameters

    @wraps(command)
    def gathering(**given: Any) -> None:
        command(serving=Serving(**{name: given.pop(name) for name in shared}), **given)

    own = inspect.signature(command).parameters
    spread = [each for name in own for each in (shared.values() if name == "serving" else [own[name]])]
    vars(gathering)["__signature__"] = inspect.Signature(spread)
    gathering.__annotations__ = {each.name: each.annotation for each in spread}
    return gathering


def tool_names(options: list[str] | None) -> frozenset[str] | None:
    from syllaba.operations.catalogue import selection

    if options is None:
        return None
    try:
        return selection(name for option in options for name in option.replace(",", " ").split())
    except Rejected as typo:
        raise BadUsage(typo.code, typo.message, typo.hint) from None


def warn(message: str) -> None:
    typer.echo(f"Warning: {plain(message)}", err=True)


@contextmanager
def served(serving: Serving) -> Iterator[tuple["Toolbox", "Access"]]:
    """Whatever would fail every call fails here, where the person sees it."""
    from syllaba import Access, Caller, Scope, Toolbox

    selected, guarded = tool_names(serving.tools), tool_names(serving.confirm) or ()
    section = serving.section
    with _library(serving.folders or [], within_section=section is not None) as library:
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
            write=not serving.read_only,
            tools=selected,
            confirm=guarded,
            rate_limit=serving.calls_a_minute,
            allow_read=serving.allow_read or (),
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
