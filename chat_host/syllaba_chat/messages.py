"""Reading an agent's messages.

They are read raw, because the SDK's models drop the usage and reject a whole request for one odd field.
"""

from collections.abc import Mapping
from typing import Any


def field(message: Any, *keys: str) -> Any:
    """The nested value, or `None` where the message has another shape."""
    for key in keys:
        message = message.get(key) if isinstance(message, dict) else None
    return message


def text(message: Any, *keys: str) -> str | None:
    value = field(message, *keys)
    # JSON can carry half of a surrogate pair, which can be neither stored nor printed.
    return value.encode(errors="replace").decode() if isinstance(value, str) and value else None


def items(message: Any, *keys: str) -> list[Any]:
    value = field(message, *keys)
    return value if isinstance(value, list) else []


def count(message: Any, *keys: str) -> int | None:
    value = field(message, *keys)
    return value if type(value) is int and 0 <= value < 2**48 else None


def merged(earlier: Mapping[str, Any], later: Mapping[str, Any]) -> dict[str, Any]:
    """The later values win, at every depth."""
    both = {key for key in later if isinstance(earlier.get(key), dict) and isinstance(later[key], dict)}
    return {**earlier, **later} | {key: merged(earlier[key], later[key]) for key in both}
