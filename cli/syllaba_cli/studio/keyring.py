"""The keys and services that a person has given the studio. No file holds them, and no page gets a key."""

import os
import threading
from contextlib import suppress
from typing import Any

from syllaba import Rejected
from syllaba.llm.choice import Choice, choice_of, located


class Keyring:
    def __init__(self) -> None:
        self.keys: dict[str, str] = {}
        """By origin, so that a key goes to no other server, even on the same host."""
        self.services: dict[str, Choice] = {}
        """By purpose. Callers hold this very dictionary, so a chat that is open follows a change."""
        self._names: dict[str, str] = {}
        self._guard = threading.Lock()

    def keep(self, model: str, key: str, *, purpose: str | None = None) -> None:
        """With no key, the one that its server has stays. If either is rejected, neither is kept."""
        with self._guard:
            pasted = {located(model, os.environ).origin: key.strip()} if key.strip() else {}
            choice_of(model, os.environ, self.keys | pasted)
            self.keys |= pasted
            self._names |= {purpose: model} if purpose else {}
            for each, name in self._names.items():
                self.services[each] = choice_of(name, os.environ, self.keys)

    def described(self) -> dict[str, Any]:
        has_key = dict.fromkeys(("anthropic", "openai"), False)
        for maker in has_key:
            with suppress(Rejected):
                has_key[maker] = choice_of(f"{maker}:any", os.environ, self.keys).key is not None
        return {"has_key": has_key, "keyed_origins": sorted(self.keys)}
