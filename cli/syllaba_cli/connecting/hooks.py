"""Claude Code's hooks: their entries in its settings, and what each reports to the engine."""

import json
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from syllaba.caller import Caller
from syllaba.course import paths

if TYPE_CHECKING:
    from syllaba_cli.connecting.config_file import ConfigFile

_WRITERS = "Write|Edit|MultiEdit"
_EVENTS = {
    "UserPromptSubmit": "prompt",
    "PreToolUse": "editing",
    "PostToolUse": "edited",
    "Stop": "stop",
    "StopFailure": "stop",
    "Interrupt": "stop",
    "SessionEnd": "stop",
}
_WORDS = ["agents", "hook"]
_TIMEOUT = 15
_LONGEST_REQUEST = 10_000


def has_hooks(settings: "ConfigFile") -> bool:
    return any(_ours(settings.get(("hooks", event), list) or []) for event in _EVENTS)


def put_hooks(settings: "ConfigFile", start: list[str]) -> None:
    from copy import deepcopy

    from syllaba_cli.connecting import launch

    command = _command(start)
    for event, meaning in _EVENTS.items():
        groups = deepcopy(settings.get(("hooks", event), list) or [])
        for hook in (ours := _ours(groups)):
            if launch.is_launch(_words(hook)[: -len(_WORDS)]):
                hook.pop("args", None)
                hook.update(command)
        if not ours:
            matcher = {"matcher": _WRITERS} if meaning in ("editing", "edited") else {}
            groups.append(matcher | {"hooks": [{"type": "command", **command, "timeout": _TIMEOUT}]})
        settings.set(("hooks", event), groups)


def _command(start: list[str]) -> dict[str, Any]:
    """One line, if bash and PowerShell read it alike: `args` needs no shell, but older readers ignore it."""
    program = Path(start[0]).as_posix()
    if re.fullmatch(r"[\w./:-]+", program):
        return {"command": " ".join([program, *start[1:], *_WORDS])}
    return {"command": start[0], "args": [*start[1:], *_WORDS]}


def _words(hook: dict[str, Any]) -> list[str]:
    command, args = str(hook.get("command")), hook.get("args")
    return [command, *map(str, args)] if isinstance(args, list) else command.split()


def _ours(groups: list[Any]) -> list[dict[str, Any]]:
    lists = (group.get("hooks") for group in groups if isinstance(group, dict))
    hooks = (hook for each in lists if isinstance(each, list) for hook in each if isinstance(hook, dict))
    return [hook for hook in hooks if re.search(r"syllaba\S* agents hook\b", " ".join(_words(hook)))]


def report(message: bytes) -> None:
    """Tell the course what Claude Code has sent to a hook."""
    sent = json.loads(message)
    # In a chat, the host marks the turns.
    if (event := _EVENTS.get(sent["hook_event_name"])) is None or os.environ.get("SYLLABA_CHAT"):
        return
    folder = Path(os.environ.get("CLAUDE_PROJECT_DIR") or sent["cwd"])
    arguments = {"event": event, "session": sent["session_id"]}
    if event == "prompt":
        arguments["request"] = _text(sent["prompt"][:_LONGEST_REQUEST])
    elif event != "stop":
        file = Path(os.path.realpath(Path(sent["cwd"], sent["tool_input"]["file_path"])))
        # Most files that are no part of a course can be passed over before the engine is loaded.
        if not any(name in paths.FOLDERS or name in paths.ROOT_FILES for name in file.parts):
            return

    from syllaba import Course

    with Course.find(folder) as course:
        if event in ("editing", "edited"):
            path = file.relative_to(course.root).as_posix() if file.is_relative_to(course.root) else ""
            if not paths.is_journaled(path):
                return
            if event == "editing":
                arguments |= {"path": path, "changes": _changes(sent["tool_input"])}
        # The same author as the MCP server's, which takes the client's name unless the variable is set.
        name = os.environ.get("SYLLABA_AUTHOR", "").partition(":")[2] or "claude-code"
        course.run("syllaba_hook", arguments, Caller(f"agent:{name}", connection=sent["session_id"]))


def _changes(given: dict[str, Any]) -> list[dict[str, Any]]:
    if "content" in given:
        return [{"new": _text(given["content"])}]
    return [
        {
            "old": _text(edit["old_string"]),
            "new": _text(edit["new_string"]),
            "everywhere": edit.get("replace_all") in (True, "true"),
        }
        for edit in given.get("edits", [given])
    ]


def _text(text: str) -> str:
    """JavaScript's strings may hold half a character."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
