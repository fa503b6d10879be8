"""Where a Windows command line differs: its shells expand no paths, and NUL passes for a terminal."""

import glob
import io
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TextIO, get_args, get_type_hints

from syllaba.journal.names import from_home


def expand_paths(command: Any) -> None:
    """Have a command and those below it expand `~` and wildcards in their paths, and in nothing else.

    Typer would do it in every word, and variables too, which turns `$$x$$` in a request into `$x$`.
    """
    hints = get_type_hints(command.callback) if command.callback else {}
    for parameter in command.params:
        if _names_path(hints.get(parameter.name)):
            parameter.process_value = partial(_process, parameter.process_value)
    for below in getattr(command, "commands", {}).values():
        expand_paths(below)


def _names_path(hint: object) -> bool:
    return hint is Path or any(map(_names_path, get_args(hint)))


def _process(process: Callable[[Any, Any], Any], context: Any, value: Any) -> Any:
    if isinstance(value, list | tuple):
        return process(context, [path for word in value for path in _matches(_from_home(word))])
    return process(context, _from_home(value))


def _from_home(word: Any) -> Any:
    return from_home(word) if isinstance(word, str) else word


def _matches(word: Any) -> list[Any]:
    """Brackets are part of a name, as in `Lesson [1].md`."""
    if not (isinstance(word, str) and re.search("[*?]", word)):
        return [word]
    return sorted(glob.glob(word.replace("[", "[[]"), recursive=True)) or [word]


class _NoTerminal(io.TextIOWrapper):
    def isatty(self) -> bool:
        return False


def tell_nul_from_terminals() -> None:
    """Agents run commands with NUL for their input, and would be taken for a person at a terminal."""
    for name in ("stdin", "stdout", "stderr"):
        stream = getattr(sys, name)
        if stream and stream.isatty() and not _is_console(stream):
            setattr(sys, name, _NoTerminal(stream.buffer, "utf-8", "replace"))


def _is_console(stream: TextIO) -> bool:
    if sys.platform == "win32":
        import ctypes
        import msvcrt
        from ctypes import wintypes

        handle = wintypes.HANDLE(msvcrt.get_osfhandle(stream.fileno()))
        return bool(ctypes.WinDLL("kernel32").GetConsoleMode(handle, ctypes.byref(wintypes.DWORD())))
    return stream.isatty()
