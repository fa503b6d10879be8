"""The statistics as CSV: one figure a row, so that a pivot table or a filter can take any of them."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Any

from syllaba.chats.report.notes import omissions

HEADER = ("table", "name", "detail", "figure", "value")

# A spreadsheet reads such a cell as a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(
    r"[^\w*]|\d|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d", re.IGNORECASE
)
# One that splits lines at semicolons starts a new cell here, whatever the quotes say.
_FORMULA_INSIDE = re.compile(r'(?<=[;\t\r\n])(?=[\s"]*+[=+\-@])')


def as_csv(summary: dict[str, Any]) -> str:
    """It starts with a byte order mark, without which Excel misreads UTF-8."""
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(HEADER)
    for table, name, detail, figure, value in _rows(summary):
        name = name if table == "day" else _text(name)
        writer.writerow(
            (table, name, _text(detail), figure, _text(value) if isinstance(value, str) else value)
        )
    return "\ufeff" + output.getvalue()


def _text(words: str) -> str:
    words = _FORMULA_INSIDE.sub("'", words)
    return f"'{words}" if _NOT_TEXT.match(words) else words


def _rows(summary: dict[str, Any]) -> Iterator[tuple[str, str, str, str, Any]]:
    def figures(table: str, name: str, row: dict[str, Any], detail: str = "") -> Iterator[Any]:
        for figure, value in row.items():
            if figure == "tokens":
                yield from figures(table, name, _tokens(value, row["turns"]), detail)
            elif value is None or isinstance(value, int | float):
                yield table, name, detail, figure, value

    for name, value in summary["filters"].items():
        yield "filter", "", "", name, value
    yield from figures("total", "", {name: value for name, value in summary.items() if name != "ok"})
    for outcome, turns in summary["ended"].items():
        yield "ended", outcome, "", "turns", turns
    for group in ("with_refusal", "without_refusal"):
        yield from figures("cost", group, summary[group])
    for need in summary["needs"]:
        yield "need", need["need"], "", "refusals", need["refusals"]
        for operation, times in need["detours"].items():
            yield "detour", need["need"], operation, "detours", times
    for table in ("day", "agent", "course"):
        for row in summary.get(f"{table}s", ()):
            yield from figures(table, row[table], row)
    yield from figures("undone", "", summary["undone"])
    for key in ("agent", "operation"):
        for row in summary["undone"][f"by_{key}"]:
            yield from figures(f"undone_by_{key}", row[key], row)
    for row in summary["rejected"]["by_tool"]:
        tool = f"{row['tool']}/{row['step']}" if row["step"] else row["tool"]
        yield "rejected", tool, row["code"], "calls", row["calls"]
    for figure, value in summary["advice"].items():
        yield "advice", "", "", figure, value
    for note in omissions(summary):
        yield "note", "", "", "text", note


def _tokens(tokens: dict[str, int], turns: int) -> dict[str, int | None]:
    known = tokens["turns_unknown"] < turns
    return {
        "input_tokens": tokens["input"] if known else None,
        "output_tokens": tokens["output"] if known else None,
        "turns_with_unknown_tokens": tokens["turns_unknown"],
    }
