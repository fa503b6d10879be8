"""What an element refers to: other elements by id, and files by path."""

from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

from syllaba.course import links
from syllaba.course.document import Element
from syllaba.course.fields import Pointer, Refers, Role, Uses
from syllaba.course.kinds import Pointers


class Reference(NamedTuple):
    kind: Literal["id", "file"]
    name: str
    field: str
    expects: tuple[str, ...] = ()
    """For an id: the types, groups or traits that would do."""
    essential: bool = True
    """False for a file that is used within text, which can do without it."""

    @property
    def target(self) -> str:
        return f"{self.kind}:{self.name}"


def references(element: Element) -> list[Reference]:
    found: list[Reference] = []
    all_pointers = element.kind.pointers
    for field, value in element.data.items():
        if (pointers := all_pointers.get(field)) is None:
            continue
        pointer = pointers.get("")
        if pointer is Role.MARKDOWN and isinstance(value, str) and not links.may_refer(value):
            continue
        for mark, text in _strings(value, pointers, pointer):
            if isinstance(mark, Refers):
                found.append(Reference("id", text, field, mark.to))
            elif isinstance(mark, Uses):
                found.append(Reference("file", mark.path.format(text), field))
            elif mark is Role.OPEN and text.startswith("media/"):
                found.append(Reference("file", text, field))
            else:
                found += (Reference("id", m[2], field, (links.SCHEMES[m[1]],)) for m in links.id_links(text))
                found += (Reference("file", path, field, essential=False) for path in links.files(text))
    return found


def _strings(value: Any, pointers: Pointers, pointer: Pointer | None) -> Iterator[tuple[Pointer, str]]:
    if isinstance(value, str):
        if pointer:
            yield pointer, value
    elif isinstance(value, list):
        for each in value:
            yield from _strings(each, pointers, pointer)
    elif isinstance(value, dict):
        for name, each in value.items():
            yield from _strings(each, pointers, pointers.get(name, pointers.get("")))


def may_name_ids(element: Element, field: str) -> bool:
    """A quick test that is never wrongly false."""
    pointers, value = element.kind.pointers.get(field), element.data.get(field)
    if not pointers or value is None:
        return False
    is_plain = isinstance(value, str) and not isinstance(pointers.get(""), Refers)
    return not is_plain or links.may_name_ids(value)


def relinked(element: Element, field: str, new_id: Callable[[str], str]) -> Any:
    """The value of a field, with each id that it refers to replaced by `new_id` of it."""
    pointers = element.kind.pointers.get(field, {})

    def replaced(value: Any, pointer: Pointer | None) -> Any:
        if isinstance(value, list):
            return [replaced(each, pointer) for each in value]
        if isinstance(value, dict):
            return {
                name: replaced(each, pointers.get(name, pointers.get(""))) for name, each in value.items()
            }
        if not isinstance(value, str) or pointer is None or isinstance(pointer, Uses):
            return value
        if isinstance(pointer, Refers):
            return new_id(value)
        pieces, done = [], 0
        for link in links.id_links(value):
            pieces += [value[done : link.start(2)], new_id(link[2])]
            done = link.end(2)
        return "".join(pieces) + value[done:]

    value = element.data.get(field)
    return replaced(value, pointers.get("")) if pointers else value
