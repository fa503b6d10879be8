"""The tokens that a turn spent."""

from dataclasses import dataclass
from typing import Any

from syllaba_chat.messages import count, field

Tokens = dict[str, int]


@dataclass(frozen=True, slots=True)
class Spending:
    """All that an agent said about the cost of one prompt."""

    response: Any
    calls: list[Any]
    """The `_meta.usage` of its message chunks, which is one model call's each."""


def tokens_anywhere(spending: Spending) -> Tokens | None:
    # The SDK's own PromptResponse has room for usage only in `_meta`.
    in_meta = _tokens(field(spending.response, "_meta", "usage"))
    return tokens_in_response(spending) or in_meta or tokens_of_calls(spending)


def tokens_in_response(spending: Spending) -> Tokens | None:
    return _tokens(field(spending.response, "usage"))


def tokens_of_calls(spending: Spending) -> Tokens | None:
    return total([_tokens(usage) for usage in spending.calls])


def total(parts: list[Tokens | None]) -> Tokens | None:
    """One unknown part makes the sum unknown."""
    known = [part for part in parts if part]
    if not known or len(known) < len(parts):
        return None
    return {name: sum(part[name] for part in known) for name in ("input", "output")}


def _tokens(usage: Any) -> Tokens | None:
    """Input with cached tokens included, and output with thinking; `None` when the agent does not say."""
    read, written = count(usage, "inputTokens"), count(usage, "outputTokens")
    if read is None or written is None:
        return None
    cached = (count(usage, "cachedReadTokens") or 0) + (count(usage, "cachedWriteTokens") or 0)
    thought = count(usage, "thoughtTokens") or 0
    # Agents differ on whether these two are counted apart. Their own total shows which it is.
    stated = count(usage, "totalTokens")
    for more_read, more_written in ((cached, thought), (cached, 0), (0, thought), (0, 0)):
        if read + more_read + written + more_written == stated:
            return {"input": read + more_read, "output": written + more_written}
    return {"input": read + cached, "output": written}
