from typing import Annotated

import typer

from syllaba_cli.invocation import BadUsage, JsonOption, report
from syllaba_cli.views.pages import show_consulted


def docs(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="WORDS", help="What to search for, or a page's name.", show_default=False),
    ] = None,
    page: Annotated[str | None, typer.Option(metavar="NAME", help="Print this page.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Search the skills and the manual, or print a page. Alone, it lists the pages."""
    from syllaba.teaching.search import consult

    if words and page:
        raise BadUsage("bad-usage", "Both words and --page are given.", "Give one of them.")
    report({"ok": True} | consult(" ".join(words or ()), page), show_consulted)
