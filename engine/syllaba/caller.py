"""Who is calling, and what they may do."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from syllaba.errors import Rejected

if TYPE_CHECKING:
    from syllaba.llm.choice import Choice

EXTERNAL = "external"
ACT_AS_PERSON = "A script that acts for a person sets SYLLABA_AUTHOR=human:<name>."
_AUTHOR = re.compile(r"(human|agent):[^\s\x00-\x1f\ud800-\udfff][^\x00-\x1f\x7f-\x9f\ud800-\udfff]{0,99}")
_CHAT = re.compile(r"[A-Za-z0-9_-]{1,100}")

Progress = Callable[[int, int | None, str], None]
"""Tells the caller how much is done, of how much, and what is being done. Raising `Rejected` cancels."""


def check_chat(chat: str) -> str:
    if not _CHAT.fullmatch(chat):
        raise Rejected("bad-chat", f"{chat!r} is not a chat id.", "Use up to 100 letters, digits, - and _.")
    if os.name == "nt":
        from syllaba.course.paths import is_portable

        if not is_portable(chat):
            raise Rejected("bad-chat", f"On Windows, {chat!r} is the name of a device.", "Choose another id.")
    return chat


@dataclass(frozen=True, slots=True)
class Caller:
    """Every call carries one. The engine takes none of this from the environment."""

    author: str
    """`human:<name>` or `agent:<name>`."""
    chat: str | None = None
    """An agent's changes join this chat's open turn."""
    section: str | None = None
    """The scope: the only section that the caller can see and change."""
    tools: frozenset[str] | None = None
    """The operations that the caller may use; `None` allows all."""
    read_only: bool = False
    allow_read: tuple[Path, ...] = ()
    """Folders outside the course that an agent's import may read."""
    allow_write: tuple[Path, ...] = ()
    """The exact places outside `dist/` that an agent's build, export or backup may write."""
    waits: bool = False
    """Waits however long a look takes, as a command does. An agent's client gives up after a while."""
    connection: str | None = None
    """Names a lasting client. Its updates are rejected when they would overwrite what it has not read."""
    courses: frozenset[Path] | None = None
    """The scope: the only courses, or folders of courses, that the caller can reach. Paths are resolved."""
    own_tools: tuple[Any, ...] = ()
    """Each `Operation` that an embedding program has added. The journal must not import that type."""
    keys: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    """Models' keys, by their server's origin, for a caller who has them elsewhere than in the environment."""
    services: Mapping[str, "Choice"] = field(default_factory=dict, repr=False, compare=False)
    """By purpose, in place of those in the settings. Their use needs a person's approval all the same."""

    def __post_init__(self) -> None:
        if not _AUTHOR.fullmatch(self.author):
            raise Rejected(
                "bad-author", f"{self.author!r} is not an author.", "Write human:<name> or agent:<name>."
            )
        if self.chat is not None:
            check_chat(self.chat)

    def reaches(self, course: Path) -> bool:
        return self.courses is None or any(map(course.is_relative_to, self.courses))

    def may_write(self, place: Path) -> bool:
        """Whether the caller may write outside `dist/`, at this place. It has no link in it."""
        return not self.is_agent or any(place == Path(os.path.realpath(each)) for each in self.allow_write)

    def check_is_person(self, decision: str) -> None:
        if self.is_agent:
            message = f"{decision} is a person's decision, and you are {self.author}."
            raise Rejected("person-only", message, f"Ask the author to run it. {ACT_AS_PERSON}")

    @property
    def is_hurried(self) -> bool:
        return self.is_agent and not self.waits

    @property
    def is_agent(self) -> bool:
        return self.author.startswith("agent:")
