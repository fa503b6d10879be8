"""What the script must know of a screen before it opens it: its place, its rules and its points."""

from collections.abc import Iterable, Iterator
from typing import Any

from syllaba.course.document import Element
from syllaba.course.models.logic import BLANK_VALUES
from syllaba.course.rules.facts import completes
from syllaba.render.nodes import Node


def _given(node: Node, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(node, name, None))}


def is_recorded(action: dict[str, Any]) -> bool:
    return "set" in action or "complete" in action


def _event(event: Node) -> dict[str, Any]:
    found = _given(event, "key", "when", "on", "if", "do", "once")
    if event.cue:
        # Playing the narration again must not count anything twice. Its other actions are its timeline's.
        found |= {"on": event.cue, "once": True, "do": list(filter(is_recorded, event.do))}
    return found


def events(node: Node) -> list[dict[str, Any]]:
    return list(map(_event, node.events))


def is_narrated(screen: Node) -> bool:
    """A cue counts without a script too, since what it brings must still come."""
    return bool(
        screen.narration or screen.recording or any(each.cue for each in (*screen.layers, *screen.events))
    )


def variables(course: Node) -> list[tuple[str, Any]]:
    return [
        (each.key, BLANK_VALUES[each.kind] if each.initial is None else each.initial)
        for each in course.variables
    ]


def _blocks(screen: Node) -> Iterator[tuple[Node, bool]]:
    yield from screen.blocks_within()
    for layer in screen.layers:
        yield from ((block, False) for block, _ in layer.blocks_within())


def _questions(blocks: Iterable[Node]) -> list[dict[str, Any]]:
    return [_given(each, "key", "points", "if") for each in blocks if "question" in each.traits]


def entry(screen: Node, section: int) -> dict[str, Any]:
    found = _given(screen, "id", "key", "role", "if", "requires", "next")
    found |= {"title": screen.title, "section": section}
    if screen.role == "bank":
        return found | {"questions": _questions(screen.blocks)}
    if screen.events:
        found["events"] = events(screen)
    scored = []
    for block, always in _blocks(screen):
        if block.type != "quiz" and not getattr(block, "points", 0):
            continue
        task = _given(block, "key", "points") | ({} if always else {"optional": True})
        if block.type == "quiz":
            quiz = _given(block, "title", "banks", "draw", "shuffle", "attempts") | {
                "passMark": block.pass_mark
            }
            scored.append(task | {"quiz": quiz | {"questions": _questions(block.questions)}})
        else:
            scored.append(task)
    return found | ({"tasks": scored} if scored else {})


def scored_quizzes(entries: list[dict[str, Any]]) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Each quiz that has points to give, after its screen."""
    banks = {each["key"]: each["questions"] for each in entries if "questions" in each}
    for screen in entries:
        for task in screen.get("tasks", ()):
            if quiz := task.get("quiz"):
                pools = (quiz["questions"], *(banks.get(key, ()) for key in quiz.get("banks", ())))
                if any("points" in question for pool in pools for question in pool):
                    yield screen, task


def tracking(course: Node, entries: list[dict[str, Any]], roots: Iterable[Element]) -> dict[str, Any]:
    """The author's rule, with its defaults worked out."""
    given = course.tracking or {}
    rule = {
        "completion": given.get("completion")
        or ("action" if any(map(completes, roots)) else "pages_and_pass"),
        "pages": given.get("pages", 100),
        "quiz": given.get("quiz"),
        "practiceCounts": given.get("practice_counts", not any(scored_quizzes(entries))),
        "passMark": given.get("pass_mark"),
        "reportPass": given.get("report_pass", True),
    }
    return {name: value for name, value in rule.items() if value is not None}
