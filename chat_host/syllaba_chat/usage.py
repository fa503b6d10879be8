"""The tokens that a turn spent."""

from typing import Any

from syllaba_chat.messages import count, field

Tokens = dict[str, int]


def tokens_in_response(response: Any) -> Tokens | None:
    """Input with cached tokens included, and output with thinking; `None` when the agent does not say."""
    usage = field(response, "usage")
    read, written = count(usage, "inputTokens"), count(usage, "outputTokens")
    if read is None or written is None:
        return None
    cached = (count(usage, "cachedReadTokens") or 0) + (count(usage, "cachedWriteTokens") or 0)
    thought = count(usage, "thoughtTokens") or 0
    # Agents differ on whether these two are counted apart. Their own total shows which it is.
    total = count(usage, "totalTokens")
    for more_read, more_written in ((cached, thought), (cached, 0), (0, thought), (0, 0)):
        if read + more_read + written + more_written == total:
            return {"input": read + more_read, "output": written + more_written}
    return {"input": read + cached, "output": written}
