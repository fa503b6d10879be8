"""What the script must know of a screen before it opens it: its place, its rules and its points."""

from collections.abc import Iterator
from typing import Any

from syllaba.course.document import Element
from syllaba.render.nodes import Node

_ZERO = {"number": 0, "text": "", "boolean": False}


def _given(node: Node, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(node, name, None))}


def events(node: Node) -> list[dict[str, Any]]:
    return [_given(event, "key", "when", "on", "if", "do", "once") for event in node.events]


def variables(course: Node) -> list[tuple[str, Any]]:
    return [
        (each.key, _ZERO[each.kind] if each.initial is None else each.initial) for each in course.variables
    ]


def _blocks(screen: Node) -> Iterator[tuple[Node, bool]]:
    yield from screen.blocks_within()
    for layer in screen.layers:
        yield from ((block, False) for block, _ in layer.blocks_within())


def _questions(blocks: Iterator[Node]) -> list[dict[str, Any]]:
    return [_given(each, "key", "points", "if") for each in blocks if "question" in each.traits]


def entry(screen: Node, section: int) -> dict[str, Any]:
    found = _given(screen, "id", "key", "role", "if", "requires", "next")
    found |= {"title": screen.title, "section": section}
    if screen.role == "bank":
        return found | {"questions": _questions(block for block, _ in screen.blocks_within())}
    if screen.events:
        found["events"] = events(screen)
    scored = []
    for block, always in _blocks(screen):
        task = _given(block, "key", "points") | ({} if always else {"optional": True})
        if block.type == "quiz":
            quiz = _given(block, "title", "banks", "draw", "shuffle", "attempts") | {
                "passMark": block.pass_mark
            }
            scored.append(task | {"quiz": quiz | {"questions": _questions(block.questions)}})
        elif "points" in task:
            scored.append(task)
    return found | ({"tasks": scored} if scored else {})


def completes(root: Element) -> bool:
    """Whether an element, or anything in it, has an action that completes the course."""
    return any(action.get("complete") for element in root.walk() for action in element.data.get("do") or ())
