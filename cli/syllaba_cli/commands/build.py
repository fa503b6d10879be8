import gc
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from syllaba.errors import Rejected
from syllaba_cli.invocation import Answer, JsonOption, caller, given, open_course, person, report
from syllaba_cli.views.builds import show_build
from syllaba_cli.views.diagnostics import show_diagnostics


class Format(StrEnum):
    WEB = "web"


def build(
    format: Annotated[Format, typer.Option(help="What to build.")] = Format.WEB,
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="The folder to write. By default dist/web.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Build the course as a static site, which also opens straight from its folder."""
    # The whole course stays in use until the command ends, so looking for garbage would only take time.
    gc.disable()
    arguments = given(format=format.value, out=out and str(out.absolute()))
    # Whoever has a shell can write to the folder that they name, and a build records no author.
    who = caller(author=person()) if out else caller()
    with open_course() as course:
        try:
            answer: Answer = course.run("syllaba_build", arguments, who, whole=True)
        except Rejected as rejection:
            if not as_json:
                show_diagnostics(rejection.details.get("diagnostics", []))
            raise
        report(answer, lambda answer: show_build(answer, course.root))
