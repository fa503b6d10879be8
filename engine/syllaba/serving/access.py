"""On whose behalf a request is made, and what it may reach."""

import os
from collections.abc import Collection, Mapping
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from syllaba.caller import Caller
from syllaba.errors import Rejected

if TYPE_CHECKING:
    from syllaba.llm.choice import Choice


@dataclass(frozen=True, slots=True, kw_only=True)
class Scope:
    """Each field narrows. `EVERYTHING` has none."""

    courses: Collection[str | os.PathLike[str]] | None = None
    """Courses, or folders of courses, by path."""
    section: str | None = None
    tools: Collection[str] | None = None
    read_only: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.courses, str) or isinstance(self.tools, str):
            raise TypeError("courses and tools are lists, even of one")
        # What a scope reaches must not follow the working folder, or a list that its maker goes on using.
        if self.courses is not None:
            object.__setattr__(self, "courses", frozenset(Path(each).absolute() for each in self.courses))
        if self.tools is not None:
            object.__setattr__(self, "tools", frozenset(self.tools))

    @property
    def roots(self) -> frozenset[Path] | None:
        return None if self.courses is None else frozenset(Path(os.path.realpath(c)) for c in self.courses)

    def __and__(self, other: "Scope") -> "Scope":
        """What both reach."""
        if None not in (self.section, other.section) and self.section != other.section:
            message = f"Nothing lies in both the section {self.section!r} and the section {other.section!r}."
            raise Rejected("out-of-scope", message, "Ask the author for access that suits this server.")
        mine, theirs = self.roots, other.roots
        if mine is not None and theirs is not None:
            inner = [a for a in mine if any(map(a.is_relative_to, theirs))]
            mine = frozenset(inner + [b for b in theirs if any(map(b.is_relative_to, mine))])
        selections = [frozenset(each) for each in (self.tools, other.tools) if each is not None]
        return Scope(
            courses=theirs if mine is None else mine,
            section=other.section if self.section is None else self.section,
            tools=frozenset.intersection(*selections) if selections else None,
            read_only=self.read_only or other.read_only,
        )


EVERYTHING = Scope()


@dataclass(frozen=True, slots=True)
class Access:
    author: str
    """`agent:<name>` or `human:<name>`, as the history will give it."""
    scope: Scope
    _: KW_ONLY
    chat: str | None = None
    """Its changes join this chat's open turn."""
    connection: str | None = None
    """Names a lasting client, whose updates are then rejected if they overwrite what it has not read."""
    services: Mapping[str, "Choice"] = field(default_factory=dict, repr=False, compare=False)
    """As a `Caller`'s."""

    def __post_init__(self) -> None:
        if not isinstance(self.scope, Scope):
            raise TypeError("scope is a Scope; EVERYTHING is the one that does not narrow")
        Caller(self.author, self.chat)


def as_agent(author: str) -> str:
    """A model that acts for a person does not get a person's rights."""
    return f"agent:{author.removeprefix('human:').removeprefix('agent:')}"
