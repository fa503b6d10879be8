from pathlib import Path
from typing import Annotated

import typer

from syllaba.templates import MARK, TEMPLATES
from syllaba_cli.invocation import Answer, JsonOption, from_folder, report
from syllaba_cli.views.terminal import plain, say, styled


def _list_templates(asked: bool) -> None:
    def show(_: Answer) -> None:
        for name, about in TEMPLATES.items():
            say(f"{styled(name.ljust(12), bold=True)}{about}")

    if asked:
        listed = [{"name": name, "description": about} for name, about in TEMPLATES.items()]
        report({"ok": True, "templates": listed}, show)
        raise typer.Exit


def init(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="It is made if need be.")],
    title: Annotated[str | None, typer.Option(help="By default, the folder's name.")] = None,
    language: Annotated[str, typer.Option(help="A tag such as en, fr or pt-BR.")] = "en",
    template: Annotated[str | None, typer.Option(metavar="NAME", help="A starting point.")] = None,
    list_templates: Annotated[
        bool, typer.Option("--list-templates", callback=_list_templates, help="Show the starting points.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Start a course, empty or from a template."""
    from syllaba import Course, settings

    with Course.create(from_folder(folder), title, language, template) as course:
        is_registered = settings.register(course.root)
        next_steps = "In it, run `syllaba import lesson.md` or `syllaba chat`."
        if template:
            next_steps = f"Replace each text that begins with {MARK}, in an editor or through `syllaba chat`."
        report(
            {"ok": True, "path": str(course.root), "registered": is_registered},
            lambda _: say(f"Started a course in {plain(folder)}. {next_steps}"),
        )
    if not is_registered:
        note = f"The course could not be added to {settings.register_file()}: give `syllaba mcp` its folder."
        typer.echo(plain(note), err=True)
