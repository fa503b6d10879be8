from syllaba_cli.invocation import Answer, CourseArgument, JsonOption, report, run
from syllaba_cli.views.relinking import show_relinked
from syllaba_cli.views.terminal import say


def relink(course: CourseArgument = None, as_json: JsonOption = False) -> None:
    """Finish renames that were made in an editor or on another branch: references follow the new ids."""
    report(run("syllaba_relink", {}, course), _show)


def _show(answer: Answer) -> None:
    show_relinked(answer)
    if not answer["batch"]:
        say("No rename is left to finish.")
