"""The tools as an agent is told of them."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from syllaba.caller import Caller
from syllaba.operations.catalogue import CourseUse, course_use, offered
from syllaba.operations.json_schema import plain_schema


@dataclass(frozen=True, slots=True)
class Definition:
    """A tool as an agent sees it."""

    name: str
    description: str
    input_schema: dict[str, Any]
    read_only: bool
    destructive: bool
    is_job: bool
    course: CourseUse
    """Whether a call needs a course."""
    open_world: bool
    """Whether it may reach beyond this machine."""


def definitions(caller: Caller | None = None) -> list[Definition]:
    """The tools that a caller is offered; without one, all that are listed. This needs no course."""
    return [
        Definition(
            each.name,
            each.description,
            deepcopy(plain_schema(each.arguments)),
            each.read_only,
            each.destructive,
            each.kind == "job",
            course_use(each),
            each.open_world,
        )
        for each in offered(caller)
    ]
