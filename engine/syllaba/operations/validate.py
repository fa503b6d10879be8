"""Checks the whole course."""

from syllaba.course import validation
from syllaba.operations.call import Reading
from syllaba.operations.declare import Answer, Paged, reads


@reads("syllaba_validate")
def validate(reading: Reading, request: Paged) -> Answer:
    """Check the whole course for errors and unfinished work. Each diagnostic has a place and a fix."""
    found = sorted(validation.validate(reading.course), key=lambda each: each.severity != "error")
    errors = sum(each.severity == "error" for each in found)
    return {
        "valid": not errors,
        "errors": errors,
        "warnings": len(found) - errors,
        "diagnostics": (each.to_json() for each in request.page(found)),
    }
