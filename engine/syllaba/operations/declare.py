"""How an operation is declared: once, as a handler with a docstring and a model of its arguments."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

Answer = dict[str, Any]
Kind = Literal["read", "write", "job", "record", "general"]
Item = TypeVar("Item")
Handler = TypeVar("Handler", bound=Callable[[Any, Any], Answer | None])


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("should not be blank")
    return text


# A pattern would say the same, but some model servers reject a tool whose pattern is not anchored.
Words = Annotated[str, AfterValidator(_not_blank)]


class Arguments(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", defer_build=True)

    def tools_inside(self) -> Iterable[str]:
        """The other tools that this call would run."""
        return ()


class Paged(Arguments):
    """For an operation whose answer holds an iterator, of which the executor gives as much as fits."""

    offset: int = Field(0, ge=0, le=10**9, description="The next_offset of the previous answer.")

    def page(self, items: Iterable[Item]) -> Iterator[Item]:
        return islice(items, self.offset, None)


class Operation(NamedTuple):
    name: str
    kind: Kind
    handler: Callable[[Any, Any], Answer | None]
    read_only: bool
    listed: bool = True
    """Offered to agents as a tool."""
    destructive: bool = False
    """May overwrite or remove content, though undo brings it back."""
    person_only: bool = False
    spends: bool = False
    """Lets money be spent, which no undo takes back. So no agent is told how to pass as a person."""
    open_world: bool = False
    """May reach beyond this machine: a paid service, or a model to download."""
    outside_chats: bool = False
    """Not offered to an agent in a chat, where it is the host's to call."""
    uses_course: bool = False
    """A general operation that also looks at a course, when the call has one."""
    creates_course: bool = False
    whole_course: bool = False
    """Never keeps within one section, so not offered to a caller who is limited to one."""
    ignores_files: bool = False
    """Looks at none of the course's files, so it does not search them for direct edits first."""

    @property
    def description(self) -> str:
        return " ".join((self.handler.__doc__ or "").split())

    @property
    def arguments(self) -> type[Arguments]:
        model: type[Arguments] = self.handler.__annotations__["request"]
        return model


DECLARED: dict[str, Operation] = {}


def _declare(name: str, kind: Kind, **traits: bool) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        DECLARED[name] = Operation(name, kind, handler, **traits)
        return handler

    return register


def reads(name: str, **traits: bool) -> Callable[[Handler], Handler]:
    """The handler gets a `Reading`: a course that it cannot change."""
    return _declare(name, "read", read_only=True, **traits)


def writes(name: str, **traits: bool) -> Callable[[Handler], Handler]:
    """The handler edits a `Draft`, and never touches the disk."""
    return _declare(name, "write", read_only=False, **traits)


def general(name: str, *, read_only: bool = True, **traits: bool) -> Callable[[Handler], Handler]:
    """The handler gets `Surroundings`, and needs no course."""
    return _declare(name, "general", read_only=read_only, **traits)


def job(name: str, *, read_only: bool = False, **traits: bool) -> Callable[[Handler], Handler]:
    """The handler gets a `Job`, and works outside the lock."""
    return _declare(name, "job", read_only=read_only, **traits)


def records(name: str, **traits: bool) -> Callable[[Handler], Handler]:
    """The handler gets a `Call`, and works on the journal itself, under the lock."""
    return _declare(name, "record", read_only=False, **traits)
