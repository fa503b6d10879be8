"""What the engine needs to know about each element type, read off its model."""

import importlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, get_args

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from syllaba.course import models
from syllaba.course.fields import Holds, Pointer, Refers, Role, Uses
from syllaba.course.models.base import Model

Pointers = dict[str, Pointer]
"""How a field refers to things: under "" for its own strings, and by name for those of objects within it."""


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Kind:
    name: str
    group: str
    model: type[Model] | None = None
    """`None` for a block whose type is unknown."""
    local: bool = False
    traits: tuple[str, ...] = ()
    fields: dict[str, FieldInfo] = field(default_factory=dict)
    """By the names that files use."""
    slots: dict[str, str] = field(default_factory=dict)
    """The fields that hold children, each with their group."""
    listing: str | None = None
    roles: dict[Role, tuple[str, ...]] = field(default_factory=lambda: dict.fromkeys(Role, ()))
    pointers: dict[str, Pointers] = field(default_factory=dict)
    structure: frozenset[str] = frozenset({"id", "key", "type"})
    """The fields that are identity or children, not content."""

    def slot_for(self, child: "Kind") -> str | None:
        if child is SCREEN:
            return self.listing
        return next((slot for slot, group in self.slots.items() if group == child.group), None)

    def default(self, name: str) -> Any:
        info = self.fields.get(name)
        return None if info is None or info.is_required() else info.get_default(call_default_factory=True)

    def is_one_of(self, names: tuple[str, ...]) -> bool:
        return any(name in names for name in (self.name, self.group, *self.traits))


def _marks(annotation: Any) -> Iterator[Any]:
    """The markers and models in a type, however it wraps them in lists and unions."""
    yield annotation
    for argument in get_args(annotation):
        yield from _marks(argument)


def marked_fields(model: type[BaseModel]) -> dict[str, tuple[FieldInfo, list[Any]]]:
    """Each field by the name that files use, with the markers and models in its type."""
    found = model.model_fields.items()
    return {info.alias or name: (info, [*info.metadata, *_marks(info.annotation)]) for name, info in found}


def _pointers(name: str, marks: list[Any], seen: set[type]) -> Pointers:
    found: Pointers = {}
    for mark in marks:
        if isinstance(mark, Refers | Uses) or mark is Role.MARKDOWN or mark is Role.OPEN:
            found[name] = mark
        elif isinstance(mark, type) and issubclass(mark, BaseModel) and mark not in seen:
            for inner, (_, own) in marked_fields(mark).items():
                found |= _pointers(inner, own, seen | {mark})
    return found


def _describe(model: type[Model]) -> Kind:
    fields = marked_fields(model)
    marks = {name: own for name, (_, own) in fields.items()}
    slots = {name: mark.group for name, own in marks.items() for mark in own if isinstance(mark, Holds)}
    roles = {role: tuple(name for name, own in marks.items() if role in own) for role in Role}
    pointers = {name: _pointers("", own, set()) for name, own in marks.items() if name not in slots}
    return Kind(
        get_args(fields["type"][0].annotation)[0] if model.group == "block" else model.group,
        model.group,
        model,
        model.local,
        model.traits,
        {name: info for name, (info, _) in fields.items()},
        slots,
        next(iter(roles[Role.LISTING]), None),
        roles,
        {name: found for name, found in pointers.items() if found},
        frozenset({"id", "key", "type", *slots, *roles[Role.LISTING]}),
    )


class _Kinds(Mapping[str, Kind]):
    """Loads the modules of models one by one, until the type that is asked for is found."""

    def __init__(self) -> None:
        self._modules: dict[str, dict[str, Kind]] = {}
        self.loaded: dict[str, Kind] = {}

    def _in(self, name: str) -> dict[str, Kind]:
        if name not in self._modules:
            members = vars(importlib.import_module(f"{models.__name__}.{name}")).values()
            types = (each for each in members if isinstance(each, type) and "example" in vars(each))
            self._modules.setdefault(name, {kind.name: kind for kind in map(_describe, types)})
            self.loaded |= self._modules[name]
        return self._modules[name]

    def __getitem__(self, name: str) -> Kind:
        for module in models.MODULES:
            if kind := self._in(module).get(name):
                return kind
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (name for module in models.MODULES for name in self._in(module))

    def __len__(self) -> int:
        return sum(len(self._in(module)) for module in models.MODULES)


KINDS = _Kinds()
COURSE, SECTION, SCREEN = KINDS["course"], KINDS["section"], KINDS["screen"]


def block_types() -> list[str]:
    return [name for name, kind in KINDS.items() if kind.group == "block"]


def kind_of(group: str, data: dict[str, Any]) -> Kind:
    """The kind of an element that a list of `group` holds. Only blocks write their type out."""
    name = str(data.get("type")) if group == "block" else group
    kind = KINDS.loaded.get(name) or KINDS.get(name)
    return kind if kind and kind.group == group else Kind(name, group)


def language_of(course: dict[str, Any]) -> str:
    """The tag in a course's data, as it is written."""
    return str(course.get("language", COURSE.default("language")))
