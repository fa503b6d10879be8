"""Telling Syllaba's tools from an agent's own. Each agent names them in its own way."""

from collections.abc import Collection

from syllaba.chats.refusals import EDITS
from syllaba_chat.messages import field, text
from syllaba_chat.tool_calls import ToolCall, command_line

SERVER = "syllaba"
_PREFIXES = ("", f"mcp__{SERVER}__", f"mcp_{SERVER}_", f"{SERVER}__", f"{SERVER}_")


def by_any_sign(call: ToolCall, tools: Collection[str]) -> bool:
    """For an agent with no profile. The first sign that is present decides, and the firmest come first."""
    meta, arguments = field(call.fields, "_meta"), field(call.fields, "rawInput")
    server = text(meta, "claudeCode", "mcpServer", "name") or text(meta, "gemini-cli", "mcp", "server_name")
    if server:
        return server == SERVER
    if call.name and _names_a_tool(call.name, tools):
        return True
    # A model chooses its arguments, and titles quote them: neither counts on a command or a file's edit.
    if command_line(arguments) or call.announced_paths or (call.action in EDITS and call.paths):
        return False
    if server := text(arguments, "server"):
        return (
            server == SERVER
            and arguments.keys() <= {"server", "tool", "arguments"}
            and call.action in ("execute", "other")
            and ("tool" not in arguments or text(arguments, "tool") in tools)
        )
    if call.name or call.action in ("execute", "fetch"):
        return False
    return _names_a_tool(text(call.fields, "title") or "", tools)


def _names_a_tool(name: str, tools: Collection[str]) -> bool:
    return any(name.startswith(prefix) and name.removeprefix(prefix) in tools for prefix in _PREFIXES)
