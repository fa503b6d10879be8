from typing import Annotated

import typer

from syllaba_cli.invocation import Answer, JsonOption, given, report, run
from syllaba_cli.views import plans
from syllaba_cli.views.terminal import plain, say

plan = typer.Typer(help="Show, compare, version and approve the course's plan.", no_args_is_help=True)
Note = Annotated[str | None, typer.Option(help="A remark to keep with it.")]


@plan.command()
def show(as_json: JsonOption = False) -> None:
    """Show the plan, with its versions and approvals."""
    report(run("syllaba_plan", {}), plans.show_plan)


@plan.command()
def diff(
    against: Annotated[
        str, typer.Argument(metavar="AGAINST", help="course, approved, latest or a version's number.")
    ] = "course",
    as_json: JsonOption = False,
) -> None:
    """Compare the plan with the course, or with one of its versions."""
    report(run("syllaba_plan", {"against": against}), plans.show_comparison)


@plan.command()
def version(note: Note = None, as_json: JsonOption = False) -> None:
    """Keep the plan as it is now, as a numbered version. Only a person can."""

    def tell(answer: Answer) -> None:
        number = answer["version"]
        say(
            f"Made version {number}."
            if answer["change"]
            else f"The plan has not changed since version {number}."
        )

    report(run("syllaba_plan_version", given(note=note)), tell)


@plan.command()
def approve(
    by: Annotated[str, typer.Option(metavar="NAME", help="Who approved it.")],
    number: Annotated[
        int | None, typer.Option("--version", metavar="N", help="By default, the plan as it is now.")
    ] = None,
    note: Note = None,
    as_json: JsonOption = False,
) -> None:
    """Record a client's approval of the plan. Only a person can."""

    def tell(answer: Answer) -> None:
        lead = "Recorded" if answer["change"] else "It is recorded already"
        say(f"{lead} that {plain(answer['by'])} approved version {answer['version']}.")
        if answer["status"] != "approved":
            say("The plan has changed since. `syllaba plan diff approved` shows how.")

    report(run("syllaba_plan_approve", given(by=by, version=number, note=note)), tell)
