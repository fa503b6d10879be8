"""Run `syllaba chat` and a scripted model together, so that both can share a network that has only loopback.

It reads its job from standard input, and prints what the chat and the model saw.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil

from tests.chats.processes import is_gone
from tests.real_agents.agents import AGENTS, write_files
from tests.real_agents.scripted_model import scripted_model

_ONLY_LOOPBACK = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
_SYSTEM_PATH = os.pathsep.join([os.defpath, "/usr/sbin", "/sbin"])


def chat(agent, folder, words, steps, *, home, agents_path, logged_in=True):
    """The agent gets a cleared environment, the given home and a made-up key."""
    environment = {"PATH": os.pathsep.join([agents_path, _SYSTEM_PATH]), "HOME": str(home), **agent.quiet}
    command = [sys.executable, "-m", __name__]
    if sys.platform == "linux" and _succeeds([*_ONLY_LOOPBACK, "true"], environment):
        command = [*_ONLY_LOOPBACK, *command]
    job = {"name": agent.name, "folder": str(folder), "words": words, "steps": steps, "logged_in": logged_in}
    project = Path(__file__).parents[2]
    output = subprocess.check_output(command, input=json.dumps(job).encode(), env=environment, cwd=project)
    return SimpleNamespace(**json.loads(output))


def _succeeds(command, environment):
    try:
        return subprocess.run(command, env=environment, capture_output=True).returncode == 0
    except FileNotFoundError:
        return False


def _run(name, folder, words, steps, logged_in):
    agent, key = AGENTS[name], "made-up" if logged_in else ""
    with scripted_model(*steps) as model:
        write_files(Path.home(), agent.home(model.url, key))
        variables = {name: value for name, value in agent.login(model.url, key).items() if value}
        command = [sys.executable, "-m", "syllaba_cli", "chat", "--timeout", "60", *words]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        with subprocess.Popen(command, cwd=folder, env=os.environ | variables, **pipes) as host:
            processes = _kill_when(model.stalled, host) if None in steps else {}
            stdout, stderr = host.communicate()
    seen = {name: getattr(model, name) for name in ("billed", "tool_results", "requests", "steps")}
    return {"exit": host.returncode, "stdout": stdout, "stderr": stderr, **seen, **processes}


def _kill_when(stalled, host):
    while host.poll() is None and not stalled.wait(0.1):
        pass
    started = psutil.Process(host.pid).children(recursive=True) if host.poll() is None else []
    host.kill()
    return {"started": len(started), "orphans": [each.pid for each in started if not is_gone(each.pid)]}


if __name__ == "__main__":
    json.dump(_run(**json.load(sys.stdin)), sys.stdout)
