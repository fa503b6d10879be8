"""The agents that Syllaba knows how to start and restrain. Adding one takes a file and a line here."""

import os
import shlex
from dataclasses import replace

from syllaba.errors import Rejected
from syllaba_chat.profiles.claude import CLAUDE
from syllaba_chat.profiles.profile import Profile

__all__ = ["PROFILES", "Profile", "profile_for_command", "profile_named", "recognised"]

PROFILES = {"claude": CLAUDE}


def profile_named(name: str) -> Profile:
    if name not in PROFILES:
        hint = f"Choose from: {', '.join(PROFILES)}. Start any other ACP agent with --agent-command."
        raise Rejected("unknown-agent", f"There is no agent called {name!r}.", hint)
    return PROFILES[name]


def profile_for_command(command: str) -> Profile:
    """The command is split into words as a shell would split it, but no shell runs."""
    hint = 'Give a program and its arguments, such as "my-agent --acp".'
    try:
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise Rejected("bad-agent-command", f"The agent's command cannot be read: {error}.", hint) from None
    if not words:
        raise Rejected("bad-agent-command", "The agent's command is empty.", hint)
    return Profile(command=(os.path.expanduser(words[0]), *words[1:]))


def recognised(profile: Profile, introduced_as: str | None) -> Profile:
    """A known agent writes unasked without its profile, so it gets it even when started by a command."""
    for known in PROFILES.values():
        if profile.name is None and introduced_as and known.introduces_itself_as == introduced_as:
            return replace(known, command=profile.command)
    return profile
