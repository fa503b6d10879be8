"""What each type of element may hold. A new block type is one more subclass of `Block`."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from syllaba.course.fields import Holds, Id, Markdown, MediaPath, Prose, Role

FORMAT = 1
Children = list[dict[str, Any]]


class Flaw(NamedTuple):
    """Unfinished work: allowed, and reported."""

    code: str
    severity: Literal["error", "warning"]
    message: str
    fix: str


class Model(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", defer_build=True)

    group: ClassVar[str]
    """Which lists can hold it."""
    local: ClassVar[bool] = False
    """Its id is unique only within its parent, and it is addressed as `parent/id`."""
    example: ClassVar[dict[str, Any]]

    def flaws(self) -> Iterator[Flaw]:
        return iter(())


class Named(Model):
    id: Id
    key: str | None = Field(None, description="Written by Syllaba after a rename. Never set it.")


class Course(Model):
    """The course itself. Its id is `course`."""

    group = "course"
    example = {"format": FORMAT, "title": "Fire safety", "language": "en"}

    format: Literal[1] = 1
    title: Prose
    language: str = Field("en", pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*$", description="A BCP 47 tag.")
    description: Markdown = ""
    sections: Annotated[Children, Holds("section")] = []


class Section(Named):
    """A run of screens. When adding one, `screens` may hold whole screens."""

    group = "section"
    example = {"type": "section", "id": "drills", "title": "Drills"}

    title: Prose = ""
    screens: Annotated[list[str], Role.LISTING] = []

    def flaws(self) -> Iterator[Flaw]:
        yield from _untitled(self.title)


class Screen(Named):
    """One page of the course. When adding one, `blocks` may hold its blocks."""

    group = "screen"
    example = {
        "type": "screen",
        "title": "Exits",
        "blocks": [{"type": "text", "text": "Find the nearest exit."}],
    }

    title: Prose = ""
    blocks: Annotated[Children, Holds("block")] = []

    def flaws(self) -> Iterator[Flaw]:
        yield from _untitled(self.title)


def _untitled(title: str) -> Iterator[Flaw]:
    if not title.strip():
        yield Flaw("missing-title", "warning", "It has no title.", "Set title.")


class Block(Named):
    group = "block"


class Text(Block):
    """Markdown. Link to a screen with [words](screen:its-id)."""

    example = {"type": "text", "text": "Know **two** ways out."}

    type: Literal["text"]
    text: Markdown

    def flaws(self) -> Iterator[Flaw]:
        if not self.text.strip():
            yield Flaw("empty-text", "warning", "It has no text.", "Set text, or remove the block.")


class Image(Block):
    """A picture from the course's media."""

    example = {"type": "image", "src": "media/exits.png", "alt": "Floor plan"}

    type: Literal["image"]
    src: MediaPath
    alt: Prose = Field("", description="What the picture shows, for those who cannot see it.")
    caption: Markdown = ""

    def flaws(self) -> Iterator[Flaw]:
        if not self.alt.strip():
            yield Flaw("missing-alt", "warning", "It has no alt text.", "Set alt to what the image shows.")


class Option(Named):
    """One answer of a choice. Address it as `block/option`."""

    group = "option"
    local = True
    example = {"type": "option", "text": "Call for help", "feedback": "Raise the alarm first."}

    text: Markdown
    correct: Annotated[bool, Role.SHARED] = False
    feedback: Markdown = Field("", description="Shown to a learner who picks it.")


class Choice(Block):
    """A question. With several correct options, the learner must pick them all."""

    example = {
        "type": "choice",
        "prompt": "What comes first?",
        "options": [{"text": "Raise the alarm", "correct": True}, {"text": "Pack your bag"}],
    }

    type: Literal["choice"]
    prompt: Markdown
    options: Annotated[list[Option], Holds("option")] = []

    def flaws(self) -> Iterator[Flaw]:
        if len(self.options) < 2:
            yield Flaw("too-few-options", "warning", "It has fewer than two options.", "Add an option.")
        if not any(option.correct for option in self.options):
            yield Flaw("no-right-answer", "error", "No option is correct.", "Set correct on an option.")
