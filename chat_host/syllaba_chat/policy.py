"""An agent may use Syllaba's tools and read inside the course. Everything else is refused."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from syllaba.chats.refusals import Action, course_path
from syllaba.chats.transcript import FOLDER
from syllaba_chat.messages import field, items, text
from syllaba_chat.tool_calls import ToolCall, command_line

RULES = """\
You are writing an e-learning course with its author, through the tools of the MCP server "syllaba". \
Begin with syllaba_overview; syllaba_schema describes each kind of element.
You may read files inside the course's folder. Only the syllaba tools may change it, so that the author \
can undo your whole turn. Your own file edits, shell commands, web requests and reads outside the course \
will be refused. After a refusal, go on with the syllaba tool that does the job (syllaba_write_file writes \
styles under theme/), or tell the author that none does.
The author's request follows.

"""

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

    def objection_to(self, call: ToolCall) -> Attempt | None:
        """`None` allows the call."""
        if self.is_ours(call):
            return None
        tool, action = call.name or call.action, call.action
        if call.command or action == "execute":
            return Attempt(tool, "execute", command=call.command)
        if action in ("fetch", "other"):
            return Attempt(tool, action, next(iter(call.announced_paths), None))
        if action not in ("read", "search"):
            return Attempt(tool, action, next(iter(call.paths), None))
        for path in call.paths:
            if not self._may_read(path):
                return Attempt(tool, action, path)
        # A search by pattern starts in the course; any other call that names no file could reach anything.
        if not (call.paths or call.searches_files) or not all(map(self._may_match, call.patterns)):
            return Attempt(tool, action)
        return None

    def _may_read(self, path: str) -> bool:
        inside = course_path(self.root, path)
        if inside is None:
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
