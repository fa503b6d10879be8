"""Days, grouped into periods long enough that a chart of them stays legible."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any


@dataclass(slots=True)
class Period:
    start: date
    label: str
    turns: int = 0
    turns_with_refusal: int = 0

    @property
    def rate(self) -> float | None:
        return self.turns_with_refusal / self.turns if self.turns else None


# Each unit, with a day's place among all such units, and the first day of the unit at a place.
_UNITS: dict[str, tuple[Callable[[date], int], Callable[[int], date], str]] = {
    "day": (date.toordinal, date.fromordinal, "{0.day} {0:%b}"),
    "week": (
        lambda day: (day.toordinal() - 1) // 7,
        lambda place: date.min + timedelta(weeks=place),
        "{0.day} {0:%b}",
    ),
    "month": (
        lambda day: day.year * 12 + day.month - 1,
        lambda place: date(place // 12, place % 12 + 1, 1),
        "{0:%b %Y}",
    ),
    "year": (lambda day: day.year, lambda place: date(place, 1, 1), "{0.year}"),
}


def periods(days: list[dict[str, Any]], most: int) -> tuple[str, list[Period]]:
    """The shortest unit of which `most` span all the days, and each period: those with no turn too."""
    if not days:
        return "day", []
    dates = [date.fromisoformat(row["day"]) for row in days]
    fitting = (unit for unit, (place, _, _) in _UNITS.items() if place(dates[-1]) - place(dates[0]) < most)
    unit = next(fitting, "year")
    place_of, start_of, label = _UNITS[unit]
    found = {
        place: Period(start_of(place), label.format(start_of(place)))
        for place in range(place_of(dates[0]), place_of(dates[-1]) + 1)
    }
    for day, row in zip(dates, days, strict=True):
        found[place_of(day)].turns += row["turns"]
        found[place_of(day)].turns_with_refusal += row["turns_with_refusal"]
    return unit, list(found.values())
