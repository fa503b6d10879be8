from pathlib import Path
from typing import Annotated

import typer

from syllaba_cli.invocation import Answer, JsonOption, report, run
from syllaba_cli.views.terminal import plain, say, styled

media = typer.Typer(help="Bring images, recordings and other files into the course.", no_args_is_help=True)


@media.command("import")
def import_media(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE", help="Images, audio, video, captions, fonts or documents."),
    ],
    as_json: JsonOption = False,
) -> None:
    """Copy files into media/ under safe names. Equal files share one copy, and none is replaced."""
    named = {str(file.absolute()): file for file in files}

    def show(answer: Answer) -> None:
        for each in answer["media"]:
            note = each["kind"] if each["new"] else f"{each['kind']}, there already"
            say(f"{plain(named[each['file']])} → {styled(each['path'], fg='cyan')}  {styled(note, dim=True)}")
        if batch := answer["batch"]:
            say(f"Imported as {batch}. `syllaba undo {batch}` takes it back.")

    # Naming a file on the command line allows that file.
    report(run("syllaba_import_media", {"paths": list(named)}, allow_read=tuple(map(Path, named))), show)
