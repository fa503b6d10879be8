"""Conditions and actions. They are data, and are never evaluated as code."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from syllaba.course.fields import QuestionId, Refers, ScreenId, Value, VariableId

FORMS = frozenset({"variable", "visited", "answered", "correct", "passed", "all", "any", "not"})
COMPARISONS = ("equals", "not_equals", "above", "below", "at_least", "at_most")
SUBJECTS: dict[str, tuple[str, ...]] = {
    "click": ("button",),
    "answer": ("question", "quiz"),
    "correct": ("question",),
    "incorrect": ("question",),
    "pass": ("quiz",),
    "fail": ("quiz",),
    "end": ("recording", "object"),
    "change": ("variable",),
}
"""What `on` names, for each trigger that has one."""
BLANK_VALUES: dict[str, Value] = {"number": 0, "text": "", "boolean": False}
"""What a variable of each kind starts as, unless it has an initial value."""


def kind_of_value(value: Value) -> str:
    return "boolean" if isinstance(value, bool) else "text" if isinstance(value, str) else "number"


class Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", defer_build=True)

    def given(self) -> set[str]:
        return {name for name in self.model_fields_set if getattr(self, name) is not None}


class Condition(Strict):
    """One of: {"variable": id, and a comparison}, {"visited": screen}, {"answered": question or quiz},
    {"correct": question}, {"passed": quiz}, {"all": […]}, {"any": […]}, {"not": {…}}."""

    # Most models hold one, and would each build it again.
    model_config = ConfigDict(defer_build=False)

    variable: VariableId | None = None
    equals: Value | None = None
    not_equals: Value | None = None
    above: float | None = None
    below: float | None = None
    at_least: float | None = None
    at_most: float | None = None
    visited: ScreenId | None = None
    answered: Annotated[str, Refers(("question", "quiz"))] | None = None
    correct: QuestionId | None = None
    passed: Annotated[str, Refers(("quiz",))] | None = None
    all: "list[Condition] | None" = Field(None, min_length=1)
    any: "list[Condition] | None" = Field(None, min_length=1)
    not_: "Condition | None" = Field(None, alias="not")

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        forms, comparisons = self.given() - set(COMPARISONS), self.given() & set(COMPARISONS)
        if len(forms) != 1 or bool(comparisons) != (forms == {"variable"}):
            raise ValueError(
                'should be one test, such as {"variable": "score", "at_least": 3}, {"visited": "intro"}'
                ' or {"all": […]}'
            )
        return self


Shown = Annotated[str, Refers(("block", "layer"))]


class Action(Strict):
    """One of: {"show": block or layer}, {"hide": block or layer}, {"set": variable, "to": value},
    {"set": variable, "add": number}, {"go_to": screen}, {"complete": true}."""

    show: Shown | None = None
    hide: Shown | None = None
    set: VariableId | None = None
    to: Value | None = None
    add: float | None = None
    go_to: ScreenId | None = None
    complete: Literal[True] | None = None

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        forms = (["show"], ["hide"], ["set", "to"], ["add", "set"], ["go_to"], ["complete"])
        if sorted(self.given()) not in forms:
            raise ValueError(
                'should be one action, such as {"show": "hint"}, {"set": "score", "add": 1}'
                ' or {"go_to": "summary"}'
            )
        return self
