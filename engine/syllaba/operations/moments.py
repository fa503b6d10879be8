"""Times, as people type them and as answers give them."""

import re
import time
from datetime import UTC, date, datetime, timedelta
from datetime import time as clock

from syllaba.errors import Rejected

_AGO = re.compile(r"(\d{1,6})\s*(s|sec|second|m|min|minute|h|hr|hour|d|day|w|week)s?(?:\s+ago)?")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def stamp(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def moment(text: str, *, end_of_day: bool = False) -> float:
    """A time without a zone is local. A day alone means its start, or with `end_of_day` its end."""
    text = text.strip().lower()
    if text == "now":
        return time.time()
    if ago := _AGO.fullmatch(text):
        return time.time() - int(ago[1]) * _SECONDS[ago[2][0]]
    try:
        if re.fullmatch(r"\d\d?:\d\d(:\d\d)?", text):
            return datetime.combine(
                date.today(), clock.fromisoformat(text.zfill(3 * text.count(":") + 2))
            ).timestamp()
        if text in ("today", "yesterday"):
            text = str(date.today() - timedelta(days=text == "yesterday"))
        whole_day = end_of_day and len(text) <= len("2027-01-31")
        return (datetime.fromisoformat(text.upper()) + timedelta(days=whole_day)).timestamp()
    except (ValueError, OverflowError, OSError):
        hint = "Write it as 2027-01-31, 2027-01-31T14:30, 14:30, yesterday or 20m."
        raise Rejected("bad-time", f"{text[:100]!r} is not a time.", hint) from None
