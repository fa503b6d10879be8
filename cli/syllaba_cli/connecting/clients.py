"""Where each MCP client keeps the servers that it offers in every project."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Client:
    title: str
    file: Callable[[], Path]
    next_step: str
    servers: str = "mcpServers"


def _named(variable: str, default: str) -> Path:
    return Path(named) if os.path.isabs(named := os.environ.get(variable, "")) else Path.home() / default


def _application_data() -> Path:
    system: str = sys.platform
    if system == "darwin":
        return Path.home() / "Library/Application Support"
    return _named("APPDATA", "AppData/Roaming") if system == "win32" else _named("XDG_CONFIG_HOME", ".config")


def _claude_desktop() -> Path:
    name, system = "Claude/claude_desktop_config.json", str(sys.platform)
    # As an MSIX package, it sees its own copy of a file in place of the one in APPDATA.
    packages = _named("LOCALAPPDATA", "AppData/Local").glob("Packages/Claude_*") if system == "win32" else ()
    files = [*(each / "LocalCache/Roaming" / name for each in sorted(packages)), _application_data() / name]
    return next(filter(Path.is_file, files), files[0])


CLIENTS = {
    "claude-desktop": Client("Claude Desktop", _claude_desktop, "Quit Claude Desktop and open it again."),
    "claude-code": Client(
        "Claude Code",
        lambda: _named("CLAUDE_CONFIG_DIR", "") / ".claude.json",
        "Start Claude Code again. `syllaba agents install` in a course adds the skills and hooks.",
    ),
    "cursor": Client("Cursor", lambda: Path.home() / ".cursor/mcp.json", "Restart Cursor."),
    "vscode": Client(
        "VS Code",
        lambda: _application_data() / "Code/User/mcp.json",
        "In VS Code, run `MCP: List Servers` and start syllaba.",
        servers="servers",
    ),
}
