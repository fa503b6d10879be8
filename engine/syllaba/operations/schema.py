"""The fields of each type of element."""

from pydantic import Field

from syllaba.course import kinds
from syllaba.course.faults import did_you_mean
from syllaba.course.kinds import Kind
from syllaba.course.models.logic import Action, Condition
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
        shapes = {"if": _about(Condition), "do": f"A list of actions. {_about(Action)}"}
        return {"types": [_summary(kind) for kind in kinds.KINDS.values()], "shapes": shapes}
    kind = kinds.KINDS.get(request.type)
    if kind is None or kind.model is None:
        hint = f"{did_you_mean(request.type, kinds.KINDS)}The types are: {', '.join(kinds.KINDS)}."
        raise Rejected("unknown-type", f"{request.type[:100]!r} is not a type of element.", hint)
    return _summary(kind) | {"schema": plain_schema(kind.model)}


def _about(model: type) -> str:
    return " ".join((model.__doc__ or "").split())


def _summary(kind: Kind) -> Answer:
    assert kind.model
    fields = {name: info for name, info in kind.fields.items() if name not in ("id", "key", "type")}
    return {
        "type": kind.name,
        "description": _about(kind.model),
        "parents": [each.name for each in kinds.KINDS.values() if each.slot_for(kind)],
        "required": [name for name, info in fields.items() if info.is_required()],
        "optional": [name for name, info in fields.items() if not info.is_required()],
        "example": kind.model.example,
    }
