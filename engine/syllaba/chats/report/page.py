"""The statistics as one HTML page, which runs no script and loads nothing."""

import math
from collections import Counter
from datetime import date, datetime
from typing import Any

import jinja2

from syllaba.chats.advice import ONE_TURN_IN
from syllaba.chats.report.notes import counted, omissions
from syllaba.chats.report.periods import periods

GENERATOR = '<meta name="generator" content="Syllaba statistics">'

_MOST_PERIODS = 45
_MOST_LABELS = 8
_ROWS = 12
_COLOURS = 5


def as_html(summary: dict[str, Any], title: str) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "number": lambda number: f"{number:,.0f}",
        "decimal": lambda number: f"{number:,.1f}",
        "compact": _compact,
        "counted": counted,
        "percent": _percent,
        "share": lambda part, whole: f"{100 * part / whole if part and whole else 0:.2f}%",
        "day": _day,
        "agent": lambda author: author.removeprefix("agent:"),
    }
    return templates.get_template("report.html").render(
        s=summary,
        title=title,
        generator=GENERATOR,
        today=date.today().isoformat(),
        notes=omissions(summary),
        trend=_trend(summary["days"]),
        colours=_detour_colours(summary["needs"][:_ROWS]),
        rows=_ROWS,
    )


def _trend(days: list[dict[str, Any]]) -> dict[str, Any]:
    unit, found = periods(days, _MOST_PERIODS)
    highest = max((each.rate or 0 for each in found), default=0)
    # The scale goes up in fifths, so that the advice's line is one of its rules.
    fifths = max(2, math.ceil(highest * ONE_TURN_IN))
    return {
        "unit": unit,
        "periods": found,
        "fifths": fifths,
        "top": fifths / ONE_TURN_IN,
        "threshold": 1 / ONE_TURN_IN,
        "busiest": max((each.turns for each in found), default=0),
        "label_every": math.ceil(len(found) / _MOST_LABELS),
    }


def _detour_colours(needs: list[dict[str, Any]]) -> dict[str, int]:
    """The commonest detours each get a colour. The rest share one."""
    taken: Counter[str] = Counter()
    for need in needs:
        taken.update(need["detours"])
    return {operation: at for at, (operation, _) in enumerate(taken.most_common(_COLOURS), 1)}


def _percent(part: float, whole: float = 1) -> str:
    """Rounding never makes some into none, or most into all."""
    share = 100 * part / whole
    return "<1%" if 0 < share < 1 else ">99%" if 99 < share < 100 else f"{share:.0f}%"


def _compact(number: int) -> str:
    for size, letter in ((10**9, "B"), (10**6, "M"), (10**3, "k")):
        if number >= max(size * 0.9995, 10_000):
            return f"{number / size:.{int(number < 99.95 * size)}f}{letter}"
    return f"{number:,}"


def _day(stamp: str) -> str:
    day = datetime.fromisoformat(stamp).astimezone()
    return f"{day.day} {day:%b %Y}"
