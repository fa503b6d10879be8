"""Prints lines. Colour is dropped when the output is not a terminal, or under NO_COLOR."""

import os
import re
import sys
from typing import Any

import typer

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: object) -> str:
    """Users' text cannot move the cursor or recolour the terminal."""
    return _CONTROL.sub("\ufffd", str(text).replace("\r\n", "\n"))


def one_line(text: object, longest: int = 100) -> str:
    line = plain(" ".join(str(text)[: longest * 8].split()))
    return line if len(line) <= longest else line[: longest - 1] + "…"


def has_colour() -> bool:
    return not os.environ.get("NO_COLOR") and (sys.stdout.isatty() or bool(os.environ.get("FORCE_COLOR")))


def styled(text: object, **style: Any) -> str:
    return typer.style(plain(text), **style) if has_colour() else plain(text)


def say(line: str = "") -> None:
    typer.echo(line, color=has_colour())


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def local_time(stamp: str) -> str:
    from datetime import datetime

    return datetime.fromisoformat(stamp).astimezone().strftime("%Y-%m-%d %H:%M")
