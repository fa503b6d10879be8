"""Where a learner can get to, and where they get stuck. Whatever is in doubt counts as possible."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from syllaba.course import kinds
from syllaba.course.diagnostics import Diagnostic
from syllaba.course.document import Element
from syllaba.course.references import references
from syllaba.course.rules.facts import Mention, does, leads_to_screen, named, number, objects, role
from syllaba.course.rules.variables import Use
from syllaba.course.view import CourseView

_STEERING = frozenset({"role", "if", "requires", "next"})
"""Without these, every screen simply follows the one before."""


def unreachable(screen: Element, *, is_barred: bool = False) -> Diagnostic:
    if role(screen) == "bank":
        message, fix = "No quiz that learners reach draws from this bank.", "Name it in a quiz's banks."
    elif is_barred:
        message, fix = "Its condition can never hold.", "Correct if, or add what would make it true."
    elif role(screen) == "branch":
        message = "It is a branch, and no screen that learners reach leads to it."
        fix = "Lead to it with a link, a go_to or another screen's next, or set its role to page."
    else:
        message = "Every route passes it by, or stops before it."
        fix = "Check next and requires on the pages before it, or lead to it with a link or a go_to."
    return Diagnostic.warning(screen, "unreachable-screen", message, fix)


def check_screen(view: CourseView, screen: Element) -> Iterator[Diagnostic]:
    """The dead ends that show on the screen itself."""
    if role(screen) == "branch" and not screen.data.get("next") and not _has_exit(view, screen):
        fix = 'Set next, add a link or a go_to, or end the course there with {"complete": true}.'
        yield Diagnostic.warning(screen, "dead-end", "It is a branch that leads nowhere.", fix)
    for test in _needs(screen.data.get("requires")):
        question = named(view, test.get("correct") or test.get("passed"))
        if question and number(question, "attempts") and not _has_exit(view, screen):
            message = f"A learner who uses up the attempts at {question.id!r} can never go on."
            fix = "Require only that it is answered, clear its attempts, or lead elsewhere on a failure."
            yield Diagnostic.warning(screen, "dead-end", message, fix, "attempts")


def _needs(condition: Any) -> Iterator[dict[str, Any]]:
    if isinstance(condition, dict):
        yield condition
        for each in objects(condition.get("all")):
            yield from _needs(each)


def _has_exit(view: CourseView, screen: Element) -> bool:
    """Other than by its next."""
    own = screen.walk()[1:]
    return any(_leads_on(each, screen) for each in own) or any(
        _leads_on(event, screen) for event in _course_events(view, {each.id for each in own})
    )


def _leads_on(element: Element, screen: Element) -> bool:
    onward = (each for each in references(element) if each.name != screen.id)
    return does(element, "complete", True) or any(leads_to_screen(element, each) for each in onward)


def _course_events(view: CourseView, blocks: set[str]) -> Iterator[Element]:
    """Those that can happen on a screen with these blocks."""
    for event in view.course_parts("events"):
        on = event.data.get("on")
        if on is None or event.data.get("when") == "change" or str(on) in blocks:
            yield event


def check(view: CourseView, mentions: list[Mention], uses: dict[str, Use]) -> Iterable[Diagnostic]:
    """For a course whose files can all be read."""
    listed = (view.screen(id) for section in view.sections() for id in section.listed)
    screens = {each.data["id"]: each for each in listed if each}
    if view.scope is None and not any(section.listed for section in view.sections()):
        fix = "Add a section with a screen, or import a lesson."
        return [Diagnostic.warning(view.course, "no-screens", "The course has no screens.", fix)]
    is_plain = all(_STEERING.isdisjoint(each.data) for each in screens.values())
    return () if is_plain else _Routes(view, screens, mentions, uses).check()


class _Routes:
    def __init__(
        self, view: CourseView, screens: dict[str, Element], mentions: list[Mention], uses: dict[str, Use]
    ) -> None:
        self._view, self._screens, self._uses = view, screens, uses
        self._is_linear = view.course.data.get("navigation") == "linear"
        self._following: dict[str, str] = {}
        """The page that comes after each screen in the outline."""
        self._pages: list[str] = []
        for id, screen in reversed(self._screens.items()):
            if self._pages:
                self._following[id] = self._pages[-1]
            if role(screen) == "page":
                self._pages.append(id)
        self._pages.reverse()
        self._links: dict[str | None, list[str]] = {}
        """Under `None`, those of the course itself, which may be followed from anywhere."""
        for element, reference in mentions:
            if reference.field == "banks" or (
                leads_to_screen(element, reference) and reference.field != "next"
            ):
                source = element.root.id if element.root.kind is kinds.SCREEN else None
                self._links.setdefault(source, []).append(reference.name)
        self._tried: set[str] = set()
        self._reached: set[str] = set()
        self._gated: set[str] = set()
        """Reached, with a `requires` that is not yet known to be possible."""
        self._unjudged: deque[str] = deque()
        self._waiting: dict[str, set[str]] = {}
        """The screens whose conditions need each one that is not yet reached."""

    def check(self) -> Iterator[Diagnostic]:
        self._explore([*self._pages[:1], *self._links.get(None, ())])
        # Each gate is opened once it is reported, so that the screens behind it are not blamed as well.
        while self._unjudged:
            id = self._unjudged.popleft()
            if id not in self._gated or _has_exit(self._view, self._screens[id]):
                continue
            message = "What it requires can never hold, so learners cannot go on."
            fix = "Correct requires, or add what would make it true."
            yield Diagnostic.error(self._screens[id], "dead-end", message, fix, "requires")
            self._gated.remove(id)
            self._explore(self._past_gate(id))
        for id, screen in self._screens.items():
            if id not in self._reached:
                yield unreachable(screen, is_barred=id in self._tried)
        for id in self._loops():
            message = "Every route from it goes round in a circle, and none leads to the course's end."
            fix = "Give one screen of the circle a next, a link or a go_to that leaves it."
            yield Diagnostic.warning(self._screens[id], "dead-end", message, fix, "loop")

    def _next(self, id: str) -> list[str]:
        screen = self._screens[id]
        if isinstance(given := screen.data.get("next"), str):
            return [given]
        return [self._following[id]] if id in self._following and role(screen) == "page" else []

    def _past_gate(self, id: str) -> list[str]:
        """With free navigation, the menu too opens the page that follows."""
        by_menu = not self._is_linear and id in self._following and role(self._screens[id]) == "page"
        return self._next(id) + ([self._following[id]] if by_menu else [])

    def _passed_over(self, id: str) -> list[str]:
        if self._screens[id].data.get("if") is None:
            return []
        return self._next(id) + ([self._following[id]] if id in self._following else [])

    def _explore(self, due: list[str]) -> None:
        while due:
            if (screen := self._screens.get(id := due.pop())) is None:
                continue
            if id not in self._tried:
                self._tried.add(id)
                due += self._passed_over(id)
            if id not in self._reached and self._can_hold(screen, "if"):
                self._reached.add(id)
                self._gated.add(id)
                self._unjudged.append(id)
                due += (*self._links.get(id, ()), *self._waiting.pop(id, ()))
            if id in self._gated and self._can_hold(screen, "requires"):
                self._gated.remove(id)
                due += self._past_gate(id)

    def _can_hold(self, screen: Element, field: str) -> bool:
        return field not in screen.data or True in self._outcomes(screen.data[field], screen.id)

    def _outcomes(self, condition: Any, asker: str) -> set[bool]:
        if not isinstance(condition, dict):
            return {True, False}
        for name, holds, fails in (("all", all, any), ("any", any, all)):
            if parts := [self._outcomes(each, asker) for each in objects(condition.get(name))]:
                can = {
                    True: holds(True in each for each in parts),
                    False: fails(False in each for each in parts),
                }
                return {outcome for outcome, is_possible in can.items() if is_possible}
        if condition.get("not") is not None:
            return {not each for each in self._outcomes(condition["not"], asker)}
        if use := self._uses.get(str(condition.get("variable"))):
            return use.outcomes(condition)
        ids = (condition.get(name) for name in ("visited", "answered", "correct", "passed"))
        about = named(self._view, next(filter(None, ids), None))
        if about and (place := about.root.id) in self._screens and place not in self._reached:
            self._waiting.setdefault(place, set()).add(asker)
            return {False}
        return {True, False}

    def _loops(self) -> list[str]:
        """The screens of the circles that have no way out."""
        if None in self._links or any(
            does(each, "complete", True) for each in _course_events(self._view, set())
        ):
            return []
        # With free navigation the menu leads on from any page.
        ends = set(self._pages[-1:] if self._is_linear else self._pages)
        ends -= {id for id in self._pages[-1:] if self._is_linear and self._next(id)}
        onward = {
            id: {*self._next(id), *self._passed_over(id), *self._links.get(id, ())}
            for id in self._screens
            if id in self._tried and id not in ends
        }
        sources: dict[str, list[str]] = {}
        for id, targets in onward.items():
            for target in targets:
                sources.setdefault(target, []).append(id)
        due = [id for id, targets in onward.items() if not targets or self._completes(id)]
        due += (id for id in sources if id not in onward)
        while due:
            onward.pop(id := due.pop(), None)
            due += sources.pop(id, ())
        # What only leads into a circle is not part of it.
        entries = {id: len(sources.get(id, ())) for id in onward}
        due = [id for id, count in entries.items() if not count]
        while due:
            for target in onward.pop(due.pop()):
                entries[target] -= 1
                if not entries[target]:
                    due.append(target)
        return list(onward)

    def _completes(self, id: str) -> bool:
        own = self._screens[id].walk()
        events = _course_events(self._view, {each.id for each in own})
        return any(does(each, "complete", True) for each in (*own, *events))
