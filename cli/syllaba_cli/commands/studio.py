import os
from typing import Annotated

import typer

from syllaba_cli.invocation import from_folder, person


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

    def ready(address: str) -> None:
        print(address, flush=True)
        typer.echo("The studio is at that address, which is for you alone. Ctrl-C stops it.", err=True)
        if not no_open:
            import threading
            import webbrowser

            # A browser in the terminal would not return until it is closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    # Whoever started the server, it is a person who works in the page.
    named = os.environ.get("SYLLABA_AUTHOR", "")
    run(Caller(named if named.startswith("human:") else person()), course_around(folder), port, ready)
