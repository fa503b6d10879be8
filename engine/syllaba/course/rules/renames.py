"""Renames that an editor or a merge has left half done, and that `syllaba relink` finishes."""

from collections.abc import Iterable, Iterator

from syllaba.course import kinds
from syllaba.course.diagnostics import Diagnostic
from syllaba.course.document import Element
from syllaba.course.view import CourseView


def advice(view: CourseView, id: str) -> str | None:
    """For an id that no element has now, if one began with it."""
    if (element := view.by_key(id)) and element.id != id and view.shows(element):
        return (
            f"That was renamed to {element.id!r}. Name it so, or have `syllaba relink` mend every reference."
        )
    return None


def lacks_key(view: CourseView, element: Element) -> bool:
    """Whether only this clone's journal knows its key. A copy that shares an id has yet to be named."""
    if element.key == element.data.get("id", element.key) and "key" not in element.data:
        return False
    if element.key == element.claimed_key or len(view.find(element.address)) != 1:
        return False
    return not (element.written_key and _is_left_by_a_merge(view, view.by_key(element.claimed_key)))


def _is_left_by_a_merge(view: CourseView, holder: Element | None) -> bool:
    """Whether a key's holder may be a renamed element's earlier self, which is about to go."""
    if holder is None or holder.written_key:
        return False
    is_unlisted = holder.root.kind is kinds.SCREEN and not view.sections_listing(holder.root.id)
    return is_unlisted or holder.path in view.unreadable


def check(view: CourseView, elements: Iterable[Element]) -> Iterator[Diagnostic]:
    for element in elements:
        if lacks_key(view, element):
            message = (
                "It was renamed or replaced in an editor, and only this clone's history knows its key."
                " Elsewhere it may lose its translations, comments and learners' progress."
            )
            fix = "Run `syllaba relink`, which writes the key into the file."
            yield Diagnostic.warning(element, "unwritten-key", message, fix)
