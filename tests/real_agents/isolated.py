"""Run `syllaba chat` and a scripted model together, so that both can share a network that has only loopback.

It reads the model's steps from standard input, and prints what the chat and the model saw.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.real_agents.scripted_model import scripted_model

_ONLY_LOOPBACK = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
_SYSTEM_PATH = os.pathsep.join([os.defpath, "/usr/sbin", "/sbin"])


def chat(folder, words, steps, *, home, agents_path):
    """The agent gets a cleared environment, the given home and a made-up key."""
    environment = {
        "PATH": os.pathsep.join([agents_path, _SYSTEM_PATH]),
        "HOME": str(home),
        "ANTHROPIC_API_KEY": "made-up",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        "DISABLE_TELEMETRY": "1",
    }
    command = [sys.executable, "-m", __name__, "-C", str(folder), "chat", *words]
    if sys.platform == "linux" and _succeeds([*_ONLY_LOOPBACK, "true"], environment):
        command = [*_ONLY_LOOPBACK, *command]
    project = Path(__file__).parents[2]
    output = subprocess.check_output(command, input=json.dumps(steps).encode(), env=environment, cwd=project)
    return json.loads(output)


def _succeeds(command, environment):
    try:
        return subprocess.run(command, env=environment, capture_output=True).returncode == 0
    except FileNotFoundError:
        return False


if __name__ == "__main__":
    with scripted_model(*json.load(sys.stdin)) as model:
        done = subprocess.run(
            [sys.executable, "-m", "syllaba_cli", *sys.argv[1:]],
            env=os.environ | {"ANTHROPIC_BASE_URL": model.url},
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
    seen = {"billed": model.billed, "tool_results": model.tool_results() if model.requests else []}
    json.dump({"exit": done.returncode, "stdout": done.stdout, "stderr": done.stderr, **seen}, sys.stdout)
