"""Checks the whole course."""

from pydantic import Field

from syllaba.course import validation
from syllaba.operations.call import Reading
from syllaba.operations.declare import Answer, Paged, reads


class Validate(Paged):
    strict: bool = Field(False, description="A warning too makes valid false.")


@reads("syllaba_validate")
def validate(reading: Reading, request: Validate) -> Answer:
    """Check the whole course: broken references, unreachable screens, dead ends, unanswerable questions,
    accessibility and unfinished work. Each diagnostic has a place and a fix. Errors stop a build."""
    found = sorted(validation.validate(reading.course), key=lambda each: each.severity != "error")
    errors = sum(each.severity == "error" for each in found)
    return {
        "valid": not (found if request.strict else errors),
        "errors": errors,
        "warnings": len(found) - errors,
        "diagnostics": (each.to_json() for each in request.page(found)),
    }
