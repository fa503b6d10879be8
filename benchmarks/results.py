"""A measurement beside its peer and its target, as a line of a Markdown table."""

from dataclasses import astuple, dataclass

_WIDTHS = (46, 10, 34, 13, 12, 7)


def _line(*cells: str) -> str:
    return "| " + " | ".join(cell.ljust(width) for cell, width in zip(cells, _WIDTHS, strict=True)) + " |"


HEADER = "\n".join(
    [_line("Work", "Syllaba", "Beside", "Ratio", "Target", "Verdict"), _line(*("-" * n for n in _WIDTHS))]
)


@dataclass(frozen=True)
class Result:
    work: str
    ours: str
    beside: str = ""
    ratio: str = ""
    target: str = ""
    verdict: str = ""

    def __str__(self) -> str:
        return _line(*astuple(self))


def compared(
    work: str,
    ours: float,
    peer: str,
    theirs: float | None,
    *,
    faster: float | None = None,
    within: float | None = None,
) -> Result:
    """Seconds beside a peer's. The target is to be so many times `faster`, or `within` so many times."""
    target = f"{faster:g}× faster" if faster else f"within {within:g}×" if within else ""
    if theirs is None:
        return Result(work, _time(ours), f"{peer}: not installed", "", target)
    ratio = f"{theirs / ours:.2f}× faster" if ours <= theirs else f"{ours / theirs:.2f}× slower"
    allowed = theirs / faster if faster else theirs * within if within else None
    verdict = "" if allowed is None else _verdict(ours <= allowed)
    return Result(work, _time(ours), f"{peer}: {_time(theirs)}", ratio, target, verdict)


def peak_memory(work: str, megabytes: float | None, *, under: int) -> Result:
    target = f"under {under} MB"
    if megabytes is None:
        return Result(work, "", "not measured on this system", "", target)
    return Result(work, f"{megabytes:.0f} MB", "", "", target, _verdict(megabytes < under))


def _verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def _time(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{0 if seconds >= 0.1 else 1}f} ms"
