"""Where the course and its plan differ."""

import re
from collections.abc import Iterator
from typing import Any

from syllaba.course.document import Element
from syllaba.course.fields import Role
from syllaba.course.order import steady
from syllaba.course.rules import quizzes
from syllaba.course.rules.facts import is_bank, is_question, named, number, role
from syllaba.course.view import CourseView

WORDS_A_MINUTE = 180
MINUTES_A_QUESTION = 0.4
"""Beyond reading it."""
_LEEWAY = 0.3
"""An estimate is rough, so a length differs only by more than this share, and by more than two minutes."""
# In scripts without spaces, two characters make about one word.
_WORD = re.compile(
    r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\s\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]+"
)


def minutes(view: CourseView, element: Element) -> float:
    """Roughly how long a learner spends on it and what it holds. A recording counts by its transcript."""
    if is_bank(element):
        return 0
    texts = (element.data.get(name) for name in element.kind.roles[Role.PROSE] if name != "alt")
    words = sum(len(_WORD.findall(text)) for text in texts if isinstance(text, str))
    own = words / WORDS_A_MINUTE + MINUTES_A_QUESTION * is_question(element)
    if element.kind.name == "quiz" and (pool := quizzes.pool(view, element)):
        share = min(1, (number(element, "draw") or len(pool)) / len(pool))
        return own + share * sum(minutes(view, each) for each in pool)
    return own + sum(minutes(view, each) for children in element.children.values() for each in children)


def _ids(element: Element, field: str) -> list[str]:
    value = element.data.get(field)
    return [each for each in value if isinstance(each, str)] if isinstance(value, list) else []


def _gap(code: str, element: Element, message: str, fix: str) -> dict[str, Any]:
    id = element.id if element.kind.group != "plan" else "plan"
    return {"code": code, "element": id, "message": message, "fix": fix}


class Comparison:
    def __init__(self, view: CourseView) -> None:
        view.read_all()
        self._view, self._plan = view, view.plan
        listed = (view.screen(id) for section in view.sections() for id in section.listed)
        self._screens = {each.id: each for each in listed if each}
        self._minutes = {id: minutes(view, each) for id, each in self._screens.items()}
        self._topics = self._plan.children["outline"]
        self.estimated_minutes = round(sum(self._minutes.values()))

    def gaps(self) -> Iterator[dict[str, Any]]:
        yield from self._of_objectives()
        yield from self._of_topics()
        planned = {id for topic in self._topics for id in _ids(topic, "screens")}
        for id, screen in self._screens.items():
            if id not in planned and role(screen) != "bank":
                fix = "Add its id to a topic's screens, or remove it."
                yield _gap("unplanned-screen", screen, "No topic of the plan names it.", fix)
        if self._screens:
            yield from _of_length(self._plan, sum(self._minutes.values()))

    def _written(self, element: Element) -> list[str]:
        return [id for id in dict.fromkeys(_ids(element, "screens")) if id in self._screens]

    def _of_objectives(self) -> Iterator[dict[str, Any]]:
        topics = [each for each in self._topics if self._written(each)]
        taught = {id for topic in topics for id in _ids(topic, "objectives")}
        for objective in self._plan.children["objectives"]:
            if objective.id not in taught and not self._written(objective):
                fix = "Write a screen for it, and add its id to screens."
                yield _gap("untaught-objective", objective, "No screen teaches it.", fix)
            if not any(named(self._view, id) for id in _ids(objective, "questions")):
                fix = "Write a question for it, and add its id to questions."
                yield _gap("unassessed-objective", objective, "No question assesses it.", fix)

    def _of_topics(self) -> Iterator[dict[str, Any]]:
        places = {id: at for at, id in enumerate(self._screens)}
        starts = {
            each.key: min(map(places.__getitem__, ids))
            for each in self._topics
            if (ids := self._written(each))
        }
        in_order = steady(list(starts), sorted(starts, key=starts.__getitem__), ())
        for topic in self._topics:
            if topic.key not in starts:
                fix = "Write its screens, and add their ids to screens."
                yield _gap("unwritten-topic", topic, "It has no screens.", fix)
                continue
            if topic.key not in in_order:
                message = "The course has it in another place than the outline does."
                yield _gap("topic-out-of-order", topic, message, "Move its screens, or move the topic.")
            yield from _of_length(topic, sum(self._minutes[id] for id in self._written(topic)))


def _of_length(element: Element, estimate: float) -> Iterator[dict[str, Any]]:
    if (planned := number(element, "minutes")) and abs(estimate - planned) > max(2, _LEEWAY * planned):
        message = f"It is planned for {planned:g} minutes, and takes about {round(estimate)}."
        code, change = ("too-long", "Cut") if estimate > planned else ("too-short", "Add")
        yield _gap(code, element, message, f"{change} content, or change minutes.")
