"""Tools that an embedding program adds. Each is made of Syllaba's own, so a scope holds for it too."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar, get_type_hints

from pydantic_core import to_jsonable_python

from syllaba.errors import Rejected
from syllaba.operations import catalogue
from syllaba.operations.call import Call, Job, Reading
from syllaba.operations.declare import Answer, Arguments, Operation
from syllaba.operations.results import fitted, pictures
from syllaba.operations.writing import Writing

Request = TypeVar("Request", bound=Arguments)

# With both of Syllaba's prefixes, that makes the 60 characters that every client takes.
_NAME = re.compile(r"[a-z][a-z_]{0,37}")


class Workbench:
    """The course as one call of your tool has it: within the caller's scope, and outside the lock."""

    def __init__(self, job: Job, *, writes: bool) -> None:
        self.progress = job.progress
        """Tell it how much is done, of how much, and what is being done. It raises once cancelled."""
        self._job = job
        # A narrow tool is often offered in place of the general ones that it is made of.
        self._caller = replace(job.caller, tools=None, own_tools=(), read_only=not writes)
        self._edits: list[tuple[Operation, Arguments]] = []

    def read(self, tool: str, /, **arguments: Any) -> Answer:
        """The answer of a tool that reads, with its lists in full. It does not show this call's edits."""
        operation, request = self._accept(tool, arguments)
        if not (operation.read_only and operation.kind in ("read", "job")):
            raise Rejected("not-allowed", f"{tool} does not read a course.", "Give an edit to `edit`.")

        def answer(given: Reading | Job) -> Answer:
            return fitted(operation.handler(given, request) or {}, 0, whole=True)

        def locked(call: Call) -> Answer:
            return answer(Reading(call))

        return answer(self._job) if operation.kind == "job" else self._job.under_lock(locked)

    def edit(self, tool: str, /, **arguments: Any) -> None:
        """A step as `syllaba_apply` takes them. All are made as one change, once your function returns."""
        operation, request = self._accept(tool, arguments)
        if operation.kind != "write" or tuple(request.tools_inside()):
            raise Rejected("not-allowed", f"{tool} cannot be a step.", "Use those that syllaba_apply takes.")
        self._edits.append((operation, request))

    def _accept(self, tool: str, arguments: Answer) -> tuple[Operation, Arguments]:
        catalogue.selection([tool])
        catalogue.check_size(arguments)
        operation = catalogue.permitted(tool, self._caller)
        return operation, catalogue.parse_arguments(operation, arguments)

    def _perform(self, draft: Writing) -> Answer:
        results = [operation.handler(draft, request) or {} for operation, request in self._edits]
        return {"results": results} if any(results) else {}


def reading_tool(function: Callable[[Workbench, Request], Answer]) -> Operation:
    """Makes the tool `syllaba_<the function's name>`, which its docstring describes to the model."""
    return _tool(function, writes=False)


def writing_tool(function: Callable[[Workbench, Request], Answer | None]) -> Operation:
    """The same for a tool that edits."""
    return _tool(function, writes=True)


def _tool(function: Callable[[Workbench, Any], Answer | None], *, writes: bool) -> Operation:
    short = function.__name__.removeprefix("syllaba_")
    name = f"syllaba_{short}"
    if not _NAME.fullmatch(short) or name in catalogue.operations():
        raise ValueError(f"{name} must be a new name: give the function up to 38 lower-case letters and _")
    model = get_type_hints(function).get("request")
    if not (function.__doc__ and isinstance(model, type) and issubclass(model, Arguments)):
        raise TypeError(f"{function.__name__} needs a docstring, and `request` typed as an Arguments class")
    if inspect.iscoroutinefunction(function):
        raise TypeError(f"{function.__name__} must be a plain function: it runs outside the event loop")
    if "course" in model.model_fields:
        raise TypeError(f"{model.__name__} cannot have the field `course`, by which a call names its course")

    def handler(job: Job, request: Arguments) -> Answer:
        bench = Workbench(job, writes=writes)
        # An answer that cannot be sent must come to light before anything is changed.
        answer = _as_answer(function(bench, request), function.__name__)
        catalogue.check_size(answer)
        job.progress(1, 1, "Finishing")
        if not writes:
            return job.under_lock(lambda _call: answer)
        return answer | job.commit(bench._perform)

    handler.__doc__, handler.__annotations__["request"] = function.__doc__, model
    # Nothing says what the program's own function reaches.
    return Operation(name, "job", handler, read_only=not writes, destructive=writes, open_world=True)


def _as_answer(result: object, function: str) -> Answer:
    """A wrong result is the program's fault, so it is raised there, and not held against the model's call."""
    if not isinstance(result, Mapping | None):
        raise TypeError(f"{function} must return a dict or nothing, not {type(result).__name__}")
    given = dict(result or {})
    try:
        answer: Answer = to_jsonable_python(given)
    except ValueError as error:
        raise TypeError(f"{function} returned what JSON cannot hold: {error}") from None
    # A picture is a string that carries more, which the conversion drops.
    return answer | {"images": given["images"]} if pictures(given) else answer
