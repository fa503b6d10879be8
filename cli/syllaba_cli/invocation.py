"""What every command shares: its course, its caller, and how it answers."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from syllaba.caller import Caller
from syllaba.errors import Rejected
from syllaba_cli.views.terminal import plain

if TYPE_CHECKING:
    from syllaba import Course

Answer = dict[str, Any]
NAME_THE_COURSE = "To name the course, use -C FOLDER."

# Variables that coding agents set for the commands that they run.
_AGENT_MARKERS = {
    "CLAUDECODE": "claude-code",
    "CODEX_SANDBOX": "codex",
    "CODEX_THREAD_ID": "codex",
    "CURSOR_AGENT": "cursor",
    "GEMINI_CLI": "gemini",
    "OPENCODE": "opencode",
    "QWEN_CODE": "qwen",
}


class BadUsage(Rejected):
    """Input that cannot be parsed, or options that contradict each other. The command exits with 2."""


class _Options:
    folder: Path = Path()
    as_json: bool = False


_options = _Options()


def _set_folder(folder: Path | None) -> None:
    if folder is not None:
        _options.folder = folder


def use_json(asked: bool = True) -> bool:
    """Rejections are printed as JSON too."""
    _options.as_json = asked
    return asked


FolderOption = Annotated[
    Path | None,
    typer.Option("-C", metavar="FOLDER", callback=_set_folder, help="Find the course from this folder."),
]
JsonOption = Annotated[bool, typer.Option("--json", callback=use_json, help="Answer in JSON.")]
CourseArgument = Annotated[
    Path | None, typer.Argument(metavar="COURSE", help="The course's folder.", show_default=False)
]


def parse_words(command: Any, context: Any, words: list[str]) -> list[str]:
    """A command's `parse_args`. A word too many that is a folder was probably meant as the course."""
    takes_more, context.allow_extra_args = context.allow_extra_args, True
    left: list[str] = type(command).parse_args(command, context, words)
    if left and not takes_more and not context.resilient_parsing:
        is_folder = any(os.path.isdir(from_folder(Path(each))) for each in left)
        hint = f" {NAME_THE_COURSE}" if is_folder else ""
        context.fail(f"Got unexpected extra argument(s) ({plain(' '.join(left))}).{hint}")
    return left


def from_folder(path: Path | None = None) -> Path:
    """A course's folder as it was given, taken from -C."""
    return _options.folder / (path or "")


def open_course(folder: Path | None = None, *, watch: bool = False) -> "Course":
    from syllaba import Course

    return Course.find(from_folder(folder).absolute(), watch=watch)


def at_terminal() -> bool:
    """Whether a question can be asked."""
    return (
        not _options.as_json
        and not _agent()
        and all(each and each.isatty() for each in (sys.stdin, sys.stdout))
    )


def _agent() -> str | None:
    return next((name for marker, name in _AGENT_MARKERS.items() if os.environ.get(marker)), None)


def _author() -> str:
    if author := os.environ.get("SYLLABA_AUTHOR"):
        return author
    if _agent() or not any(each and each.isatty() for each in (sys.stdin, sys.stdout)):
        return f"agent:{_agent() or 'shell'}"
    return person()


def person() -> str:
    """The author for whoever is logged in."""
    import getpass

    try:
        return f"human:{getpass.getuser()}"
    except (KeyError, OSError):
        return "human:author"


def caller(**limits: Any) -> Caller:
    """The caller that the environment names, with any of `Caller`'s other fields."""
    return Caller(**{"author": _author(), "chat": os.environ.get("SYLLABA_CHAT") or None, **limits})


def given(**arguments: Any) -> Answer:
    """An operation's arguments, without the options that were left out."""
    return {name: value for name, value in arguments.items() if value is not None and value != []}


def run(
    name: str, arguments: Answer, folder: Path | None = None, *, whole: bool = True, **limits: Any
) -> Answer:
    """Run an operation on the course here. One that needs none, or names its own, gets the user's library."""
    from syllaba import Library
    from syllaba.api import course_around
    from syllaba.operations.catalogue import creates_course, use_of_course

    use, who = use_of_course(name), caller(**limits)
    is_here = use == "required" or (not creates_course(name) and (folder or course_around(from_folder())))
    with Library.of_user() as library:
        if not is_here or (folder is None and "course" in arguments):
            return library.run(name, arguments, who, whole=whole)
        with open_course(folder) as course:
            return course.run(name, arguments, who, whole=whole, library=library)


def run_job(name: str, arguments: Answer, **limits: Any) -> Answer:
    """Run an operation that may take long on the course here, and show its progress."""
    from syllaba_cli.views.progress import progress_line

    with open_course() as course, progress_line() as progress:
        return course.run(name, arguments, caller(**limits), progress, whole=True)


def report(answer: Answer, show: Callable[[Answer], None]) -> None:
    """Print an answer: as JSON under --json, and otherwise through its view."""
    if _options.as_json:
        print_json(answer)
    else:
        show(answer)


def print_json(value: object) -> None:
    import orjson

    layout = orjson.OPT_INDENT_2 if sys.stdout.isatty() else 0
    typer.echo(orjson.dumps(value, option=layout))


def show_rejection(rejection: Rejected) -> None:
    if _options.as_json:
        print_json(rejection.answer())
    else:
        from syllaba_cli.views.diagnostics import show_diagnostics

        show_diagnostics(rejection.details.get("diagnostics", []))
        typer.echo(f"{typer.style('Error:', fg='red', bold=True)} {plain(rejection.message)}", err=True)
        typer.echo(plain(rejection.hint), err=True)
