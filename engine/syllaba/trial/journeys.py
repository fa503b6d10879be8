"""The three learners: one who passes, one who fails, and one who keeps leaving and returning."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from syllaba.trial import judge
from syllaba.trial.choices import IN_ORDER, Choices, Plan
from syllaba.trial.gates import plan_to_open
from syllaba.trial.learner import Learner
from syllaba.trial.objects import ObjectTest
from syllaba.trial.platform import Enrolment, Platform
from syllaba.trial.sight import RESULTS, Lost, OutOfTime, Sight, Stuck
from syllaba.trial.syllabus import Syllabus

_MOST_TRIES = 40
_MOST_MOVES = 4000
"""Of all tries since the last that got further, after which no other is begun."""
_PAGES_BACK = 5


@dataclass
class Journey:
    name: str
    enrolment: Enrolment
    learner: Learner
    problems: list[judge.Problem] = field(default_factory=list)
    lost: str | None = None
    """Where the learner found no way on."""
    expected: judge.Expected | None = None
    is_cut_short: bool = False

    def all_problems(self) -> list[judge.Problem]:
        """Causes before their effects."""
        return [
            *(("api-error", each) for each in self.enrolment.faults),
            *(("page-error", each) for each in self.enrolment.page_errors),
            *(("wrong-marking", each) for each in self.learner.disagreements),
            *self.problems,
        ]

    @property
    def has_succeeded(self) -> bool:
        return bool(self.expected and self.expected.completed and self.expected.verdicts != {False})

    @contextmanager
    def session(self) -> Iterator[Sight]:
        with self.enrolment.launch() as tab:
            yield self.learner.arrive(tab)

    def finish(self) -> None:
        """Play to the end in the open session."""
        learner = self.learner
        try:
            learner.play()
        except Lost as lost:
            self.lost = str(lost)
        has_finished = learner.sight.screen == RESULTS and learner.came_by_next
        is_complete = learner.see_results()
        self.lost = None if is_complete else self.lost
        self.expected = judge.expect(
            learner.diary, RESULTS, is_complete, has_finished=has_finished or is_complete
        )

    def compare(self, expected: judge.Expected | None, when: str = "") -> None:
        found = judge.compare(self.enrolment, self.learner.diary, expected) if expected else ()
        self.problems += [
            (code, f"{when}{message[0].lower()}{message[1:]}" if when else message) for code, message in found
        ]


def _is_past(learner: Learner, other: Learner) -> bool:
    return learner.gate is not other.gate and len(learner.diary.visited) > len(other.diary.visited)


def _untried(plans: list[Plan], tried: list[Plan]) -> list[Plan]:
    found = {frozenset(each.items()): each for each in plans}
    for each in tried:
        found.pop(frozenset(each.items()), None)
    return list(found.values())


class Journeys:
    def __init__(self, platform: Platform, syllabus: Syllabus, tests: dict[str, list[ObjectTest]]) -> None:
        self._platform, self._syllabus, self._tests = platform, syllabus, tests

    @contextmanager
    def begin(self, name: str, plan: Plan, *, rightly: bool = True) -> Iterator[Journey]:
        learner = Learner(self._syllabus, self._tests, rightly, Choices(plan))
        journey = Journey(name, Enrolment(self._platform, self._syllabus.course.language), learner)
        try:
            yield journey
        except OutOfTime:
            journey.is_cut_short = True
        except Stuck as stuck:
            journey.problems.append(
                ("stuck", f"The learner could not go on{learner.whereabouts()}: {stuck}.")
            )

    def in_one_go(self, name: str, plan: Plan, *, rightly: bool) -> Journey:
        with self.begin(name, plan, rightly=rightly) as journey:
            with journey.session():
                journey.finish()
            journey.compare(journey.expected)
        return journey

    def passing(self, plan: Plan) -> Journey:
        """Starts afresh with other choices until one way works. If none does, the furthest try says why."""
        waiting, tried, in_vain = [plan], list[Plan](), list[Journey]()
        while (
            waiting
            and len(in_vain) < _MOST_TRIES
            and sum(each.learner.moves for each in in_vain[1:]) <= _MOST_MOVES
        ):
            tried.append(waiting[0])
            journey = self.in_one_go("passing", waiting[0], rightly=True)
            if journey.has_succeeded or journey.all_problems() or journey.is_cut_short:
                return journey
            learner, others = journey.learner, journey.learner.choices.other_plans()
            # Each gate is a search of its own, so what opened the last one is built on.
            is_further = learner.gate is not None and all(
                _is_past(learner, each.learner) for each in in_vain[:1]
            )
            in_vain = [journey] if is_further else [*in_vain, journey]
            guess = learner.gate and plan_to_open(
                learner.gate.requires, self._syllabus.variables, learner.choices
            )
            ordered = [*others, *waiting] if is_further else [*waiting, *others]
            guesses = [guess, learner.has_pressed and learner.choices.plan | {IN_ORDER: 1}]
            waiting = _untried([*(each for each in guesses if each), *ordered], tried)
        first = in_vain[0]
        first.problems.append(
            ("no-way-through", self._why_not(first, len(tried), has_given_up=bool(waiting)))
        )
        return first

    def _why_not(self, journey: Journey, tries: int, *, has_given_up: bool) -> str:
        diary, syllabus = journey.learner.diary, self._syllabus
        reason = journey.lost or self._what_is_lacking(journey)
        untested = [
            syllabus.blocks[key].name for key, tests in self._tests.items() if key in diary.met and not tests
        ]
        hint = f" It cannot work the free object {untested[0]}, which has no test." if untested else ""
        if has_given_up:
            hint += " It did not try every way, so try this one by hand."
        ways = f" in {tries} tries with different choices" if tries > 1 else ""
        return f"A learner who answers everything rightly found no way to finish{ways}: {reason}.{hint}"

    def _what_is_lacking(self, journey: Journey) -> str:
        """For a learner who came to the end."""
        if journey.expected and journey.expected.verdicts == {False}:
            return "the score stays below the pass mark"
        if self._syllabus.completion == "action":
            return "no action that completes it was set off"
        for screen in self._syllabus.screens.values():
            is_due = screen.role == "page" and not getattr(screen, "if")
            if is_due and screen.key not in journey.learner.diary.visited:
                return f"the page {screen.id} cannot be opened"
        return "the results do not say that it is complete"

    def failing(self) -> Journey:
        return self.in_one_go("failing", {}, rightly=False)

    def returning(self, passing: Journey) -> Journey:
        """Only glances at first, then does half, then the rest, and at last comes back to look."""
        with self.begin("returning", passing.learner.choices.plan) as journey:
            learner = journey.learner
            with journey.session():
                pass
            self._leave(journey, "After the course was only opened and closed, ")
            with self._resumed(journey):
                learner.play(until=(passing.learner.moves + 1) // 2)
            self._leave(journey, "Halfway through, ")
            with self._resumed(journey):
                journey.finish()
            journey.compare(journey.expected)
            if passing.has_succeeded and not journey.has_succeeded:
                reason = f": {journey.lost}" if journey.lost else ""
                journey.problems.append(
                    ("not-resumed", f"After returning, the learner could not finish{reason}.")
                )
            before = journey.enrolment.record()
            with self._resumed(journey):
                learner.page_back(_PAGES_BACK)
            if changed := judge.changes(before, journey.enrolment.record()):
                journey.problems.append(("record-changed", f"Returning only to page back changed {changed}."))
        return journey

    def _leave(self, journey: Journey, when: str) -> None:
        sight = journey.learner.sight
        screen = self._syllabus.screens.get(sight.screen)
        bookmark = screen.key if screen else RESULTS
        journey.compare(
            judge.expect(journey.learner.diary, bookmark, sight.is_complete, has_finished=False), when
        )

    @contextmanager
    def _resumed(self, journey: Journey) -> Iterator[None]:
        left = journey.learner.sight
        with journey.session() as found:
            # A decision is rightly open again, and only a graded answer must stand.
            marks = {each.key: each.mark for each in left.blocks if each.mark not in (None, "given")}
            changed = [each.key for each in found.blocks if each.mark != marks.get(each.key, each.mark)]
            if (found.screen, found.progress) != (left.screen, left.progress):
                was, now = (f"{each.screen} with {each.progress}% seen" for each in (left, found))
                journey.problems.append(("not-resumed", f"The learner left at {was}, and returned to {now}."))
            elif changed:
                name = self._syllabus.blocks[changed[0]].id
                journey.problems.append(("not-resumed", f"On return, {name} no longer showed its result."))
            yield
