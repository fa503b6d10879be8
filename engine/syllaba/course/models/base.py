"""What all elements, all blocks and all questions share."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from pydantic import Field

from syllaba.course.fields import Id, Markdown, empty
from syllaba.course.models.logic import Condition, Strict
from syllaba.course.models.narration import Cue

Children = list[dict[str, Any]]
"""Children with course-wide ids. Each is validated by its own model."""


class Flaw(NamedTuple):
    """Unfinished work: allowed, and reported."""

    code: str
    severity: Literal["error", "warning"]
    message: str
    fix: str


class Picked(NamedTuple):
    parts: list[str]
    right: list[str]
    takes_several: bool = False


class Typed(NamedTuple):
    answers: list[list[str]]
    """For each field, those that it accepts."""


class Placed(NamedTuple):
    control: Literal["match", "sort", "order"]
    right: dict[str, str]
    """Each part's place."""
    places: dict[str, str]
    """What each is known by. Two matches with the same words are one to a learner."""


Solution = Picked | Typed | Placed
"""How a question is answered rightly, in the player's controls and under the names that its template gives
its parts and places. A package's saved state and its test learners need know no more of its type."""


class Model(Strict):
    """A class with an `example` is a type of element. A block is named by its `type`, others by `group`."""

    group: ClassVar[str]
    """Which lists can hold it."""
    local: ClassVar[bool] = False
    """It belongs to its block: its id is unique only there, and it is addressed as `block/id`."""
    traits: ClassVar[tuple[str, ...]] = ()
    """What else a reference can ask for, besides its type and group."""
    example: ClassVar[dict[str, Any]]

    def flaws(self) -> Iterator[Flaw]:
        return iter(())


class Named(Model):
    id: Id
    key: str | None = Field(None, description="Written by Syllaba after a rename. Never set it.")


@cache
def _required_words(model: type[Model]) -> list[str]:
    required = [name for name, field in model.model_fields.items() if field.is_required()]
    return [name for name in required if name in ("text", "match", "front", "back")]


class Item(Named):
    local = True

    def flaws(self) -> Iterator[Flaw]:
        for name in _required_words(type(self)):
            if not getattr(self, name).strip():
                yield Flaw("empty-text", "warning", f"It has no {name}.", f"Set {name}, or remove it.")


class Block(Named):
    group = "block"

    if_: Condition | None = Field(None, alias="if", description="It shows only while this holds.")
    hidden: bool = Field(False, description="It shows only after an action has shown it.")
    cue: Cue = None


class Asking(Block):
    traits = ("question",)

    title: str = Field("", description="Its name in a bank. Never published.")
    tags: list[str] = Field(default_factory=empty, description="For authors. Never published.")
    prompt: Markdown

    def solution(self) -> Solution | None:
        """`None` for one field that takes any text or number. It reads only fields: see `Node.solution`."""
        return None


class Question(Asking):
    points: Annotated[float, Field(ge=0, le=1000, description="0 leaves it unscored.")] = 1
    attempts: int | None = Field(None, ge=1, description="Unlimited by default. In a quiz there is one.")
    hints: list[Markdown] = Field(
        default_factory=empty, description="Given one at a time, when the learner asks."
    )
    feedback_correct: Markdown = ""
    feedback_incorrect: Markdown = ""
    feedback: Markdown = Field("", description="Shown after any answer.")


class Partly(Question):
    """A question with several parts."""

    partial_credit: bool = Field(True, description="If false, only a wholly right answer scores.")


def key_of(part: Item) -> str:
    return part.key or part.id


def untitled(title: str) -> Iterator[Flaw]:
    if not title.strip():
        yield Flaw("missing-title", "warning", "It has no title.", "Set title.")


def undescribed(alt: str) -> Iterator[Flaw]:
    if not alt.strip():
        yield Flaw("missing-alt", "warning", "It has no alt text.", "Set alt to what the image shows.")


def too_few(items: list[Any], least: int, noun: str) -> Iterator[Flaw]:
    if len(items) < least:
        message = f"It has no {noun}." if least == 1 else f"It has fewer than {least} {noun}."
        yield Flaw("too-few-items", "warning", message, f"Add {noun} to it.")


def unanswerable(message: str, fix: str) -> Flaw:
    return Flaw("no-right-answer", "error", message, fix)
