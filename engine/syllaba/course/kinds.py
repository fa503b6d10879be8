"""What the engine needs to know about each element type, read off its model."""

from dataclasses import dataclass, field
from typing import Any, get_args

from syllaba.course import models
from syllaba.course.fields import Holds, Role


@dataclass(frozen=True, slots=True, eq=False)
class Kind:
    name: str
    group: str
    model: type[models.Model] | None = None
    """`None` for a block whose type is unknown."""
    local: bool = False
    slots: dict[str, str] = field(default_factory=dict)
    """The fields that hold children, each with their group."""
    listing: str | None = None
    roles: dict[Role, tuple[str, ...]] = field(default_factory=lambda: dict.fromkeys(Role, ()))
    structure: frozenset[str] = frozenset({"id", "key", "type"})
    """The fields that are identity or children, not content."""

    def slot_for(self, child: "Kind") -> str | None:
        if child is SCREEN:
            return self.listing
        return next((slot for slot, group in self.slots.items() if group == child.group), None)

    def default(self, name: str) -> Any:
        info = self.model.model_fields.get(name) if self.model else None
        return None if info is None or info.is_required() else info.default


def _describe(name: str, model: type[models.Model]) -> Kind:
    marks = {name: info.metadata for name, info in model.model_fields.items()}
    slots = {name: mark.group for name, each in marks.items() for mark in each if isinstance(mark, Holds)}
    roles = {role: tuple(name for name, each in marks.items() if role in each) for role in Role}
    structure = frozenset({"id", "key", "type", *slots, *roles[Role.LISTING]})
    return Kind(
        name, model.group, model, model.local, slots, next(iter(roles[Role.LISTING]), None), roles, structure
    )


def _all() -> dict[str, Kind]:
    plain: list[type[models.Model]] = [models.Course, models.Section, models.Screen, models.Option]
    named = {model.group: model for model in plain}
    for block in models.Block.__subclasses__():
        named[get_args(block.model_fields["type"].annotation)[0]] = block
    return {name: _describe(name, model) for name, model in named.items()}


KINDS = _all()
COURSE, SECTION, SCREEN = KINDS["course"], KINDS["section"], KINDS["screen"]
BLOCKS = {name: kind for name, kind in KINDS.items() if kind.group == "block"}


def kind_of(group: str, data: dict[str, Any]) -> Kind:
    """The kind of an element that a list of `group` holds. Only blocks write their type out."""
    if group != "block":
        return KINDS[group]
    name = str(data.get("type"))
    return BLOCKS.get(name) or Kind(name, group)
