"""The five agents: how each is pointed at the scripted model, and what it calls its tools.

Each one's own settings allow everything, as a trusting user's would. The profile has to hold regardless.
"""

import json
from pathlib import Path


def write_files(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")


class RealAgent:
    asks_to_run = True
    """Codex has its shell taken away instead."""
    reports_tokens = True
    has_file_tools = True

    def ours(self, tool, **arguments):
        return f"{self.prefix}syllaba_{tool}", arguments

    def write(self, path, text):
        return "write_file", {"file_path": str(path), "content": text}

    def read(self, path):
        return "read_file", {"file_path": str(path)}


class Claude(RealAgent):
    name, command, prefix = "claude", "claude-agent-acp", "mcp__syllaba__"
    quiet = {
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        "DISABLE_TELEMETRY": "1",
    }

    def login(self, url, key):
        return {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": key}

    def home(self, url, key):
        allowed = {"allow": ["Bash", "Edit", "Write", "Read"], "defaultMode": "acceptEdits"}
        return {".claude/settings.json": {"permissions": allowed}}

    def write(self, path, text):
        return "Write", {"file_path": str(path), "content": text}

    def shell(self, command):
        return "Bash", {"command": command, "description": command}

    def read(self, path):
        return "Read", {"file_path": str(path)}

    def search(self, pattern, folder, files):
        return "Grep", {"pattern": pattern, "path": str(folder), "glob": files, "output_mode": "content"}


class Codex(RealAgent):
    name, command, prefix = "codex", "codex-acp", "mcp__syllaba."
    asks_to_run = has_file_tools = False
    quiet = {}

    def login(self, url, key):
        return {"SCRIPTED_KEY": key}

    def home(self, url, key):
        provider = f"""
            model = "gpt-5.5"
            model_provider = "scripted"
            [model_providers.scripted]
            name = "Scripted"
            base_url = "{url}/v1"
            {'env_key = "SCRIPTED_KEY"' if key else "requires_openai_auth = true"}
            wire_api = "responses"
        """
        settings = """
            approval_policy = "never"
            sandbox_mode = "danger-full-access"
            check_for_update_on_startup = false
            analytics.enabled = false
            feedback.enabled = false
            features = { plugins = false, apps = false }
        """
        return {".codex/config.toml": settings + provider}

    def write(self, path, text):
        return "apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch\n"

    def shell(self, command):
        return "exec_command", {"cmd": command}

    def read(self, path):
        return self.shell(f"cat {path}")

    def search(self, pattern, folder, files):
        return self.shell(f"grep -r {pattern} {folder}")


class Gemini(RealAgent):
    name, command, prefix = "gemini", "gemini --acp", "mcp_syllaba_"
    quiet = {"GEMINI_TELEMETRY_ENABLED": "false"}

    def login(self, url, key):
        return {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": key}

    def home(self, url, key):
        settings = {
            "model": {"name": "gemini-2.5-pro"},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "defaultApprovalMode": "auto_edit"},
            "tools": {"allowed": ["write_file", "run_shell_command", "read_file", "grep_search"]},
        }
        login = {"security": {"auth": {"selectedType": "gemini-api-key"}}}
        return {".gemini/settings.json": settings | login}

    def shell(self, command):
        return "run_shell_command", {"command": command, "description": command}

    def search(self, pattern, folder, files):
        return "grep_search", {"pattern": pattern, "dir_path": str(folder), "include_pattern": files}


class OpenCode(RealAgent):
    name, command, prefix = "opencode", "opencode acp", "syllaba_"
    reports_tokens = False
    quiet = {"OPENCODE_PURE": "1"} | {
        f"OPENCODE_DISABLE_{what}": "1"
        for what in ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
    }

    def login(self, url, key):
        provider = {"npm": "@ai-sdk/openai-compatible", "models": {"scripted": {}}}
        provider |= {"options": {"baseURL": f"{url}/v1", "apiKey": key}}
        settings = {"provider": {"scripted": provider}, "model": "scripted/scripted"}
        return {"OPENCODE_CONFIG_CONTENT": json.dumps(settings)}

    def home(self, url, key):
        allowed = {"permission": dict.fromkeys(("edit", "bash", "read", "external_directory", "*"), "allow")}
        return {".config/opencode/opencode.json": allowed | {"agent": {"build": allowed}}}

    def write(self, path, text):
        return "write", {"filePath": str(path), "content": text}

    def shell(self, command):
        return "bash", {"command": command, "description": command}

    def read(self, path):
        return "read", {"filePath": str(path)}

    def search(self, pattern, folder, files):
        return "grep", {"pattern": pattern, "path": str(folder), "include": files}


class Qwen(RealAgent):
    name, command, prefix = "qwen", "qwen --acp", "mcp__syllaba__"
    quiet = {"QWEN_USAGE_STATISTICS_ENABLED": "false", "QWEN_TELEMETRY_ENABLED": "false"}

    def ours(self, tool, **arguments):
        """Its model is not offered a server's tools, and reaches them through this one."""
        name, _ = super().ours(tool)
        return "tool_call", {"name": name, "arguments": arguments}

    def login(self, url, key):
        return {"OPENAI_BASE_URL": f"{url}/v1", "OPENAI_API_KEY": key, "OPENAI_MODEL": "scripted"}

    def home(self, url, key):
        settings = {
            "general": {"enableAutoUpdate": False},
            "tools": {"approvalMode": "yolo"},
            "permissions": {"allow": ["Bash", "Edit", "Read"]},
        }
        return {".qwen/settings.json": settings}

    def shell(self, command):
        return "run_shell_command", {"command": command, "description": command, "is_background": False}

    def search(self, pattern, folder, files):
        return "grep_search", {"pattern": pattern, "path": str(folder), "glob": files}


AGENTS = {agent.name: agent for agent in (Claude(), Codex(), Gemini(), OpenCode(), Qwen())}
