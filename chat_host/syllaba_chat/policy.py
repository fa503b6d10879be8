"""An agent may use Syllaba's tools and read inside the course. Everything else is refused."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from syllaba.chats.refusals import Action, course_path
from syllaba.chats.transcript import FOLDER
from syllaba_chat.messages import field, items, text
from syllaba_chat.tool_calls import ToolCall, command_line

_LEAVES_ITS_FOLDER = re.compile(
    r"(^|[{,])([/\\~]|[A-Za-z]:)|(^|[/\\{,])\.\.($|[/\\},])|\.syllaba", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Attempt:
    """A request to refuse, as the engine's `record_refusal` takes it. The engine keeps less than this."""

    tool: str
    action: Action
    path: str | None = None
    command: str | None = None


@dataclass(frozen=True, slots=True)
class Policy:
    root: Path
    chat: str
    is_ours: Callable[[ToolCall], bool]
    scoped: bool = False
    """It is limited to a section, so it may read no file."""
    empty_folder: Path | None = None
    """Its session's folder, where that is not the course. Its files are taken as meant for the course."""
    may_search_root: bool = True
    command_in_title: bool = False
    tool_name: Callable[[ToolCall], str | None] = lambda call: call.name

    def objection_to(self, call: ToolCall) -> Attempt | None:
        """`None` allows the call."""
        if self.is_ours(call):
            return None
        tool, action = self.tool_name(call) or call.action, call.action
        paths = [self._as_meant(path) for path in call.paths]
        if (command := call.command(in_title=self.command_in_title)) or action == "execute":
            return Attempt(tool, "execute", command=command)
        if action in ("fetch", "other"):
            return Attempt(tool, action, paths[0] if call.announced_paths else None)
        if action not in ("read", "search") or self.scoped:
            return Attempt(tool, action, next(iter(paths), None))
        for path in paths:
            if not self._may_read(path, action):
                return Attempt(tool, action, path)
        # A search by pattern starts in the course; any other call that names no file could reach anything.
        if not (paths or call.searches_files) or not all(map(self._may_match, call.patterns)):
            return Attempt(tool, action)
        return None

    def _as_meant(self, path: str) -> str:
        if self.empty_folder is None or "://" in path or "\0" in path or path.startswith("~"):
            return path
        inside = course_path(self.empty_folder, path)
        return os.path.join(self.empty_folder, path) if inside is None else inside.as_posix()

    def _may_read(self, path: str, action: Action) -> bool:
        inside = course_path(self.root, path)
        if inside is None or (action == "search" and not inside.parts and not self.may_search_root):
            return False
        # The journal holds other chats' requests, as their transcripts do. Some disks ignore letter case.
        private = inside.as_posix().lower().split("/")[0] == ".syllaba"
        return not private or inside.as_posix() == f"{FOLDER}/{self.chat}.jsonl"

    def _may_match(self, pattern: str) -> bool:
        return not _LEAVES_ITS_FOLDER.search(pattern.removeprefix(f"{self.root.as_posix()}/"))


def unoffered_request(method: str, parameters: Any) -> Attempt:
    """Describe a request for something that the host never offered, such as its files or a terminal."""
    if method.startswith("terminal/"):
        return Attempt(method, "execute", command=command_line(parameters))
    if method.startswith("fs/"):
        return Attempt(method, "read" if "read" in method else "edit", text(parameters, "path"))
    return Attempt(method, "other")


def permission_answer(request: Any, *, allow: bool) -> dict[str, Any]:
    """Options are chosen by kind, since their ids and order vary.

    A lasting answer is a last resort: the agent may apply it to requests that the host then never sees.
    """
    for kind in ("allow_once", "allow_always") if allow else ("reject_once", "reject_always"):
        for option in items(request, "options"):
            if field(option, "kind") == kind:
                return {"outcome": {"outcome": "selected", "optionId": field(option, "optionId")}}
    return {"outcome": {"outcome": "cancelled"}}
