"""A learner who takes any course through its controls, meaning to pass it or to fail it.

They do the work on each screen, and then take the way on that they have taken least. Where Next is barred
they try whatever the screen offers, and then look elsewhere. They hold no copy of the player's rules.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import orjson

from syllaba.render.nodes import Node
from syllaba.trial import objects
from syllaba.trial.answering import Answering
from syllaba.trial.choices import IN_ORDER, Choices
from syllaba.trial.diary import Diary
from syllaba.trial.platform import Tab
from syllaba.trial.reckoning import Move, Reckoning
from syllaba.trial.replies import exactly
from syllaba.trial.sight import RESULTS, Lost, OutOfTime, Shown, Sight, Stuck
from syllaba.trial.syllabus import Action, Syllabus

_PATIENCE = 120
"""Moves without anything new, besides two for each screen seen, after which a learner gives up."""
_MOST_TRIES = 20
"""Of one control at a barred Next: a gate may count presses."""


class Learner:
    def __init__(
        self, syllabus: Syllabus, ways: dict[str, list[objects.ObjectTest]], rightly: bool, choices: Choices
    ) -> None:
        """`ways` holds the tests of each free object, by the key of its block."""
        self.syllabus, self.rightly, self.choices, self._ways = syllabus, rightly, choices, ways
        self.diary = Diary(syllabus)
        self.moves = 0
        self.disagreements: list[str] = []
        """Where the page's verdict was not the one that the course's files give."""
        self.sight: Sight
        self._tab: Tab
        self._made: Counter[tuple[str, Move]] = Counter()
        self._worked: set[Move] = set()
        """Since the screen opened."""
        self._reckoning = Reckoning(syllabus) if IN_ORDER in choices.plan else None
        self._order: list[Move] | None = None
        """What is left to press on this screen, once that has been worked out."""
        self._answering = Answering(self, self._reckoning)
        self._idle = 0
        self._last: Move = ("look",)
        self._frontier = ""
        self.gate: Node | None = None
        """The screen whose Next is barred, if nothing new has been seen since."""

    def arrive(self, tab: Tab) -> Sight:
        self._tab = tab
        if (language := self.do("look").language) != self.syllabus.course.language:
            raise Stuck(f"the package is in the language {language}, so test it with that language")
        return self.sight

    @property
    def came_by_next(self) -> bool:
        return self._last == ("next",)

    @property
    def has_pressed(self) -> bool:
        return any(move[0] in ("button", "spot") for _, move in self._made)

    def whereabouts(self) -> str:
        return f" from the screen {self.sight.screen}" if hasattr(self, "sight") else ""

    def page_back(self, pages: int) -> None:
        for _ in range(pages):
            if self.sight.has_back and not self.sight.is_in_layer:
                self.do("back")

    def play(self, until: int | None = None) -> None:
        """To the end, or until so many moves are made. Raises `Stuck`."""
        who = "passing" if self.rightly else "failing"
        while until is None or self.moves < until or self.sight.is_in_layer:
            if self._tab.platform.is_out_of_time:
                raise OutOfTime
            self._tab.platform.step(f"Playing a {who} learner on the screen {self.sight.screen}")
            if self._idle > _PATIENCE + 2 * len(self.diary.visited):
                raise Lost(self._predicament())
            if not (move := next(self._work(), None) or self._way_on()):
                return
            self._made[self.sight.screen, move] += 1
            self._worked.add(move)
            self.moves, self._idle, self._last = self.moves + 1, self._idle + 1, move
            self._make(move)

    def see_results(self) -> bool:
        """Whether the course tells the learner that they have completed it."""
        while self.sight.is_in_layer:
            self.do("close")
        return bool((self.sight if self.sight.screen == RESULTS else self.do("menu", [RESULTS])).is_complete)

    def do(self, *act: Any) -> Sight:
        before, diary = getattr(self, "sight", None), self.diary
        self.sight = sight = self._tab.do(*act)
        screen = self.syllabus.screens.get(sight.screen)
        if self._reckoning:
            self._reckoning.make(act)
        if not before or sight.screen != before.screen:
            self._worked.clear()
            self._order = None
            if self._reckoning:
                self._reckoning.enter(screen)
        strange = [each for each in sight.met if each not in self.syllabus.blocks]
        if strange or not (screen or sight.screen == RESULTS):
            name = (strange or [sight.screen])[0]
            raise Stuck(f"the package shows {name}, which the course does not have now")
        if screen and (screen.key not in diary.visited or not diary.met.issuperset(sight.met)):
            self._idle, self._frontier, self.gate = 0, sight.screen, None
            diary.visited.add(screen.key)
            diary.meet(sight.met)
        if sight.is_barred:
            self.gate = self.gate or screen
        elif self.gate is screen:
            self.gate = None
        for key, share in sight.scores:
            diary.scored(key, min(max(exactly(share), Fraction(0)), Fraction(1)))
        return sight

    def _in_sight(self) -> Iterator[tuple[Shown, Node]]:
        return ((each, self.syllabus.blocks[each.key]) for each in self.sight.blocks)

    def _controls(self) -> Iterator[tuple[Move, list[Action]]]:
        """The buttons and spots that do something."""
        for _, block in self._in_sight():
            if block.type == "button":
                yield ("button", block.key), [*block.do, *self.syllabus.set_off("click", block.key)]
            for at, spot in enumerate(getattr(block, "spots", ())):
                yield ("spot", block.key, at), spot.do

    def _work(self) -> Iterator[Move]:
        """What there is to do on this screen."""
        for shown, block in self._in_sight():
            is_asked = block.type == "quiz" or "question" in block.traits
            if is_asked and not shown.mark and getattr(block, "options", True):
                if shown.asking or ("answer", block.key) not in self._worked:
                    yield "answer", block.key
            elif (move := self._use(block)) and move not in self._worked:
                yield move
        yield from self._in_order()
        staying = [(move, actions) for move, actions in self._controls() if actions and not _goal(actions)]
        # What closes a layer or hides a block comes last, and so does what should have the last word.
        staying.sort(key=lambda each: (any("hide" in action for action in each[1]), self.appeal(each[1])))
        for move, actions in staying:
            if move in self._worked or self._times(move):
                continue
            self._worked.add(move)
            is_optional = any("set" in action or "complete" in action for action in actions)
            options = (True, False) if self.appeal(actions) >= 0 else (False, True)
            if not is_optional or self.choices.pick(
                repr(move), options, [actions * each for each in options]
            ):
                yield move

    def _in_order(self) -> Iterator[Move]:
        if self._reckoning and self._order is None:
            orders = self._reckoning.orders() or [[]]
            self._order = self.choices.pick(f"order on {self.sight.screen}", orders, [[]] * len(orders))
            # Any other press could spoil it.
            self._worked |= self._reckoning.controls() if self._order else set()
        if self._order:
            move, *self._order = self._order
            if move in dict(self._controls()) or (move == ("close",) and self.sight.is_in_layer):
                self._idle -= 1
                yield move

    def _use(self, block: Node) -> Move | None:
        if block.type == "input":
            return "input", block.key
        if block.type == "object" and objects.way_to_play(self._ways.get(block.key, []), self.rightly):
            return "object", block.key
        is_awaited = "recording" in block.traits and self.syllabus.set_off("end", block.key)
        return ("play", block.key) if is_awaited else None

    def appeal(self, actions: list[Action]) -> float:
        return self.syllabus.appeal(actions) * (1 if self.rightly else -1)

    def _way_on(self) -> Move | None:
        sight = self.sight
        if sight.screen == RESULTS:
            return None if sight.is_complete or not self.rightly else self._least_made([("menu",)], 1)
        onward: list[Move] = [("onward", each.key) for each in sight.blocks if each.leads_on]
        ahead: list[Move] = [("next",)] if sight.has_next and not sight.is_barred else []
        ahead = [("close",)] if sight.is_in_layer else ahead
        goals = self._goals()
        unseen = [move for move, goal in goals.items() if goal.key not in self.diary.visited]
        # A branch is seen now or never, and a page comes in its turn.
        ways = list(
            dict.fromkeys([*(each for each in unseen if goals[each].role == "branch"), *ahead, *unseen])
        )
        if move := self._least_made(onward, 1):
            return move
        if len(ways) > 1 and not any(map(self._times, [*ahead, *goals])):
            actions = dict(self._controls())
            return self.choices.pick(
                f"way on from {sight.screen}", ways, [actions.get(each, []) for each in ways]
            )
        if move := self._least_made(ways, 1):
            return move
        return self._least_made([*ahead, *onward, *goals]) if ahead else self._way_out([*onward, *goals])

    def _goals(self) -> dict[Move, Node]:
        """The controls and links that lead to another screen."""
        controls = sorted(self._controls(), key=lambda each: -self.appeal(each[1]))
        goals = {move: _goal(actions) for move, actions in controls}
        goals |= {("link", key): key for key in self.sight.links}
        return {move: self.syllabus.by_key[key] for move, key in goals.items() if key in self.syllabus.by_key}

    def _way_out(self, ways: list[Move]) -> Move | None:
        """From a screen whose Next is barred or missing."""
        sight = self.sight
        if sight.is_barred and (nudge := self._least_made(self._nudges(), _MOST_TRIES)):
            return nudge
        if sight.is_barred and not self.rightly and not ways:
            raise Lost(self._predicament())
        is_ending = (
            self.syllabus.completes(sight.screen) if self.rightly else self._last[0] in ("answer", "onward")
        )
        if is_ending and not sight.is_barred and not (ways and not self.rightly):
            return None
        return self._least_made([*ways, *([("back",)] if sight.has_back else []), ("menu",)])

    def _times(self, move: Move) -> int:
        return self._made[self.sight.screen, move]

    def _least_made(self, moves: list[Move], fewer_than: float = float("inf")) -> Move | None:
        move = min(moves, key=self._times, default=None)
        return move if move and self._times(move) < fewer_than else None

    def _nudges(self) -> list[Move]:
        """What might open a barred Next. A failing learner puts a question right, but never a quiz."""
        controls = sorted(self._controls(), key=lambda each: -self.syllabus.appeal(each[1]))
        staying = [(move, self.syllabus.appeal(each)) for move, each in controls if each and not _goal(each)]
        # Otherwise a button that takes one off would keep undoing the one that adds it.
        moves = [move for move, appeal in staying if appeal >= 0] or [move for move, _ in staying]
        for shown, block in self._in_sight():
            if shown.can_retry and (block.type != "quiz" or self.rightly):
                moves.append(("retry", block.key))
            elif block.type == "input":
                moves.append(("input", block.key))
            elif block.type == "object" and self._use(block) and not self._times(("redo", block.key)):
                moves.append(("redo", block.key))
        return moves

    def _make(self, move: Move) -> None:
        match move:
            case ("answer", key):
                self._answering.answer(self.syllabus.blocks[key], self.rightly)
            case ("retry", key):
                self.do(*move)
                if self.syllabus.blocks[key].type != "quiz":
                    self._answering.answer(self.syllabus.blocks[key], True)
            case ("input", key):
                values = self.syllabus.values_for(variable := self.syllabus.blocks[key].variable)
                effects = [[{"set": variable, "to": each}] for each in values]
                self.do("input", key, self.choices.pick(key, values, effects))
            case ("object" | "redo" as kind, key):
                self.do("approach", key)
                if test := objects.way_to_play(self._ways[key], self.rightly or kind == "redo"):
                    objects.replay(self._tab, key, test)
                self.do("wait")
            case ("menu",):
                pages = (each.key for each in self.syllabus.screens.values() if each.role == "page")
                before = self.sight.screen
                if self.do("menu", [key for key in pages if key not in self.diary.visited]).screen != before:
                    self._made[before, move] -= 1
            case _:
                self.do(*move)

    def _predicament(self) -> str:
        if gate := self.gate:
            condition = orjson.dumps(gate.written["requires"]).decode()
            return f"Next stays barred on the screen {gate.id}, which requires {condition}"
        return f"no control leads anywhere new from the screen {self._frontier}"


def _goal(actions: list[Action]) -> str | None:
    return next((action["go_to"] for action in actions if "go_to" in action), None)
