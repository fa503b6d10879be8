"""The fields of each type of element."""

from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, Field

from syllaba.course import kinds
from syllaba.course.faults import did_you_mean
from syllaba.course.kinds import Kind
from syllaba.course.models.base import Block, Question
from syllaba.course.models.logic import Action, Condition
from syllaba.course.models.theme import Theme
from syllaba.errors import Rejected
from syllaba.operations.call import Surroundings
from syllaba.operations.declare import Answer, Arguments, general
from syllaba.operations.json_schema import plain_schema


class Schema(Arguments):
    type: str | None = Field(None, description="One type, for its full JSON Schema.")


@general("syllaba_schema")
def schema(_: Surroundings, request: Schema) -> Answer:
    """List the types of element with their fields and an example of each, or give one type's JSON Schema."""
    if request.type is None:
        return {"types": [_brief(kind) for kind in kinds.KINDS.values()], "shapes": _shapes()}
    kind = kinds.KINDS.get(request.type)
    if kind is None or kind.model is None:
        hint = f"{did_you_mean(request.type, kinds.KINDS)}The types are: {', '.join(kinds.KINDS)}."
        raise Rejected("unknown-type", f"{request.type[:100]!r} is not a type of element.", hint)
    return summary(kind) | {"schema": _as_added(plain_schema(kind.model))}


def _as_added(schema: Any) -> Any:
    """A file needs each id, but `syllaba_add` makes those that are absent."""
    if isinstance(schema, list):
        return list(map(_as_added, schema))
    if not isinstance(schema, dict):
        return schema
    found = {name: _as_added(each) for name, each in schema.items()}
    if "id" in found.get("required", ()):
        found["required"].remove("id")
        found["properties"]["id"]["description"] = "Made when absent."
    return found


def _about(model: type) -> str:
    return " ".join((model.__doc__ or "").split())


def summary(kind: Kind) -> Answer:
    assert kind.model
    fields = {name: info for name, info in kind.fields.items() if name not in ("id", "key", "type")}
    values = {
        name: get_args(i.annotation) for name, i in fields.items() if get_origin(i.annotation) is Literal
    }
    return {
        "type": kind.name,
        "description": _about(kind.model),
        "parents": [each.name for each in kinds.KINDS.values() if each.slot_for(kind)],
        "required": [name for name, info in fields.items() if info.is_required()],
        "optional": [name for name, info in fields.items() if not info.is_required()],
        "values": {name: list(each) for name, each in values.items() if len(each) > 1},
        "example": kind.model.example,
    }


def _brief(kind: Kind) -> Answer:
    """Without what `_shapes` says once for all blocks or all scored questions."""
    assert kind.model
    found = summary(kind)
    if kind.group == "block":
        base = Question if issubclass(kind.model, Question) else Block
        del found["parents"]
        found["is"] = "scored question" if base is Question else "block"
        found["optional"] = [name for name in found["optional"] if name not in _optional(base)]
    return {name: value for name, value in found.items() if value}


def _optional(model: type[BaseModel]) -> list[str]:
    fields = model.model_fields.items()
    return [info.alias or name for name, info in fields if not info.is_required() and name != "key"]


def _shapes() -> dict[str, str]:
    parents = ", ".join(summary(kinds.KINDS["text"])["parents"])
    scoring = (name for name in _optional(Question) if name not in _optional(Block))
    return {
        "block": f"Its parents are: {parents}. Each also takes: {', '.join(_optional(Block))}.",
        "scored question": f"A block that also takes: {', '.join(scoring)}.",
        "if": f"A condition, as is requires. {_about(Condition)}",
        "do": f"A list of actions. {_about(Action)}",
        "theme": f"An object, set as a whole, with any of: {', '.join(_optional(Theme))}.",
    }
