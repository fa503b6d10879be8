"""The YAML or TOML block at the top of a file. Only its title is read, so it need not be valid."""

import re
from typing import NamedTuple

# A first line that is a key or a comment tells front matter from text between two rules.
_BLOCK = re.compile(
    r"""\s*+(?:---[ \t]*\n(?P<yaml>\s*+(?:\#.*\n)*+["']?[\w.-][\w. -]*+["']?:(?s:.*?))^(?:---|\.\.\.)
         |\+\+\+[ \t]*\n(?P<toml>(?s:.*?))^\+\+\+)[ \t]*$""",
    re.MULTILINE | re.VERBOSE,
)
_TITLE = re.compile(r"^title[ \t]*[:=](?:[ \t]*[>|][+-]?$)?(.*(?:\n[ \t]+.*)*)\n", re.M | re.I)


class FrontMatter(NamedTuple):
    title: str
    comment: str
    """The other fields, as an HTML comment: kept for the author and hidden from the learner."""
    body: str
    """The rest of the file, on its original line numbers."""


def split_front_matter(text: str) -> FrontMatter:
    block = _BLOCK.match(text)
    if not block:
        return FrontMatter("", "", text)
    fields = block["yaml"] or block["toml"]
    title = _TITLE.search(fields)
    others = _TITLE.sub("", fields, count=1).strip().replace("-->", "-- >")
    return FrontMatter(
        _unquoted(" ".join(title[1].split())) if title else "",
        f"<!--\n{others}\n-->" if others else "",
        "\n" * block[0].count("\n") + text[block.end() :],
    )


def _unquoted(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] == '"':
        return re.sub(r'\\(["\\])', r"\1", value[1:-1])
    if len(value) > 1 and value[0] == value[-1] == "'":
        return value[1:-1].replace("''", "'")
    return value
