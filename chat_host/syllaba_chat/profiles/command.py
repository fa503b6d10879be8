"""An agent's command line."""

import os
import re
import shlex

from syllaba.errors import Rejected
from syllaba_chat.profiles.profile import Profile


def split_command(command: str) -> tuple[str, ...]:
    """Into words as a shell would split it, but no shell runs."""
    hint = 'Give a program and its arguments, such as "my-agent --acp".'
    try:
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise Rejected("bad-agent-command", f"The agent's command cannot be read: {error}.", hint) from None
    if not words:
        raise Rejected("bad-agent-command", "The agent's command is empty.", hint)
    return os.path.expanduser(words[0]), *words[1:]


def starts(words: tuple[str, ...], profile: Profile) -> bool:
    """Whether the command runs that agent's program, or names its package as `npx` takes it."""
    if not profile.package:
        return False
    program = re.sub(r"\.(cmd|exe)$", "", os.path.basename(words[0]).lower())
    package = re.compile(rf"(^|node_modules/){re.escape(profile.package)}($|[@/])")
    return program == profile.command[0] or any(package.search(word.replace("\\", "/")) for word in words)
