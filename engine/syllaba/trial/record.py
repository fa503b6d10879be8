"""What a platform holds on one learner, in the same terms for every format."""

import re
from dataclasses import dataclass, field
from typing import Any

_AMOUNT = r"(\d+(?:\.\d+)?)"
_DURATION = re.compile(
    f"P(?!$)(?:{_AMOUNT}Y)?(?:{_AMOUNT}M)?(?:{_AMOUNT}W)?(?:{_AMOUNT}D)?"
    f"(?:T(?!$)(?:{_AMOUNT}H)?(?:{_AMOUNT}M)?(?:{_AMOUNT}S)?)?"
)
_SECONDS_IN = (31_557_600, 2_629_800, 604_800, 86_400, 3600, 60, 1)


@dataclass(frozen=True)
class Interaction:
    id: str
    type: str
    response: str | None
    is_right: bool | None


@dataclass(frozen=True)
class Record:
    status: str
    """In the format's own words."""
    completed: bool | None
    """`None` where the format cannot say: SCORM 1.2's one status may hold the success instead."""
    passed: bool | None
    score: float | None
    """In percent."""
    seconds: float
    bookmark: str | None
    state_characters: int
    interactions: list[Interaction] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"interactions": [vars(each) for each in self.interactions]}


def seconds_in(duration: object) -> float | None:
    """Of an ISO 8601 duration, or `None` for anything else."""
    if not (found := isinstance(duration, str) and _DURATION.fullmatch(duration)):
        return None
    return sum(float(amount or 0) * unit for amount, unit in zip(found.groups(), _SECONDS_IN, strict=True))


def of_scorm12(values: dict[str, str]) -> Record:
    status = values.get("cmi.core.lesson_status", "not attempted")
    hours, minutes, seconds = map(float, values.get("cmi.core.total_time", "0:0:0").split(":"))
    raw = values.get("cmi.core.score.raw")
    return Record(
        status,
        None if status in ("passed", "failed") else status == "completed",
        _success(status),
        float(raw) if raw else None,
        hours * 3600 + minutes * 60 + seconds,
        values.get("cmi.core.lesson_location"),
        len(values.get("cmi.suspend_data", "")),
        _interactions(values, "student_response"),
    )


def of_scorm2004(values: dict[str, str]) -> Record:
    completion, success = (values.get(f"cmi.{name}_status", "unknown") for name in ("completion", "success"))
    scaled = values.get("cmi.score.scaled")
    return Record(
        completion if success == "unknown" else f"{completion}, {success}",
        completion == "completed",
        _success(success),
        round(float(scaled) * 100, 5) if scaled else None,
        seconds_in(values.get("cmi.total_time")) or 0,
        values.get("cmi.location"),
        len(values.get("cmi.suspend_data", "")),
        _interactions(values, "learner_response"),
    )


def _success(status: str) -> bool | None:
    return {"passed": True, "failed": False}.get(status)


def _interactions(values: dict[str, str], response: str) -> list[Interaction]:
    records = (f"cmi.interactions.{at}." for at in range(int(values.get("cmi.interactions._count", 0))))
    # Any other result is a word for wrong, or the share that a partly right answer earned.
    results = {"correct": True, "neutral": None, "unanticipated": None, "": None}
    return [
        Interaction(
            values.get(f"{each}id", ""),
            values.get(f"{each}type", ""),
            values.get(each + response),
            results.get(values.get(f"{each}result", ""), False),
        )
        for each in records
    ]
