"""What a handler is given. The type says what it can do."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from syllaba.caller import Caller, Progress
from syllaba.course.view import CourseView
from syllaba.errors import Rejected
from syllaba.journal.batches import Batch, Batches, batch_id
from syllaba.journal.claims import Claim
from syllaba.journal.journal import Journal
from syllaba.journal.lock import Lock
from syllaba.journal.readiness import Readiness
from syllaba.journal.store import explaining_failures
from syllaba.operations.declare import Answer, Operation
from syllaba.operations.seen import Seen

if TYPE_CHECKING:
    from syllaba.journal.past import Past
    from syllaba.library import Library
    from syllaba.operations.sight import Sight
    from syllaba.operations.writing import Writing

Found = TypeVar("Found")


@dataclass
class Call:
    """One operation under the lock."""

    journal: Journal
    caller: Caller
    operation: Operation
    connection: str
    seen: Seen
    ready: Readiness
    wrote: bool = False

    def write(
        self, edit: "Callable[[Writing], Answer | None]", request: str | None = None, *, dry_run: bool = False
    ) -> Answer:
        from syllaba.operations.writing import write

        return write(self, edit, request, dry_run=dry_run)


class Reading:
    """The course and its history, to be read only."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self.caller: Caller = call.caller
        self.root: Path = call.journal.root
        self.batches: Batches = call.journal.batches
        self.ready: Readiness = call.ready

    @property
    def past(self) -> "Past":
        return self._call.journal.past

    @cached_property
    def course(self) -> CourseView:
        return CourseView(self._call.journal.index, self.caller.section)

    @cached_property
    def sight(self) -> "Sight | None":
        """`None` for a caller who sees the whole course."""
        if self.caller.section is None:
            return None
        from syllaba.operations.sight import Sight

        return Sight(self.course, self.past, self.caller, self.was_asked)

    def was_asked(self, batch: Batch) -> bool:
        """Whether the caller may know the batch's request. Within a section, only one that it was given."""
        caller = self.caller
        if caller.section is None:
            return True
        # The same agent may have made a mark while it had the whole course.
        marked = (self._call.connection, caller.section, batch_id(batch.turn or 0)) in self._call.seen.marks
        return (batch.author, batch.chat) == (caller.author, caller.chat) and bool(batch.chat or marked)

    def rows(self, query: str, *values: Any) -> list[Any]:
        """The rows of a SELECT on the store."""
        return self._call.journal.store.rows(f"SELECT * FROM ({query})", *values)

    def showed(self, key: str, values: dict[str, Any]) -> None:
        """Note that the caller has been shown these fields."""
        if self.caller.connection:
            self._call.seen.read(self._call.connection, key, values)


class UnderLock(Protocol):
    def __call__(self, work: Callable[[Call], Found], /) -> Found:
        """`work` runs again if a direct edit gets in the way."""


class Surroundings(NamedTuple):
    """For an operation that needs no course."""

    caller: Caller
    library: "Library"
    root: Path | None = None
    """The call's course, if it has one."""
    under_lock: UnderLock | None = None

    def read(self, look: Callable[[Reading], Answer]) -> Answer | None:
        """What `look` makes of the call's course, or `None` without one."""
        return self.under_lock(lambda call: look(Reading(call))) if self.under_lock else None


@dataclass
class Job:
    """Long work outside the lock."""

    caller: Caller
    root: Path
    progress: Progress
    journal: Journal
    under_lock: UnderLock
    claim: Claim = field(default_factory=Claim)

    def read(self, look: Callable[[Reading], Found]) -> Found:
        """What `look` makes of the course, under the lock."""
        return self.under_lock(lambda call: look(Reading(call)))

    @contextmanager
    def alone(self, name: str, doing: str) -> Iterator[None]:
        """Reject the same work from any other caller or process meanwhile. `name` is safe in a path."""
        lock = Lock(self.journal.home / f"running-{name}")
        try:
            with explaining_failures():
                lock.acquire(doing, patience=0)
        except Rejected as rejection:
            if rejection.code != "locked":
                raise
            hint = "Wait until that has finished, or stop it where it was started."
            raise Rejected("already-running", f"{doing} is under way already.", hint) from None
        try:
            yield
        finally:
            lock.release()

    def claim_stored_files(self) -> None:
        """Keep `gc` from the journal's large files until the job ends. Call this under the lock."""
        if not self.claim.is_held:
            self.claim.take(self.journal.home)

    def store_file(self, path: Path) -> str:
        """Stream a file into the journal, for `draft.put_stored`."""
        return self.journal.store_file(path, self.claim)

    def commit(
        self, edit: "Callable[[Writing], Answer | None]", request: str | None = None, *, dry_run: bool = False
    ) -> Answer:
        """Edit the course as it is by now. `edit` runs again if a direct edit gets in the way.

        `request` names a person's batch in the history. An agent's batch holds its other work too.
        """
        named = None if self.caller.is_agent else request
        return self.under_lock(lambda call: call.write(edit, named, dry_run=dry_run))
