import typer

from syllaba_cli.invocation import Answer, CourseArgument, JsonOption, report, run
from syllaba_cli.views.diagnostics import show_diagnostics
from syllaba_cli.views.terminal import count, say


def validate(course: CourseArgument = None, as_json: JsonOption = False) -> None:
    """Check the course for errors and unfinished work. Errors make it exit with 1."""
    answer = run("syllaba_validate", {}, course)
    report(answer, _show)
    raise typer.Exit(0 if answer["valid"] else 1)


def _show(answer: Answer) -> None:
    show_diagnostics(answer["diagnostics"])
    say(f"{count(answer['errors'], 'error')}, {count(answer['warnings'], 'warning')}.")
