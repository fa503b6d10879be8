"""What an agent has said about one of its tool calls."""

import re
import shlex
import shutil
from typing import Any, cast, get_args

from syllaba.chats.programs import program_of
from syllaba.chats.refusals import Action
from syllaba_chat.messages import field, items, merged, text

_PATH_ARGUMENTS = (
    *("file_path", "filePath", "filepath", "notebook_path", "absolute_path", "path", "dir_path", "directory"),
    *("source", "destination"),
)
_USUAL_PROGRAMS = frozenset(
    (
        "cd",
        "curl",
        "ffmpeg",
        "git",
        "magick",
        "node",
        "npm",
        "npx",
        "pandoc",
        "pip",
        "python",
        "python3",
        "rg",
    )
)
_SENTENCE = re.compile(r"[A-Z][a-z]*(?![\w=])")


class ToolCall:
    """Agents spread a call over several messages, and a permission request may repeat only its id."""

    def __init__(self) -> None:
        self.fields: dict[str, Any] = {}
        self.first_title: str | None = None
        """The title with which it was announced, before its arguments were known."""

    def merge(self, update: Any) -> None:
        if field(update, "sessionUpdate") == "tool_call":
            self.first_title = text(update, "title")
        for key, value in update.items() if isinstance(update, dict) else ():
            earlier = self.fields.get(key)
            if key == "_meta" and isinstance(earlier, dict) and isinstance(value, dict):
                self.fields[key] = merged(earlier, value)
            # OpenCode calls a read or an edit "other" when it asks to leave its own folder.
            elif value not in (None, {}, []) and (key, value) != ("kind", "other"):
                self.fields[key] = value
        # A call without arguments is not one whose arguments are unknown.
        if field(update, "rawInput") == {}:
            self.fields.setdefault("rawInput", {})

    @property
    def action(self) -> Action:
        kind = text(self.fields, "kind")
        return cast(Action, kind) if kind in get_args(Action) else "other"

    @property
    def name(self) -> str | None:
        """Never the title, which holds content."""
        return (
            text(self.fields, "name")
            or text(self.fields, "_meta", "claudeCode", "toolName")
            or text(self.fields, "_meta", "toolName")
        )

    @property
    def announced_paths(self) -> list[str]:
        """The files that the agent itself, rather than its model, says that the call touches."""
        places = items(self.fields, "locations") + items(self.fields, "content")
        return [path for place in places if (path := text(place, "path"))]

    @property
    def paths(self) -> list[str]:
        arguments = field(self.fields, "rawInput")
        named = [text(arguments, key) for key in _PATH_ARGUMENTS] + [
            text(p) for p in items(arguments, "paths")
        ]
        return self.announced_paths + [path for path in named if path]

    @property
    def searches_files(self) -> bool:
        """As opposed to the web, which some agents also call a search."""
        return self.action == "search" and bool(self.patterns or text(self.fields, "rawInput", "pattern"))

    @property
    def patterns(self) -> list[str]:
        """A search's patterns, which can name folders of their own."""
        arguments = field(self.fields, "rawInput")
        is_grep = "grep" in (self.name or self.first_title or "").lower().split("_")[:1]
        keys = ("glob", "include", "include_pattern", *(() if is_grep else ("pattern",)))
        return [pattern for key in keys if (pattern := text(arguments, key))]

    def command(self, *, in_title: bool) -> str | None:
        """`in_title` is for an agent that is known to give a command as the title."""
        if command := command_line(field(self.fields, "rawInput")):
            return command
        title = text(self.fields, "title")
        if self.action != "execute" or not title or _SENTENCE.match(title):
            return None
        # Another agent's title may be prose, whose first word must not be kept as a program.
        program = program_of(title)
        return title if in_title or program in _USUAL_PROGRAMS or shutil.which(program) else None


def command_line(arguments: Any) -> str | None:
    """A `command` given as a line, as a list of words, or as a program with `args`."""
    line, rest = text(arguments, "command"), items(arguments, "args")
    words = [line, *rest] if line and rest else items(arguments, "command")
    return shlex.join(text(word) or "" for word in words) if words else line
