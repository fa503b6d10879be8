import gc
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from syllaba.errors import Rejected
from syllaba_cli.invocation import (
    Answer,
    BadUsage,
    JsonOption,
    given,
    report,
    run_job,
)
from syllaba_cli.views import translations

translate = typer.Typer(help="Translate the course, and keep its languages in step.", no_args_is_help=True)

Language = Annotated[str, typer.Option(metavar="TAG", help="The language to translate into, such as fr.")]
Within = Annotated[
    str | None, typer.Option(metavar="ID", help="Only this section, screen or block, or plan.")
]


def _run(name: str, arguments: Answer, **limits: Any) -> Answer:
    # Every text stays in use until the command ends, so looking for garbage would only take time.
    gc.disable()
    return run_job(name, arguments, **limits)


@translate.command()
def status(
    language: Annotated[str | None, typer.Option(metavar="TAG", help="By default every translation.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Count each language's missing, stale, current and approved texts."""
    report(_run("syllaba_translation_status", given(language=language)), translations.show_status)


@translate.command()
def export(
    language: Language,
    out: Annotated[Path, typer.Option(metavar="FILE", help="XLIFF, unless it ends in .xlsx, .csv or .tsv.")],
    xliff: Annotated[Literal["1.2", "2.0"], typer.Option(help="The version of XLIFF.")] = "1.2",
    within: Within = None,
    todo: Annotated[bool, typer.Option("--todo", help="Only the texts that are missing or stale.")] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the file even if someone has made or changed it.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Write a language's texts to a file for a translator."""
    arguments = given(language=language, out=str(out.absolute()), xliff=xliff, within=within)
    arguments |= {"todo": todo, "overwrite": overwrite}
    answer = _run("syllaba_translate_export", arguments, allow_write=(out.absolute(),))
    report(answer, lambda answer: translations.show_export(answer, out))


@translate.command("import")
def import_file(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="XLIFF, xlsx, CSV or TSV.")],
    language: Annotated[
        str | None, typer.Option(metavar="TAG", help="By default the one that the file names.")
    ] = None,
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="Take the sound texts, and list the others.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Take the translator's wording over a later correction.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the file, and change nothing.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Take in a translator's file, as one batch. A text whose source has changed since comes in as stale."""
    arguments = given(path=str(file.absolute()), language=language, skip_bad=skip_bad, dry_run=dry_run)
    arguments["overwrite"] = overwrite
    try:
        # Naming a file on the command line allows that file.
        answer = _run("syllaba_translate_import", arguments, allow_read=(file.absolute(),))
    except Rejected as rejection:
        if not as_json and len(problems := rejection.details.get("problems", [])) > 3:
            translations.show_problems(problems)
        raise
    report(answer, translations.show_intake)


@translate.command()
def auto(
    language: Language,
    models: Annotated[
        list[str] | None,
        typer.Option("--model", metavar="MODEL", help="By default SYLLABA_MODEL. Repeat it to name spares."),
    ] = None,
    within: Within = None,
    as_json: JsonOption = False,
) -> None:
    """Have a language model translate the missing and stale texts, as one batch."""
    answer = run_job("syllaba_translate_auto", given(language=language, models=models, within=within))
    report(answer, translations.show_intake)
    raise typer.Exit(1 if answer["stopped"] or answer["problems"] else 0)


@translate.command()
def approve(
    language: Annotated[
        str | None, typer.Option(metavar="TAG", help="Needed once there are several translations.")
    ] = None,
    plan: Annotated[bool, typer.Option("--plan", help="Approve the plan, not the wording.")] = False,
    within: Within = None,
    as_json: JsonOption = False,
) -> None:
    """Approve the current translations as they are worded now. Only a person can."""
    if plan and within:
        raise BadUsage("invalid-arguments", "Both --plan and --within are given.", "Give one of them.")
    answer = _run(
        "syllaba_translate_approve", given(language=language, within="plan.json" if plan else within)
    )
    report(answer, translations.show_approval)
