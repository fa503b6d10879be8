"""Elements as templates and the script see them: with defaults, and referring to each other by key."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from syllaba.course.document import Element
from syllaba.course.fields import Refers
from syllaba.course.kinds import Kind
from syllaba.course.models.base import Solution
from syllaba.course.references import relinked


class Node:
    """Has each field of its model, and `type`, `key` and `traits`. A part's key is local to its block.

    `written` is its JSON, where references are still ids.
    """

    __getitem__ = object.__getattribute__
    """Jinja's filters try an item before an attribute, and failing is slow."""

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    def solution(self) -> Solution | None:
        """For a question. A node has its model's fields, and so spares a build validating it again."""
        found: Solution | None = self._model.solution(self)
        return found

    def blocks_within(self) -> Iterator[tuple["Node", bool]]:
        """Each block at any depth outside quizzes, and whether it always shows."""
        for block in getattr(self, "blocks", ()):
            always = not (block.hidden or getattr(block, "if"))
            yield block, always
            for inner, shows in block.blocks_within():
                yield inner, always and shows


@cache
def _layout(kind: Kind) -> tuple[type[Node], list[str]]:
    """A class that holds the kind's defaults, and the fields that refer to ids."""
    defaults = {name: kind.default(name) for name in kind.fields}
    defaults |= {"type": kind.name, "traits": kind.traits, "_model": kind.model}
    referring = [
        name
        for name, pointers in kind.pointers.items()
        if any(isinstance(pointer, Refers) for pointer in pointers.values())
    ]
    return type("Node", (Node,), defaults), referring


def node_of(element: Element, key_of: Callable[[str], str]) -> Node:
    made, referring = _layout(element.kind)
    node, data = made(), element.data
    fields = node.__dict__ = data.copy()
    fields["key"] = element.key.rpartition("/")[2]
    fields["written"] = data
    for name in referring:
        if data.get(name):
            fields[name] = _without_nulls(relinked(element, name, key_of))
    for slot, children in element.children.items():
        if children or slot in data:
            fields[slot] = [node_of(child, key_of) for child in children]
    return node


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_nulls(each) for name, each in value.items() if each is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value
