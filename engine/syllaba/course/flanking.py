"""Two places where CommonMark misreads what authors write. Both turn on the character beside a delimiter."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyromark import Options

_WIDE = "[\u3000-\u30ff\u3400-\u9fff\uac00-\ud7af\uff00-\uffef]"
_PUNCTUATION = r"[^\w\s*\\]"
_SPACER = "\ue002"
_MOST_ROUNDS = 3


def with_spacers(text: str) -> str:
    """Emphasis that ends in punctuation needs a space after it, which Chinese and Japanese do not have."""
    if "*" not in text or text.isascii():
        return text
    text = re.sub(rf"(?<={_PUNCTUATION})(?=\*+{_WIDE})", _SPACER, text)
    return re.sub(rf"({_WIDE}\*+)(?={_PUNCTUATION})", rf"\1{_SPACER}", text)


def without_spacers(html: str) -> str:
    return html.replace(_SPACER, "")


def with_plain_prices(text: str, dialect: "Options") -> str:
    """In "from US$4 to US$30" nothing is maths: a $ before a digit ends none."""
    for _ in range(_MOST_ROUNDS):
        if "$" not in text or text == (text := _with_prices_escaped(text, dialect)):
            break
    return text


def _with_prices_escaped(text: str, dialect: "Options") -> str:
    if not re.search(r"[^\s\\]\$\d", text):
        return text
    import pyromark

    source, cuts = text.encode(), [0]
    for event, span in pyromark.events_with_range(text, options=dialect):
        if (
            isinstance(event, dict)
            and "InlineMath" in event
            and source[span["end"] : span["end"] + 1].isdigit()
        ):
            cuts += (span["start"], span["end"] - 1)
    return b"\\".join(source[start:end] for start, end in zip(cuts, [*cuts[1:], None], strict=True)).decode()
