"""Field types. Their markers tell references, merging and the element tree what a field is."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated

from pydantic import AfterValidator, Field

from syllaba.course import ids, paths


class Role(Enum):
    PROSE = auto()
    """Merges by sentence."""
    MARKDOWN = auto()
    """May link to screens and media."""
    FILE = auto()
    """Names a file of the course."""
    SHARED = auto()
    """Its values on all siblings make one fact, such as which option is right."""
    LISTING = auto()
    """The ids of children that have their own files."""


@dataclass(frozen=True)
class Holds:
    """Marks a list of child elements of one group."""

    group: str


def _media_path(path: str) -> str:
    if paths.leaves_course(path) or "\\" in path or not paths.is_journaled(path) or "/" not in path:
        raise ValueError("should be a file inside the course, such as media/map.png")
    return path


Id = Annotated[str, Field(pattern=f"^{ids.PATTERN}$", max_length=ids.LONGEST)]
Prose = Annotated[str, Role.PROSE]
Markdown = Annotated[str, Role.PROSE, Role.MARKDOWN]
MediaPath = Annotated[str, AfterValidator(_media_path), Role.FILE]
