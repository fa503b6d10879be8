"""Syllaba's own agent, for people who have only an API key or a local model."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace

from syllaba import extras
from syllaba.errors import Rejected
from syllaba.llm.choice import MODELS_VARIABLE, choose
from syllaba_chat.profiles.profile import Profile

BUILTIN = Profile(
    # -P keeps the files of its working folder from being imported.
    command=(sys.executable, "-P", "-m", "syllaba_chat.builtin"),
    name="builtin",
    about="Syllaba's own, with your API key or a local model",
    starts_apart=False,
    install=extras.install_hint("llm"),
    log_in="Start the chat again once the variable is set.",
)


def lacks_extra(profile: Profile) -> bool:
    return profile.command == BUILTIN.command and not extras.is_installed("llm")


def with_models(profile: Profile, models: Sequence[str], keys: Mapping[str, str] | None = None) -> Profile:
    """Later models are spares. Whatever would stop the agent from starting is rejected here, at once."""
    if profile.command != BUILTIN.command:
        if models:
            hint = "Add --agent builtin. Other agents choose their model in their own settings."
            raise Rejected("bad-usage", "Only the built-in agent takes a model.", hint)
        return profile
    own = {name: value for name, value in profile.environment.items() if value is not None}
    choices, keys = choose(models, {**os.environ, **own}, keys), keys or {}
    chosen = {MODELS_VARIABLE: " ".join(models)} if models else {}
    chosen |= {each.key_variable: keys[each.origin] for each in choices if each.origin in keys}
    # The agent gets a key through a variable, which two servers on one host would both read.
    for each in choices:
        if chosen.get(each.key_variable) not in (None, keys.get(each.origin)):
            message = f"{each} would get the key that was pasted for another server."
            raise Rejected("bad-model", message, "Choose one model.")
    return replace(profile, environment={**profile.environment, **chosen})
