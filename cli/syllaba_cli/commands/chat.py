import re
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from syllaba.caller import check_chat
from syllaba.errors import Rejected
from syllaba_cli.invocation import (
    Answer,
    BadUsage,
    JsonOption,
    given,
    open_course,
    print_json,
    show_rejection,
)
from syllaba_cli.views.terminal import plain, say, styled
from syllaba_cli.views.turns import TurnView, turn_line

if TYPE_CHECKING:
    from syllaba_chat import Profile
    from syllaba_cli.hosting import HostedChat

_KEYS = "Ctrl-C cancels a turn, and /exit or Ctrl-D leaves."


def chat(
    agent: Annotated[
        str | None, typer.Option(metavar="NAME", help="An agent with a profile. The default is claude.")
    ] = None,
    agent_command: Annotated[
        str | None, typer.Option(metavar="COMMAND", help="Start any ACP agent with this command.")
    ] = None,
    chat: Annotated[
        str | None, typer.Option(metavar="ID", help="Name the chat, or add to an earlier one's transcript.")
    ] = None,
    requests: Annotated[
        list[str] | None,
        typer.Option("--message", "-m", metavar="REQUEST", help="Run this turn, then leave. Repeatable."),
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS", min=0.1, help="Stop an agent that is silent this long: 600 by default."
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Work on the course with an AI agent. Each turn is one batch, which `syllaba undo` takes back."""
    if not all(request.strip() for request in requests or ()):
        raise BadUsage("bad-usage", "A request is empty.", "Say after -m what the agent should do.")
    profile = _profile(agent, agent_command, chat)
    view = None if as_json else TurnView()
    with open_course(watch=True) as course:
        from syllaba_cli.hosting import hosted_chat

        with hosted_chat(course, profile, view, **given(id=chat, patience=timeout)) as hosted:
            name = hosted.start()
            if view and not requests and sys.stdin.isatty():
                say(f"Chat {hosted.id} with {styled(name, fg='cyan')}, in {plain(course.root)}. {_KEYS}")
                _converse(hosted, view)
            else:
                _run_all(
                    hosted,
                    requests or _requests_in(typer.get_text_stream("stdin", "utf-8-sig", "replace")),
                    view,
                )


def _profile(agent: str | None, command: str | None, chat: str | None) -> "Profile":
    from syllaba_chat import profile_for_command, profile_named

    if agent is not None and command is not None:
        raise BadUsage("bad-usage", "Both --agent and --agent-command are given.", "Give one of them.")
    try:
        if chat is not None:
            check_chat(chat)
        return profile_named(agent or "claude") if command is None else profile_for_command(command)
    except Rejected as rejection:
        raise BadUsage(rejection.code, rejection.message, rejection.hint) from None


def _run_all(hosted: "HostedChat", requests: Iterable[str], view: TurnView | None) -> None:
    """Later requests build on earlier ones, so a failure ends the run."""
    turns: list[Answer] = []
    for request in requests:
        turns.append(turn := _take_turn(hosted, request, view))
        if hosted.interrupted_by or not turn["ok"]:
            break
    failure = {"error": turns[-1]["error"]} if turns and not turns[-1]["ok"] else {}
    if view is None:
        print_json({"ok": not failure, "chat": hosted.id, "turns": turns, **failure})
    raise typer.Exit(128 + hosted.interrupted_by if hosted.interrupted_by else 1 if failure else 0)


def _converse(hosted: "HostedChat", view: TurnView) -> None:
    for request in _requests_in(_typed_lines()):
        try:
            _take_turn(hosted, request, view)
        except Rejected as rejection:
            show_rejection(rejection)
        if hosted.interrupted_by and hosted.interrupted_by != signal.SIGINT:
            raise typer.Exit(128 + hosted.interrupted_by)


def _take_turn(hosted: "HostedChat", request: str, view: TurnView | None) -> Answer:
    turn = hosted.send(request)
    if view:
        view.line(turn_line(turn))
        if not turn["ok"]:
            show_rejection(Rejected(**turn["error"]))
    return turn


def _requests_in(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        request = line.strip()
        if request in ("/exit", "/quit"):
            return
        if re.fullmatch(r"/[\w-]+", request):
            typer.echo(f"Not sent: there is no command {request}. {_KEYS}", err=True)
        elif request:
            yield request


def _typed_lines() -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401  Importing it gives input() line editing. Windows has its own.
    while True:
        say()
        try:
            yield input("> ")
        except KeyboardInterrupt:
            say("\n/exit or Ctrl-D leaves.")
        except EOFError:
            say()
            return
