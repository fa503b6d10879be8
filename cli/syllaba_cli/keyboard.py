"""What the person types in a chat, with editing, history and completion."""

import asyncio
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.input.typeahead import clear_typeahead
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.output import Output, create_output
from prompt_toolkit.shortcuts import CompleteStyle

from syllaba_cli.views.terminal import say


def typed_lines(history_file: Path, commands: Mapping[str, str]) -> Iterator[str]:
    session = _session(history_file, commands) if sys.stdout.isatty() else None
    while True:
        say()
        try:
            # Signals stay with the host, which has to stop the agent on the way out.
            yield session.prompt(handle_sigint=False) if session else input("> ")
        except KeyboardInterrupt:
            say("/exit or Ctrl-D leaves.")
        except EOFError:
            return


def yes_or_no(question: str, is_over: Callable[[], bool]) -> bool | None:
    """`None` at Ctrl-C, or once `is_over`. What was typed before the question is not an answer to it."""
    session: PromptSession[str] = PromptSession([("bold", f"{question} [y/N] ")], output=_output())
    clear_typeahead(session.input)
    with session.input.raw_mode():
        while session.input.read_keys():
            pass

    async def watch() -> None:
        while not is_over():
            await asyncio.sleep(0.1)
        session.app.exit(exception=KeyboardInterrupt)

    def start_watching() -> None:
        session.app.create_background_task(watch())

    try:
        return session.prompt(pre_run=start_watching, handle_sigint=False).strip().lower() in ("y", "yes")
    except EOFError:
        return False
    except KeyboardInterrupt:
        return None


def _output() -> Output:
    output: Any = create_output()
    # Asking where the cursor is costs a pause and a warning on terminals that do not answer.
    output.enable_cpr = False
    return cast(Output, output)


def _session(history_file: Path, commands: Mapping[str, str]) -> PromptSession[str]:
    keys = KeyBindings()
    keys.add("escape", "enter")(lambda event: event.current_buffer.insert_text("\n"))
    return PromptSession(
        [("bold ansicyan", "> ")],
        history=_history(history_file),
        completer=_Commands(commands),
        complete_style=CompleteStyle.READLINE_LIKE,
        key_bindings=keys,
        output=_output(),
    )


def _history(file: Path) -> History:
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with open(file, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)):
            return FileHistory(file)
    return InMemoryHistory()


class _Commands(Completer):
    def __init__(self, commands: Mapping[str, str]) -> None:
        self._commands = commands

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        return (Completion(name, -len(typed)) for name in self._commands if name.startswith(typed))
