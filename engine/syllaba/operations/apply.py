"""Several edits as one change."""

from typing import Any

from pydantic import Field

from syllaba.errors import Rejected
from syllaba.operations import catalogue
from syllaba.operations.declare import Answer, Arguments, writes
from syllaba.operations.writing import Writing


class Apply(Arguments):
    operations: list[dict[str, Any]] = Field(
        min_length=1, description='Each is {"tool": "syllaba_update", "arguments": {…}}.'
    )

    def tools_inside(self) -> list[str]:
        return [str(step.get("tool")) for step in self.operations]


@writes("syllaba_apply", destructive=True)
def apply(draft: Writing, request: Apply) -> Answer:
    """Make many edits in one call, in order, all or nothing: any of syllaba_add, syllaba_update,
    syllaba_move, syllaba_remove, syllaba_rename and syllaba_write_file."""
    results = []
    for number, step in enumerate(request.operations, 1):
        try:
            results.append(_perform(draft, step) or {})
        except Rejected as rejection:
            message = f"Step {number} of {len(request.operations)}: {rejection.message} No step was applied."
            raise Rejected(
                rejection.code, message, rejection.hint, **rejection.details, step=number
            ) from None
    return {"results": results} if any(results) else {}


def _perform(draft: Writing, step: dict[str, Any]) -> Answer | None:
    shape = 'Write each step as {"tool": …, "arguments": {…}}.'
    for name in step.keys() - {"tool", "arguments"}:
        raise Rejected("unknown-argument", f"A step has no {name[:100]!r}.", shape)
    if not isinstance(tool := step.get("tool"), str):
        raise Rejected("invalid-arguments", "It names no tool.", shape)
    operation = catalogue.permitted(tool, draft.caller)
    if operation.kind != "write" or operation.handler is apply:
        raise Rejected("invalid-arguments", f"{tool} cannot be a step.", "Call it on its own.")
    return operation.handler(draft, catalogue.parse_arguments(operation, step.get("arguments", {})))
