"""What an RTF file holds for its authors alone."""

import re

from syllaba.media.documents import COMMENTS, Sealed, Unsettled

_GROUP = re.compile(
    rb"\\[\\{}]|(\{\s*+\\\*\s*+\\(?:annotation|atn[a-z]+|atrf[a-z]+|revtbl|oldcprops|oldpprops)\b)"
)
"""An escaped character is matched too, so that it is not taken for the start of one."""
_BRACE = re.compile(rb"\\.|[{}]", re.DOTALL)
_ANCHOR = re.compile(rb"(\\\\)|\\chatn\b ?")
_WORD = re.compile(rb"\\\\|\\(deleted|revised|mvf|mvt|v|xe|tc)1?(?![a-z0-9])")


def settle(content: bytes) -> tuple[bytes, set[str]]:
    """With what it has left out. Raises `Unsettled`."""
    kept, at = [], 0
    for found in _GROUP.finditer(content):
        if found[1] and found.start() >= at:
            kept.append(content[at : found.start()])
            at = _end_of_group(content, found.start())
    # An empty group keeps the control word before it apart from the text after it.
    left = _ANCHOR.sub(lambda found: found[1] or b"{}", b"{}".join([*kept, content[at:]]))
    words = set(_WORD.findall(left))
    if words & {b"deleted", b"revised", b"mvf", b"mvt"}:
        raise Unsettled.changes()
    # The entries for an index or a table of contents are hidden text too.
    if b"v" in words and not words & {b"xe", b"tc"}:
        raise Unsettled("has hidden text", "Show or delete it")
    return left, {COMMENTS} if content.count(b"\\annotation") > left.count(b"\\annotation") else set()


def _end_of_group(content: bytes, start: int) -> int:
    depth = 0
    for brace in _BRACE.finditer(content, start):
        if not (depth := depth + (brace[0] == b"{") - (brace[0] == b"}")):
            return brace.end()
    raise Sealed("is damaged")
