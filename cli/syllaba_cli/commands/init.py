from pathlib import Path
from typing import Annotated

import typer

from syllaba_cli.invocation import JsonOption, from_folder, report
from syllaba_cli.views.terminal import plain, say


def init(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="It is made if need be.")],
    title: Annotated[str | None, typer.Option(help="By default, the folder's name.")] = None,
    language: Annotated[str, typer.Option(help="A tag such as en, fr or pt-BR.")] = "en",
    as_json: JsonOption = False,
) -> None:
    """Start an empty course."""
    from syllaba import Course, settings

    with Course.create(from_folder(folder), title, language) as course:
        is_registered = settings.register(course.root)
        next_steps = "In it, run `syllaba import lesson.md` or `syllaba chat`."
        report(
            {"ok": True, "path": str(course.root), "registered": is_registered},
            lambda _: say(f"Started a course in {plain(folder)}. {next_steps}"),
        )
    if not is_registered:
        note = f"The course could not be added to {settings.register_file()}: give `syllaba mcp` its folder."
        typer.echo(plain(note), err=True)
