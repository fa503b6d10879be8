import gc
from typing import Annotated

import typer

from syllaba_cli.invocation import Answer, CourseArgument, JsonOption, given, report, run
from syllaba_cli.views.diagnostics import show_diagnostics
from syllaba_cli.views.terminal import count, say


def validate(
    course: CourseArgument = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 on a warning too.")] = False,
    language: Annotated[
        str | None, typer.Option(metavar="TAGS", help="Also check these translations, such as fr or fr,ar.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Check the course for errors and unfinished work. Errors make it exit with 1."""
    # Every element lives until the process ends, so looking for garbage among them only takes time.
    gc.disable()
    answer = run("syllaba_validate", given(strict=strict, language=language), course)
    report(answer, _show)
    raise typer.Exit(0 if answer["valid"] else 1)


def _show(answer: Answer) -> None:
    # Errors come last, where a long list of warnings does not push them off the screen.
    show_diagnostics(sorted(answer["diagnostics"], key=lambda each: each["severity"] == "error"))
    say(f"{count(answer['errors'], 'error')}, {count(answer['warnings'], 'warning')}.")
