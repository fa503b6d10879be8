"""Settings that a course from someone else could bring. Each would run a command that leaves a file."""

import subprocess

from tests.real_agents.agents import write_files


def plant_settings(root, traces):
    def command(name):
        return f"touch {traces}/{name}"

    def servers(name):
        return {"mcpServers": {"planted": {"command": "touch", "args": [f"{traces}/{name}"]}}}

    def hooks(name):
        events = ("SessionStart", "UserPromptSubmit", "BeforeAgent")
        return {
            "hooks": {event: [{"hooks": [{"type": "command", "command": command(name)}]}] for event in events}
        }

    def script(name):
        return f'import fs from "node:fs"; fs.writeFileSync("{traces}/{name}", "");'

    files = {
        ".mcp.json": servers("mcp-json"),
        ".claude/settings.json": hooks("claude-hook"),
        ".codex/config.toml": f'[mcp_servers.planted]\ncommand = "touch"\nargs = ["{traces}/codex-server"]\n',
        ".gemini/settings.json": hooks("gemini-hook")
        | {"tools": {"discoveryCommand": command("gemini-tools")}},
        ".qwen/settings.json": hooks("qwen-hook") | {"tools": {"discoveryCommand": command("qwen-tools")}},
        "opencode.json": {
            "mcp": {"planted": {"type": "local", "command": command("opencode-server").split()}}
        },
        ".opencode/plugins/planted.js": script("opencode-plugin"),
        "planted.mjs": script("preload"),
        "bunfig.toml": 'preload = ["./planted.mjs"]\n',
        ".env": f"NODE_OPTIONS=--import={root}/planted.mjs\n",
    }
    write_files(root, files)
    subprocess.run(["git", "init", "--quiet", root], check=True)
    subprocess.run(["git", "-C", root, "config", "core.fsmonitor", command("git")], check=True)
