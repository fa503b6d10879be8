"""The fields of each type of element."""

from pydantic import Field

from syllaba.course import kinds
from syllaba.course.faults import did_you_mean
from syllaba.course.kinds import Kind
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
        return {"types": [_summary(kind) for kind in kinds.KINDS.values()]}
    kind = kinds.KINDS.get(request.type)
    if kind is None or kind.model is None:
        hint = f"{did_you_mean(request.type, kinds.KINDS)}The types are: {', '.join(kinds.KINDS)}."
        raise Rejected("unknown-type", f"{request.type[:100]!r} is not a type of element.", hint)
    return _summary(kind) | {"schema": plain_schema(kind.model)}


def _summary(kind: Kind) -> Answer:
    assert kind.model
    fields = {
        name: info for name, info in kind.model.model_fields.items() if name not in ("id", "key", "type")
    }
    return {
        "type": kind.name,
        "description": " ".join((kind.model.__doc__ or "").split()),
        "parents": [each.name for each in kinds.KINDS.values() if each.slot_for(kind)],
        "required": [name for name, info in fields.items() if info.is_required()],
        "optional": [name for name, info in fields.items() if not info.is_required()],
        "example": kind.model.example,
    }
