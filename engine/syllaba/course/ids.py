"""Ids: lower-case slugs that people and agents use to name elements."""

import os
import re
import unicodedata
from typing import TypeGuard

COURSE = "course"
PLAN = "plan"
PATTERN = r"[a-z0-9][a-z0-9_-]*"
LONGEST = 80
_ID = re.compile(PATTERN)
_ALPHABET = b"0123456789abcdefghjkmnpqrstvwxyz" * 8
"""A character for each byte."""
_WORDS_ALONE = bytes(each if each in b"0123456789abcdefghijklmnopqrstuvwxyz" else 32 for each in range(256))


def is_id(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and len(value) <= LONGEST and _ID.fullmatch(value) is not None


def slug(words: str, longest: int = 40) -> str:
    """The Latin letters and digits of `words`, joined by hyphens. It may be empty."""
    plain = unicodedata.normalize("NFKD", words[: longest * 4].casefold()).encode("ascii", "ignore")
    joined = b"-".join(plain.translate(_WORDS_ALONE, delete=b"'").split()).decode()
    if len(joined) > longest:
        joined = joined[: longest + 1].rpartition("-")[0] or joined[:longest]
    return joined


def made_id(words: str, otherwise: str = "x") -> str:
    """An id that ends in random characters, so that two clones of a course do not make the same one."""
    stem = slug(words, 32)
    ending = os.urandom(4 if stem else 7).translate(_ALPHABET).decode()
    return f"{stem or otherwise}-{ending}"


def mentions(text: str, id: str) -> bool:
    return re.search(rf"(?<![a-z0-9_-]){re.escape(id)}(?![a-z0-9_-])", text) is not None
