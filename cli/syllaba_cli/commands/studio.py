import os
from typing import Annotated

import typer

from syllaba_cli.invocation import caller, from_folder, person

_FOR_YOU = "The studio is at that address, which is for you alone. Ctrl-C stops it."
_FOR_THE_PERSON = (
    "The studio is at that address, which is for a person alone. Ctrl-C stops it. An agent passes it on and"
    " does not open it: whatever is done there is recorded as the person's."
)
_OPENING = (
    "The studio is opening in the person's browser. Ctrl-C stops it."
    " If no page appears, start it with --no-open, which prints the whole address."
)


def _tell(address: str, advice: str) -> None:
    print(address, flush=True)
    typer.echo(advice, err=True)


def _open(address: str, is_told: bool) -> None:
    """The token has a person's rights, so an agent or a log gets it only if no browser takes it."""
    import webbrowser

    if not is_told:
        _tell(address.partition("?")[0], _OPENING)
    if not webbrowser.open(address) and not is_told:
        _tell(address, f"No browser could be opened. {_FOR_THE_PERSON}")


def studio(
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the address.")] = False,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="N", help="0 takes any that is free.", show_default=False),
    ] = None,
) -> None:
    """Open the studio in the browser: this course or, outside one, the library."""
    from syllaba import Caller, Rejected
    from syllaba.api import course_around
    from syllaba_cli.studio.running import run

    if not os.path.isdir(folder := from_folder()):
        raise Rejected("no-course", f"{folder} is not a folder.", "Name a course, or leave out -C.")

    is_persons = caller().author.startswith("human:")

    def ready(address: str) -> None:
        import threading

        if is_persons or no_open:
            _tell(address, _FOR_YOU if is_persons else _FOR_THE_PERSON)
        if not no_open:
            # A browser in the terminal would not return until it is closed.
            threading.Thread(target=_open, args=(address, is_persons), daemon=True).start()

    # Whoever started the server, it is a person who works in the page.
    named = os.environ.get("SYLLABA_AUTHOR", "")
    run(Caller(named if named.startswith("human:") else person()), course_around(folder), port, ready)
