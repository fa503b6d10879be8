"""Running the puppet agent, and reading what a chat left behind."""

import json
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

PUPPET = (sys.executable, "-I", "-S", Path(__file__).with_name("puppet.py").as_posix())
PUPPET_COMMAND = shlex.join(PUPPET)


def script(*steps):
    return json.dumps(steps)


def update(id, words):
    return "call", ["syllaba_update", {"id": id, "set": {"text": words}}]


def replies(turn):
    """What each of the puppet's steps got."""
    return [json.loads(line) for line in turn["reply"].splitlines() if line]


def records(root, chat):
    return [json.loads(line) for line in (root / f".syllaba/chats/{chat}.jsonl").read_bytes().splitlines()]


def is_gone(pid):
    """A killed process takes a moment to die, and stays listed as a zombie where nothing reaps it."""
    assert os.name == "posix"
    for _ in range(100):
        state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
        if state.strip()[:1] in ("", "Z"):
            return True
        time.sleep(0.05)
    return False
