import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from syllaba import Caller, Rejected
from syllaba_cli.invocation import from_folder, person
from syllaba_cli.views.builds import show_build
from syllaba_cli.views.chats import show_chats
from syllaba_cli.views.terminal import plain, say, styled
from syllaba_cli.views.turns import TurnView, turn_line
from syllaba_cli.views.undo import show_undo

if TYPE_CHECKING:
    from syllaba import Course


def demo(
    place: Annotated[
        Path | None,
        typer.Argument(metavar="FOLDER", help="A new or empty folder. By default, a temporary one."),
    ] = None,
) -> None:
    """Watch a scripted agent write a course, and undo its turn around your edit. Needs no key or network."""
    from syllaba import Course
    from syllaba_chat.demo import script

    author = Caller(person())
    with Course.create(_empty_folder(place), script.TITLE) as course:
        say("This demo's agent is scripted: no model runs. Its process, the tools and the undo are real.")
        batch = _chat(course)

        _step(3, f"You edit the same text, directly in screens/{script.SCREEN}.json")
        _show_block(course, "Before:")
        file = _screen_file(course)
        file.write_bytes(file.read_bytes().replace(*script.AUTHORS_EDIT))
        _show_block(course, "After: ")

        _step(4, f"You undo the agent's second turn: syllaba undo {batch}")
        show_undo(course.run("syllaba_undo", {"batch": batch}, author, whole=True), detail=True)
        _show_block(course, "Your sentence stays:")

        _step(5, "What the agent lacked: syllaba history --chats")
        show_chats(course.run("syllaba_chat_summary", {}, author, whole=True))

        _step(6, "You build the course: syllaba build")
        say(f"The course is in {plain(course.root)}. There, try `syllaba history` and `syllaba redo`.")
        show_build(course.run("syllaba_build", {}, author, whole=True), course.root)


def _empty_folder(folder: Path | None) -> Path:
    if folder is None:
        import tempfile

        return Path(tempfile.mkdtemp(prefix="syllaba-demo-"))
    path = from_folder(folder)
    if os.path.lexists(path) and not (os.path.isdir(path) and not any(path.glob("*"))):
        hint = "Name a new or empty folder, or none to use a temporary one."
        raise Rejected(
            "folder-not-empty", f"{folder} is in use, and the demo writes a course of its own.", hint
        )
    return path


def _chat(course: "Course") -> str:
    """Run both turns, and give the second one's batch."""
    from syllaba_chat.demo import SCRIPTED, script
    from syllaba_cli.hosting import hosted_chat

    view = TurnView()
    with hosted_chat(course, SCRIPTED, view, id="demo") as hosted:
        for number, request in enumerate((script.WRITE, script.RESTYLE), 1):
            _step(number, f"You ask: “{request}”")
            turn = hosted.send(request)
            view.line(turn_line(turn))
            if hosted.interrupted_by:
                raise typer.Exit(128 + hosted.interrupted_by)
            if not turn["ok"]:
                raise Rejected(**turn["error"])
    return str(turn["batch"])


def _step(number: int, title: str) -> None:
    say("\n" + styled(f"{number}. {title}", bold=True))


def _screen_file(course: "Course") -> Path:
    from syllaba.course.paths import screen_path
    from syllaba_chat.demo.script import SCREEN

    return course.root / screen_path(SCREEN)


def _show_block(course: "Course", label: str) -> None:
    import orjson

    say(f"{label} {styled(orjson.loads(_screen_file(course).read_bytes())['blocks'][0]['text'], fg='cyan')}")
