"""An operation's answer as MCP's tool result, without the SDK."""

from typing import Any

import orjson


def envelope(answer: dict[str, Any]) -> dict[str, Any]:
    """Some clients show the model only the text and some only the structure, so each is the whole answer."""
    return {
        "content": [{"type": "text", "text": orjson.dumps(answer).decode()}],
        "structuredContent": answer,
        "isError": answer.get("ok") is False,
    }
