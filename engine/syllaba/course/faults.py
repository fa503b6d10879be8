"""pydantic's errors, in words that say what to do."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple


class Fault(NamedTuple):
    unknown: bool
    """The field does not exist."""
    message: str
    fix: str


def did_you_mean(word: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(word.lower()[:100], list(known), n=3, cutoff=0.7)
    return f"Did you mean {' or '.join(map(repr, close))}? " if close else ""


def explain(error: Mapping[str, Any], name: str, noun: str, known: Iterable[str]) -> Fault:
    """`name` is the field or argument at fault, `noun` which of the two, and `known` the valid ones."""
    known = list(known)
    choices = f"The {noun}s are: {', '.join(known)}." if known else f"It takes no {noun}s."
    if error["type"] == "extra_forbidden":
        return Fault(True, f"There is no {noun} {name[:100]!r}.", did_you_mean(name, known) + choices)
    if error["type"] == "missing":
        return Fault(False, f"The {noun} {name!r} is required.", f"Give {name}. {choices}")
    if error["type"] == "string_pattern_mismatch" and name in ("id", "to"):
        message = f"{str(error['input'])[:100]!r} is not an id."
        return Fault(False, message, "Use lower-case letters, digits and hyphens, such as fire-exits.")
    _, should, reason = str(error["msg"]).removesuffix(" after validation, not 0").partition("should ")
    reason = f"should {reason}" if should else f"is not valid: {error['msg'].removeprefix('Value error, ')}"
    return Fault(False, f"The {noun} {name!r} {reason}.", f"Correct {name}.")
