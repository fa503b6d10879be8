"""A turn as it happens, and how it ended."""

from contextlib import suppress
from typing import Any

import typer

from syllaba_cli.views.terminal import count, has_colour, one_line, plain, styled


def turn_line(turn: dict[str, Any]) -> str:
    parts = [count(turn["changes"], "change")]
    if turn["refusals"]:
        parts.append(count(len(turn["refusals"]), "refusal"))
    tokens = turn["tokens"]
    parts.append(f"{tokens['input']:,} tokens in, {tokens['output']:,} out" if tokens else "tokens unknown")
    undo = f" To take it back: syllaba undo {turn['batches'][-1]}" if turn["changes"] else ""
    return f"{styled(turn['batch'], fg='yellow')} {turn['outcome']}: {', '.join(parts)}.{undo}"


class TurnView:
    """Streams the reply, and gives each operation and refusal a line of its own."""

    def __init__(self) -> None:
        self._in_a_line = False

    def text(self, words: str) -> None:
        self._print(plain(words))

    def operation(self, name: str, answer: dict[str, Any]) -> None:
        if answer["ok"]:
            self.line(styled(f"  {one_line(name)}", fg="green" if answer.get("change") else None, dim=True))
        else:
            self.line(
                styled(f"  {one_line(name)} rejected: {one_line(answer['error']['message'])}", fg="yellow")
            )

    def refusal(self, refusal: dict[str, Any]) -> None:
        what = " ".join(filter(None, (refusal["tool"], refusal["target"])))
        self.line(styled(f"  refused: {what}{' (outside the course)' * refusal['outside']}", fg="red"))

    def line(self, line: str) -> None:
        self._print("\n" * self._in_a_line + line + "\n")

    def _print(self, output: str) -> None:
        self._in_a_line = not output.endswith("\n")
        # A reader that has gone, as under `| head`, must not keep the turn from its end.
        with suppress(OSError):
            typer.echo(output, nl=False, color=has_colour())
