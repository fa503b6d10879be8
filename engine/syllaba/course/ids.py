"""Ids: lower-case slugs that people and agents use to name elements."""

import os
import re
import unicodedata
from typing import TypeGuard

COURSE = "course"
PLAN = "plan"
PATTERN = r"[a-z0-9][a-z0-9_-]*"
LONGEST = 80
_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"


def is_id(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and len(value) <= LONGEST and re.fullmatch(PATTERN, value) is not None


def slug(words: str, longest: int = 40) -> str:
    """The Latin letters and digits of `words`, joined by hyphens. It may be empty."""
    plain = unicodedata.normalize("NFKD", words[: longest * 4].casefold()).encode("ascii", "ignore").decode()
    joined = "-".join(re.findall(r"[a-z0-9]+", plain.replace("'", "")))
    if len(joined) > longest:
        joined = joined[: longest + 1].rpartition("-")[0] or joined[:longest]
    return joined


def made_id(words: str, otherwise: str = "x") -> str:
    """An id that ends in random characters, so that two clones of a course do not make the same one."""
    stem = slug(words, 32)
    ending = "".join(_ALPHABET[byte % 32] for byte in os.urandom(4 if stem else 7))
    return f"{stem or otherwise}-{ending}"


def mentions(text: str, id: str) -> bool:
    return re.search(rf"(?<![a-z0-9_-]){re.escape(id)}(?![a-z0-9_-])", text) is not None
