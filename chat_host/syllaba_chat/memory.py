"""What this user's machine keeps of a chat, outside the course, so that no course can supply it."""

import hashlib
import os
import shutil
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import orjson

from syllaba import settings


def course_home(root: Path) -> Path:
    return settings.folder() / "chats" / hashlib.sha256(os.fsencode(root)).hexdigest()[:16]


def chat_home(root: Path, chat: str) -> Path:
    return course_home(root) / chat


def forget(root: Path, chat: str) -> None:
    shutil.rmtree(chat_home(root, chat), ignore_errors=True)


@dataclass(slots=True)
class Memory:
    """The agent's own session, which it can take up again."""

    session: str
    agent: str
    section: str | None
    undone: dict[str, str] = field(default_factory=dict)
    """What the agent has been told of its turns: each batch that is `undone` or `partly undone`."""

    @classmethod
    def read(cls, home: Path) -> "Memory | None":
        with suppress(OSError, ValueError, TypeError):
            memory = cls(**orjson.loads((home / "session.json").read_bytes()))
            if isinstance(memory.session, str) and isinstance(memory.agent, str):
                return replace(memory, undone=dict(memory.undone))
        return None

    def write(self, home: Path) -> None:
        """If this fails, the chat resumes from its transcript instead."""
        with suppress(OSError):
            home.mkdir(parents=True, exist_ok=True)
            (home / "session.json").write_bytes(orjson.dumps(asdict(self)))
