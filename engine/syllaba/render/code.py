"""Highlighted code. Its few colours are the theme's, so they have the contrast that the theme has."""

import re
from functools import cache
from html import escape
from itertools import groupby

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Token
from pygments.util import ClassNotFound

_CLASSES = (
    (Token.Comment, "comment"),
    (Token.Generic.Prompt, "comment"),
    (Token.Keyword, "keyword"),
    (Token.Name.Tag, "keyword"),
    (Token.Name.Builtin, "keyword"),
    (Token.Operator.Word, "keyword"),
    (Token.Literal.String, "string"),
    (Token.Generic.Inserted, "string"),
    (Token.Literal, "number"),
    (Token.Name.Attribute, "number"),
    (Token.Name.Function, "name"),
    (Token.Name.Class, "name"),
    (Token.Generic.Deleted, "name"),
)


@cache
def _lexer(name: str) -> Lexer | None:
    try:
        return get_lexer_by_name(name, stripnl=False) if name else None
    except ClassNotFound:
        return None


@cache
def _class_of(token: tuple[str, ...]) -> str | None:
    return next((name for family, name in _CLASSES if token[: len(family)] == family), None)


def highlighted(code: str, info: str) -> str:
    """`info` is what follows the fence, such as `rust,ignore` or `{.python}`."""
    html = escape(code)
    if lexer := _lexer(re.split(r"[^\w+#-]", info.lstrip("{."))[0].lower()):
        runs = groupby(lexer.get_tokens(code), lambda token: _class_of(token[0]))
        texts = ((name, escape("".join(text for _, text in run))) for name, run in runs)
        html = "".join(
            f'<span class="sy-{name}-token">{text}</span>' if name else text for name, text in texts
        )
    return f'<pre dir="ltr" tabindex="0"><code>{html}</code></pre>'
