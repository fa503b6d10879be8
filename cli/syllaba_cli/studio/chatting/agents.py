"""The agents that a page can choose from. It gives a name, and never a command."""

import os
from dataclasses import dataclass
from typing import Literal

from syllaba import Rejected, definitions
from syllaba.llm.choice import MODELS_VARIABLE
from syllaba.operations.declare import Arguments
from syllaba_chat.demo import SCRIPTED, script
from syllaba_chat.profiles import Profile, all_profiles, profile_named
from syllaba_chat.profiles.builtin import BUILTIN, with_models
from syllaba_chat.profiles.installed import installed_agents
from syllaba_cli.studio.keyring import Keyring
from syllaba_cli.studio.web import Answer


class Choice(Arguments):
    agent: str
    model: str = ""
    ask: Literal["never", "removing", "changing"] = "never"

    @property
    def confirmed(self) -> list[str]:
        if self.ask == "changing":
            return [each.name for each in definitions() if not each.read_only]
        return ["syllaba_remove"] if self.ask == "removing" else []


@dataclass
class Agents:
    _keyring: Keyring

    def described(self) -> Answer:
        profiles = all_profiles()
        listed = [
            each | {"takes_model": profiles[each["name"]].command == BUILTIN.command}
            for each in installed_agents()
        ]
        demo = {
            "name": SCRIPTED.name,
            "about": SCRIPTED.about,
            "installed": True,
            "requests": [script.SAMPLE, script.LIVELIER],
        }
        return {
            "agents": listed + [demo] * (SCRIPTED.name not in profiles),
            "has_model": bool(os.environ.get(MODELS_VARIABLE, "").strip()),
        } | self._keyring.described()

    def profile(self, choice: Choice) -> Profile:
        profile = profile_named(choice.agent)
        if profile.command != BUILTIN.command:
            return profile
        return with_models(profile, [choice.model] if choice.model else [], self._keyring.keys)

    def keep_key(self, choice: Choice, key: str) -> None:
        if not choice.model:
            raise Rejected("no-model", "A key needs a model.", "Choose the model first.")
        self._keyring.keep(choice.model, key)
