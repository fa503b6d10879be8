"""Diagnostics, each with its place and fix."""

from typing import Any

from syllaba_cli.views.terminal import plain, say, styled


def show_diagnostics(diagnostics: list[dict[str, Any]]) -> None:
    for each in diagnostics:
        severity = styled(each["severity"], fg="red" if each["severity"] == "error" else "yellow", bold=True)
        place = ":".join(str(each[name]) for name in ("file", "line") if each.get(name))
        code = styled(f"[{each['code']}]", dim=True)
        element = f" {plain(each['element'])}:" if each["element"] else ""
        say(f"{severity} {styled(place, bold=True)}{element} {plain(each['message'])} {code}")
        say(f"  {plain(each['fix'])}")
