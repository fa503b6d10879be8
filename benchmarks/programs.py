"""Starts Syllaba and its peers. A call that fails stops the benchmark, so no failure is ever timed."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters

SYLLABA = str(Path(sysconfig.get_path("scripts")) / "syllaba")
SERVE = (SYLLABA, "mcp", "--rate-limit", "0")
GIT, GIT_SERVER, JQ = map(shutil.which, ("git", "mcp-server-git", "jq"))
AUTHOR = "agent:benchmark"

_ENVIRONMENT = {
    name: value for name, value in os.environ.items() if not name.startswith(("SYLLABA_", "GIT_"))
}
# The user's git settings might sign commits or run hooks. An installed program has its bytecode cached.
_ENVIRONMENT |= {"SYLLABA_AUTHOR": AUTHOR, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
_ENVIRONMENT.pop("PYTHONDONTWRITEBYTECODE", None)


def run(*command: str | Path, folder: Path | None = None, **variables: str) -> bytes:
    done = subprocess.run(
        command, cwd=folder, env=_ENVIRONMENT | variables, stdin=subprocess.DEVNULL, capture_output=True
    )
    if done.returncode:
        raise RuntimeError(f"{command} failed: {(done.stdout + done.stderr).decode()}")
    return done.stdout


def python_file(name: str) -> list[str]:
    return [sys.executable, str(Path(__file__).parent / name)]


def connect(*command: str | Path, **variables: str) -> Client:
    program, *arguments = map(str, command)
    return Client(
        StdioServerParameters(command=program, args=arguments, env=_ENVIRONMENT | variables), mode="legacy"
    )


async def call(client: Client, tool: str, **arguments: Any) -> Any:
    result = await client.call_tool(tool, arguments)
    if result.is_error:
        raise RuntimeError(f"{tool} failed: {result.content}")
    return result.structured_content


def make_repository(folder: Path) -> Path:
    run("git", "init", "--quiet", folder=folder)
    settings = {"user.name": "Author", "user.email": "author@example.org", "maintenance.auto": "false"}
    for name, value in (settings | {"gc.auto": "0"}).items():
        run("git", "config", name, value, folder=folder)
    commit_all(folder)
    return folder


def commit_all(folder: Path) -> None:
    run("git", "add", "-A", folder=folder)
    run("git", "commit", "--quiet", "-m", "Edit", folder=folder)


def weighed(report: Path, *command: str | Path) -> list[str | Path]:
    """The command, wrapped so that it leaves its peak memory for `megabytes_in(report)`."""
    return [*command] if sys.platform == "win32" else [*python_file("weigh.py"), report, *command]


def megabytes_in(report: Path) -> float | None:
    return None if sys.platform == "win32" else int(report.read_text()) / 1e6
