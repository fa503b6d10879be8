"""Works out which choices would open a gate, so that a long exact sequence takes one more try."""

from typing import Any

from syllaba.course.rules.variables import COMPARE
from syllaba.trial.choices import Choices, Plan
from syllaba.trial.syllabus import Action, Condition

Values = dict[str, Any]
Facts = set[tuple[str, str]]
"""Such as ("visited", the key of a screen)."""

_MOST_STEPS = 300_000


def plan_to_open(gate: Condition, initial: Values, choices: Choices) -> Plan | None:
    """A guess, which knows only what the choices themselves set. Playing it shows whether it is right."""
    start = {name: initial[name] for name in variables_in(gate)}
    # Each state is reached by a chain of (the chain before, key, rank), so no step copies a plan.
    ways: dict[tuple[Any, ...], Any] = {tuple(start.values()): None}
    steps = 0
    for key, effects in choices.effects.items():
        if not any(action.get("set") in start for actions in effects for action in actions):
            continue
        if (steps := steps + len(ways) * len(effects)) > _MOST_STEPS:
            return None
        # The present choice comes first, since it got the learner this far.
        ranks = sorted(range(len(effects)), key=lambda rank: rank != choices.plan.get(key, 0))
        before, ways = ways, {}
        for state, chain in before.items():
            for rank in ranks:
                values = after(dict(zip(start, state, strict=True)), effects[rank])
                ways.setdefault(tuple(values.values()), (chain, key, rank))
    for state, chain in ways.items():
        if may_be(True, gate, dict(zip(start, state, strict=True))):
            plan = dict(choices.plan)
            while chain:
                chain, key, rank = chain
                plan[key] = rank
            return plan
    return None


def variables_in(condition: Condition) -> list[str]:
    inner = [*condition.get("all", ()), *condition.get("any", ()), *filter(None, [condition.get("not")])]
    own = [condition["variable"]] if "variable" in condition else []
    return own + [name for each in inner for name in variables_in(each)]


def after(values: Values, actions: list[Action]) -> Values:
    for action in actions:
        if (name := action.get("set")) in values:
            values[name] = action["to"] if "to" in action else round(values[name] + action["add"], 9)
    return values


def may_be(wanted: bool, condition: Condition, values: Values, facts: Facts | None = None) -> bool:
    """Without `facts`, what tests no variable, such as a visit, may be either."""
    if "not" in condition:
        return may_be(not wanted, condition["not"], values, facts)
    if "all" in condition or "any" in condition:
        found = (
            may_be(wanted, each, values, facts)
            for each in (*condition.get("all", ()), *condition.get("any", ()))
        )
        return all(found) if wanted == ("all" in condition) else any(found)
    if "variable" not in condition:
        return facts is None or wanted == any(each in facts for each in condition.items())
    value = values[condition["variable"]]
    return wanted == all(test(value, condition[name]) for name, test in COMPARE.items() if name in condition)
