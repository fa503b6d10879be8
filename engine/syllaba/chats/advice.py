"""Whether the refusals so far justify opening a new tool to the agent."""

from typing import Any

_TOO_FEW_TURNS = 5


def advise(turns: int, turns_with_refusal: int, needs: list[dict[str, Any]]) -> dict[str, Any]:
    """`needs` has the most refused first."""
    if turns <= _TOO_FEW_TURNS:
        return _wait(f"It takes more than {_TOO_FEW_TURNS} turns to tell.")
    if not needs:
        return _wait(f"None of the {turns} turns met a refusal.")
    top, refusals = needs[0], sum(need["refusals"] for need in needs)
    evidence = (
        f"{turns_with_refusal} of {turns} turns met a refusal, "
        f"and {top['need']} lies behind {top['refusals']} of the {refusals} refusals"
    )
    if turns_with_refusal * 5 >= turns or top["refusals"] * 2 > refusals:
        return {"open_tool": True, "need": top["need"], "reason": f"{evidence}."}
    return _wait(f"Only {evidence}: under one turn in five, and no more than half.")


def _wait(reason: str) -> dict[str, Any]:
    return {"open_tool": False, "need": None, "reason": reason}
