"""The statistics of a course's chats."""

from collections.abc import Sequence
from typing import Any

from syllaba_cli.views.terminal import count, one_line, plain, say, styled

_NEEDS_SHOWN = 20


def show_chats(summary: dict[str, Any]) -> None:
    if summary["turns"]:
        _show_totals(summary)
        _show_costs(summary)
        _show_needs(summary["needs"])
        advice = summary["advice"]
        verdict = f"open a tool for {advice['need']}." if advice["open_tool"] else "no new tool yet."
        say(f"\n{styled('Advice: ' + verdict, bold=True)} {plain(advice['reason'])}")
    else:
        say("No turns yet. `syllaba chat` starts a chat.")
    if unreadable := summary["skipped"]["unreadable"]:
        say(f"Skipped {count(unreadable, 'damaged line')} in .syllaba/chats.")
    if newer := summary["skipped"]["newer"]:
        say(f"Skipped {count(newer, 'record')} from a newer Syllaba. Upgrade to count them.")


def _show_totals(summary: dict[str, Any]) -> None:
    tokens, turns = summary["tokens"], summary["turns"]
    spent = f"{tokens['input']:,} in, {tokens['output']:,} out"
    if unknown := tokens["turns_unknown"]:
        spent = "unknown" if unknown == turns else f"{spent} (unknown for {count(unknown, 'turn')})"
    ended = ", ".join(f"{times:,} {one_line(outcome)}" for outcome, times in summary["ended"].items())
    for name, value in (
        ("Turns", f"{turns:,} ({ended})"),
        ("Changes", f"{summary['changes']:,}"),
        ("Refusals", f"{summary['refusals']:,} in {count(summary['turns_with_refusal'], 'turn')}"),
        ("Detours", f"{summary['detours']:,}"),
        ("Tokens", spent),
    ):
        say(f"{styled(name.ljust(8), bold=True)}  {value}")


def _show_costs(summary: dict[str, Any]) -> None:
    def row(name: str, group: dict[str, Any]) -> tuple[str, ...]:
        changes = "-" if group["mean_changes"] is None else f"{group['mean_changes']:,.1f}"
        tokens = "-" if group["mean_tokens"] is None else f"{group['mean_tokens']:,.0f}"
        return name, f"{group['turns']:,}", changes, tokens

    rows = [row("With a refusal", summary["with_refusal"]), row("Without", summary["without_refusal"])]
    _show_table(("", "Turns", "Mean changes", "Mean tokens"), rows, "<>>>")


def _show_needs(needs: list[dict[str, Any]]) -> None:
    def row(need: dict[str, Any]) -> tuple[str, ...]:
        detours = ", ".join(f"{one_line(name)} ({times:,})" for name, times in need["detours"].items())
        return one_line(need["need"], 50), f"{need['refusals']:,}", detours or "-"

    if needs:
        _show_table(("Need", "Refusals", "Detours"), [row(need) for need in needs[:_NEEDS_SHOWN]], "<><")
    if len(needs) > _NEEDS_SHOWN:
        say(f"… and {len(needs) - _NEEDS_SHOWN:,} more; --json lists them all.")


def _show_table(head: Sequence[str], rows: Sequence[Sequence[str]], alignments: str) -> None:
    widths = [max(map(len, column)) for column in zip(head, *rows, strict=True)]

    def line(cells: Sequence[str]) -> str:
        return "  ".join(map("{:{}{}}".format, cells, alignments, widths)).rstrip()

    say("\n" + styled(line(head), bold=True))
    for cells in rows:
        say(line(cells))
