"""What a learner reckons the course's variables to be, and so in which order to press a screen's buttons.

It is only a guess, which knows nothing that a free object sets. Playing it shows whether it is right.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from syllaba.render.nodes import Node
from syllaba.trial.gates import Facts, Values, after, may_be, variables_in
from syllaba.trial.syllabus import Action, Condition, Syllabus

Move = tuple[Any, ...]
"""An act of pages/hands.js, and what it is done to."""
Happening = tuple[str, str | None]

_MOST_PRESSES = 30_000
_MOST_HAPPENINGS = 1000


@dataclass
class _State:
    values: Values
    shown: dict[str, bool] = field(default_factory=dict)
    fired: frozenset[str] = frozenset()
    layers: tuple[str, ...] = ()
    """Those that are open, the topmost last."""
    is_complete: bool = False
    goal: str | None = None
    """The screen that the last move leads to."""

    def copy(self) -> "_State":
        return _State(dict(self.values), dict(self.shown), self.fired, self.layers, self.is_complete)

    def mark(self) -> tuple[Any, ...]:
        shown = frozenset(self.shown.items())
        return *self.values.values(), shown, self.fired, self.layers, self.is_complete, self.goal


@dataclass
class _Control:
    move: Move
    happenings: list[Happening]
    actions: list[Action]
    layer: str | None
    within: list[Node]
    """Its block, and those that hold that."""


class Reckoning:
    def __init__(self, syllabus: Syllabus) -> None:
        self._syllabus = syllabus
        self.facts: Facts = set()
        screens = syllabus.screens.values()
        holders = (*screens, *syllabus.blocks.values(), *syllabus.events)
        conditions = [*(getattr(each, "if") for each in holders), *(each.requires for each in screens)]
        # A count that nothing tests would make every state a new one.
        tested = {name for each in filter(None, conditions) for name in variables_in(each)}
        tested |= {each.on for each in syllabus.events if each.when == "change"}
        self._state = _State({name: each for name, each in syllabus.variables.items() if name in tested})
        self._screen: Node | None = None
        self._events: dict[Happening, list[Node]] = {}
        self._controls: dict[Move, _Control] = {}

    def enter(self, screen: Node | None) -> None:
        self.happen([("leave", None)])
        self._screen, self._events, self._state.layers = screen, defaultdict(list), ()
        self._controls = {each.move: each for each in _controls_of(screen)} if screen else {}
        if screen:
            for event in (*screen.events, *self._syllabus.course.events):
                self._events[event.when, event.on].append(event)
            self.facts.add(("visited", screen.key))
            self.happen([("enter", None), ("cue", None)])

    def happen(self, happenings: list[Happening], actions: list[Action] | None = None) -> None:
        self._state = self._run(self._state, happenings, actions or [])

    def make(self, move: Move) -> None:
        if move[0] in ("button", "spot", "close", "next"):
            self._state = self._after(self._state, move)
        elif move[0] == "play":
            self.happen([("end", move[1])])
        elif move[0] == "input":
            self.happen([], [{"set": self._syllabus.blocks[move[1]].variable, "to": move[2]}])

    def answered(self, key: str, verdict: str, actions: list[Action]) -> None:
        """`verdict` is the trigger that the answer sets off."""
        self.facts.add(("answered", key))
        self.facts |= {
            (fact, key) for fact, due in (("correct", "correct"), ("passed", "pass")) if verdict == due
        }
        self.happen([("answer", key), (verdict, key)], actions)

    def controls(self) -> set[Move]:
        return set(self._controls)

    def orders(self) -> list[list[Move]]:
        """For each screen that this one can lead to, the shortest way that does most. The best is first."""
        if not (self._screen and self._controls):
            return []
        own, later = self._screen.requires, self._later_gates()
        can_lead = any("go_to" in action for action in self._actions())
        can_complete = self._syllabus.completion == "action" and any("complete" in a for a in self._actions())
        best: dict[str | None, tuple[tuple[bool, ...], list[Move]]] = {}
        for state, moves in self._states():
            is_open = bool(state.goal) or (not state.layers and (not own or may_be(True, own, state.values)))
            goal = state.goal or (self._after(state, ("next",)).goal if is_open else None)
            opened = (may_be(True, each, state.values) for each in later)
            worth = (state.is_complete or not can_complete, is_open, *opened)
            if goal not in best or worth > best[goal][0]:
                best[goal] = worth, moves
            if all(worth) and not can_lead:
                break
        ranked = sorted(
            best, key=lambda goal: (best[goal][0], ("visited", goal) not in self.facts), reverse=True
        )
        return [best[goal][1] for goal in ranked]

    def _actions(self) -> Iterator[Action]:
        yield from (action for each in self._controls.values() for action in each.actions)
        yield from (action for events in self._events.values() for each in events for action in each.do)

    def _later_gates(self) -> list[Condition]:
        """Those that this screen has a say in."""
        names = {action.get("set") for action in self._actions()}
        ahead = (each for each in self._syllabus.screens.values() if ("visited", each.key) not in self.facts)
        return [each.requires for each in ahead if each.requires and names & set(variables_in(each.requires))]

    def _states(self) -> Iterator[tuple[_State, list[Move]]]:
        """Each that presses lead to, nearest first."""
        start, presses = self._state.copy(), 0
        seen, due = {start.mark()}, deque[tuple[_State, list[Move]]]([(start, [])])
        while due:
            yield (reached := due.popleft())
            state, moves = reached
            for move in () if state.goal or presses > _MOST_PRESSES else self._offered(state):
                presses += 1
                if (mark := (then := self._after(state, move)).mark()) not in seen:
                    seen.add(mark)
                    due.append((then, [*moves, move]))

    def _offered(self, state: _State) -> Iterator[Move]:
        def shows(block: Node) -> bool:
            return state.shown.get(block.key, not block.hidden) and self._holds(block, state)

        top = state.layers[-1] if state.layers else None
        yield from (
            move
            for move, each in self._controls.items()
            if each.layer == top and all(map(shows, each.within))
        )
        yield from [("close",)] * bool(top)

    def _holds(self, holder: Node, state: _State) -> bool:
        return not (condition := getattr(holder, "if")) or may_be(True, condition, state.values, self.facts)

    def _after(self, state: _State, move: Move) -> _State:
        if control := self._controls.get(move):
            return self._run(state, control.happenings, control.actions)
        if move == ("close",):
            return self._run(state, [], [{"hide": layer} for layer in state.layers[-1:]])
        return self._run(state, [("next", None)] * (move == ("next",)), [])

    def _run(self, before: _State, happenings: list[Happening], actions: list[Action]) -> _State:
        state, waiting = before.copy(), list(happenings)
        for action in actions:
            waiting += self._act(state, action)
        for count, happening in enumerate(waiting):
            for event in self._events.get(happening, ()) if count < _MOST_HAPPENINGS else ():
                if event.key not in state.fired and self._holds(event, state):
                    state.fired |= {event.key} if event.once else set()
                    for action in event.do:
                        waiting += self._act(state, action)
        return state

    def _act(self, state: _State, action: Action) -> list[Happening]:
        if (name := action.get("set")) in state.values:
            was = state.values[name]
            return [("change", name)] * (after(state.values, [action])[name] != was)
        if (key := action.get("show") or action.get("hide")) in self._syllabus.blocks:
            state.shown[key] = "show" in action
        elif key and self._screen and any(each.key == key for each in self._screen.layers):
            state.layers = (*(each for each in state.layers if each != key), *[key] * ("show" in action))
        state.goal = state.goal or action.get("go_to")
        state.is_complete |= "complete" in action
        return []


def _controls_of(screen: Node) -> Iterator[_Control]:
    def within(holder: Node, layer: str | None, outer: list[Node]) -> Iterator[_Control]:
        for block in getattr(holder, "blocks", ()):
            chain = [*outer, block]
            if block.type == "button":
                yield _Control(("button", block.key), [("click", block.key)], block.do, layer, chain)
            for at, spot in enumerate(getattr(block, "spots", ())):
                if spot.do:
                    yield _Control(("spot", block.key, at), [], spot.do, layer, chain)
            yield from within(block, layer, chain)

    yield from within(screen, None, [])
    for layer in screen.layers:
        yield from within(layer, layer.key, [])
