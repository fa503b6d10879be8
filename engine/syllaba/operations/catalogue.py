"""Every operation, and which of them a caller may use."""

import importlib
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from syllaba import limits
from syllaba.caller import ACT_AS_PERSON, Caller
from syllaba.course import jsontext
from syllaba.course.faults import did_you_mean, explain
from syllaba.errors import Rejected
from syllaba.operations.declare import DECLARED, Arguments, Operation

# Agents see these modules' tools in this order. Any other module's follow, and it need not be named.
_ORDER = (
    *("overview", "read", "search", "schema", "elements", "write_file", "apply", "validate", "plan"),
    *("history", "diff", "undo", "sources", "import_files", "import_media", "media", "narrate", "transcribe"),
    *("translation", "comments", "look", "fit", "screenshot", "build", "test", "courses", "docs", "status"),
    "turns",
)
_HERE = Path(__file__).parent


def _declaring(name: str = r"\w+") -> Iterator[str]:
    """The modules that declare this operation, or any. Reading every source costs less than one import."""
    declaration = re.compile(rf'\n@\w+\(\s*"{name}"')
    others = sorted(file.stem for file in _HERE.glob("*.py") if file.stem not in _ORDER)
    return (
        each for each in (*_ORDER, *others) if declaration.search((_HERE / f"{each}.py").read_text("utf-8"))
    )


@cache
def operations() -> dict[str, Operation]:
    modules = [importlib.import_module(f"{__package__}.{module}").__name__ for module in _declaring()]
    ours = (each for each in DECLARED.values() if each.handler.__module__ in modules)
    return {each.name: each for each in sorted(ours, key=lambda each: modules.index(each.handler.__module__))}


def _find(name: str) -> Operation | None:
    """Import no more modules than it takes: a command pays for each."""
    if name not in DECLARED and (namesake := name.removeprefix("syllaba_")) in _ORDER:
        importlib.import_module(f"{__package__}.{namesake}")
    if name not in DECLARED and (module := next(_declaring(re.escape(name[:100])), None)):
        importlib.import_module(f"{__package__}.{module}")
    return DECLARED.get(name)


CourseUse = Literal["required", "optional", "none"]


def course_use(operation: Operation | None) -> CourseUse:
    if operation is None or operation.kind != "general":
        return "required"
    return "optional" if operation.uses_course else "none"


def use_of_course(name: str) -> CourseUse:
    return course_use(_find(name))


def creates_course(name: str) -> bool:
    return (operation := _find(name)) is not None and operation.creates_course


def _objection(operation: Operation, caller: Caller) -> Rejected | None:
    name = operation.name
    if caller.tools is not None and name not in caller.tools:
        return Rejected("not-allowed", f"{name} is not among your tools.", "Use one of the listed tools.")
    if caller.read_only and not operation.read_only:
        return Rejected(
            "read-only", f"{name} writes, and this access is read-only.", "Ask the author for write access."
        )
    if operation.creates_course and (caller.section is not None or caller.courses is not None):
        return Rejected("out-of-scope", "A new course would be outside your scope.", "Ask the author for it.")
    if operation.whole_course and caller.section is not None:
        message = f"{name} reaches outside the section {caller.section!r}."
        return Rejected("out-of-scope", message, "Keep to that section, or ask the author to do this.")
    if operation.person_only and caller.is_agent:
        hint = "Ask the author to run it." + ("" if operation.spends else f" {ACT_AS_PERSON}")
        return Rejected("person-only", f"{name} is a person's decision, and you are {caller.author}.", hint)
    return None


def unknown_tool(name: str, known: Iterable[str]) -> Rejected:
    hint = did_you_mean(name if name.startswith("syllaba") else f"syllaba_{name}", known)
    hint += "Use one of the listed tools. In a shell, `syllaba tools list` shows them."
    return Rejected("unknown-tool", f"There is no tool {name[:100]!r}.", hint)


def selection(names: Iterable[str], own: Iterable[Operation] = ()) -> frozenset[str]:
    """The named tools. A typo is rejected, since it would hide a tool or leave one unguarded."""
    if isinstance(names, str):
        raise TypeError("tools are given as a list, even of one")
    chosen = frozenset(names)
    known = [each.name for each in (*offered(None), *own)] if chosen else []
    for name in sorted(chosen.difference(known)):
        raise unknown_tool(name, known)
    return chosen


def permitted(name: str, caller: Caller) -> Operation:
    operation = next((each for each in caller.own_tools if each.name == name), None) or _find(name)
    if operation is None:
        raise unknown_tool(name, (each.name for each in offered(caller)))
    if objection := _objection(operation, caller):
        raise objection
    return operation


def check_size(arguments: object) -> None:
    try:
        if len(jsontext.checked_dump(arguments)) > limits.JSON_BYTES:
            raise jsontext.too_large()
    except jsontext.Unreadable as problem:
        raise problem.of_a_call() from None


def parse_arguments(operation: Operation, arguments: object) -> Arguments:
    known = operation.arguments.model_fields
    if not isinstance(arguments, dict):
        hint = f"Give an object with: {', '.join(known) or 'nothing in it'}."
        raise Rejected("invalid-arguments", "The arguments are not a JSON object.", hint)
    try:
        return operation.arguments.model_validate(arguments)
    except ValidationError as invalid:
        error = min(invalid.errors(include_url=False), key=lambda error: error["type"] != "extra_forbidden")
        fault = explain(error, ".".join(map(str, error["loc"])), "argument", known)
        raise Rejected(
            "unknown-argument" if fault.unknown else "invalid-arguments", fault.message, fault.fix
        ) from None


def offered(caller: Caller | None) -> list[Operation]:
    listed = [each for each in operations().values() if each.listed]
    if caller is None:
        return listed
    listed += caller.own_tools
    return [
        each for each in listed if not _objection(each, caller) and not (each.outside_chats and caller.chat)
    ]
