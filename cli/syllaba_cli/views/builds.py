"""What a build made, and where to open it."""

from pathlib import Path
from typing import Any

from syllaba_cli.views.terminal import count, plain, say, styled


def show_build(answer: dict[str, Any], root: Path) -> None:
    for note in answer["notes"]:
        say(styled(note, fg="yellow"))
    if answer["warnings"]:
        say(f"`syllaba validate` shows {count(answer['warnings'], 'warning')}.")
    size = f"{count(answer['files'], 'file')}, {max(answer['bytes'] / 1e6, 0.1):,.1f} MB"
    say(f"Built {count(answer['screens'], 'screen')} into {plain(answer['out'])} ({size}).")
    say(f"Open {styled((root / answer['page']).as_uri(), bold=True)}")
