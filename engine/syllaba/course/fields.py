"""Field types. Their markers tell references, merging and the element tree what a field is."""

import re
from collections.abc import Callable
from enum import Enum, auto
from functools import lru_cache, partial
from inspect import Signature
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from syllaba.course import ids, paths


class Role(Enum):
    PROSE = auto()
    """Wording that a learner reads. It merges by sentence."""
    MARKDOWN = auto()
    """May link to screens, terms and media, and show variables."""
    OPEN = auto()
    """JSON of any shape, whose strings are Markdown or paths under media/."""
    SHARED = auto()
    """Its values on all siblings make one fact, such as which option is right."""
    LISTING = auto()
    """The ids of children that have their own files."""

    # Roles are keys in the innermost loops, and Enum's own hash runs in Python.
    __hash__ = object.__hash__


class Holds:
    """Marks a list of child elements of one group."""

    def __init__(self, group: str) -> None:
        self.group = group


class Refers:
    """Marks the id of an element that has one of these types, groups or traits."""

    def __init__(self, to: tuple[str, ...]) -> None:
        self.to = to


class Uses:
    """Marks a value that names a file of the course."""

    def __init__(self, path: str = "{}") -> None:
        self.path = path


Pointer = Role | Refers | Uses


empty: Callable[[], list[Any]] = partial(list)
"""A list's default. For `list` itself, pydantic would load a tokenizer to find the signature."""
vars(empty)["__signature__"] = Signature()


def _course_path(path: str) -> str:
    if paths.leaves_course(path) or "\\" in path or not paths.is_journaled(path) or "/" not in path:
        raise ValueError("should be a file inside the course, such as media/map.png")
    return path


@lru_cache(maxsize=4096)
def _published_path(path: str) -> str:
    if not _course_path(path).startswith(paths.PUBLISHED):
        raise ValueError(f"should be under {', '.join(paths.PUBLISHED)}: nothing else is published")
    return path


def shaped(pattern: str, shape: str) -> AfterValidator:
    """Says in words what is wrong. Unlike pydantic's own patterns, it is compiled only if it is needed."""

    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"should be {shape}")
        return text

    return AfterValidator(check)


Id = Annotated[str, Field(pattern=f"^{ids.PATTERN}$", max_length=ids.LONGEST)]
Prose = Annotated[str, Role.PROSE]
Markdown = Annotated[str, Role.PROSE, Role.MARKDOWN]
MediaPath = Annotated[str, AfterValidator(_published_path), Uses()]
SourcePath = Annotated[str, AfterValidator(_course_path), Uses()]
WebAddress = Annotated[
    str,
    shaped(r"(?i)https?://[^\s/?#\\\x00-\x1f]+[^\s\x00-\x1f]*", "a web address that starts with https://"),
]
Percent = Annotated[float, Field(ge=0, le=100)]
Value = bool | float | str

ScreenId = Annotated[str, Refers(("screen",))]
VariableId = Annotated[str, Refers(("variable",))]
QuestionId = Annotated[str, Refers(("question",))]
