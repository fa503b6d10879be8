"""Which option a learner takes wherever the course leaves it open, and what to take on the next try."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from syllaba.trial.syllabus import Action

Option = TypeVar("Option")
Plan = dict[str, int]
"""The rank of the option to take, by the key of what offers it. Without one, the first."""
IN_ORDER = "~in order"
"""In a plan, that the learner works out which buttons to press and when. Otherwise it presses each once."""


class Choices:
    def __init__(self, plan: Plan | None = None) -> None:
        self.plan = plan or {}
        self.effects: dict[str, Sequence[list[Action]]] = {}
        """What each option of each choice does, in the order in which the choices were met."""
        self._times: Counter[str] = Counter()

    def pick(self, key: str, options: Sequence[Option], effects: Sequence[list[Action]]) -> Option:
        """A choice that comes round again is made another way, since the first way led back to it."""
        self.effects.setdefault(key, effects)
        self._times[key] += 1
        return options[(self.plan.get(key, 0) + self._times[key] - 1) % len(options)]

    def other_plans(self) -> list[Plan]:
        """Each differs from this one in one more choice."""
        return [
            self.plan | {key: rank}
            for key, effects in self.effects.items()
            if key not in self.plan
            for rank in range(1, len(effects))
        ]
