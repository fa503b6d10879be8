"""The one way to run an operation: it validates, checks the caller, locks and journals."""

import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from syllaba.caller import Caller, Progress
from syllaba.errors import Rejected
from syllaba.journal.intake import Intake
from syllaba.journal.journal import Journal
from syllaba.journal.readiness import Readiness
from syllaba.journal.retries import Interrupted
from syllaba.journal.store import explaining_failures
from syllaba.operations import catalogue
from syllaba.operations.call import Call, Found, Job, Reading, Surroundings
from syllaba.operations.declare import Answer, Arguments, Operation
from syllaba.operations.results import fitted
from syllaba.operations.seen import Seen

if TYPE_CHECKING:
    from syllaba.journal.past import Past
    from syllaba.journal.revision import Revision
    from syllaba.library import Library

Admit = Callable[[Operation, Arguments, Path | None], None]
"""Has the last word on a valid call, given its course's folder: it raises, or the call runs."""

_CONTENDED = 2.0
"""How long to keep trying while someone keeps saving a file that the change needs."""


def _annotate(past: "Past", revision: "Revision") -> object:
    from syllaba.undo.wiped import wiped_work

    return wiped_work(past, revision)


def _accept(
    name: str, arguments: object, caller: Caller, root: Path | None, admit: Admit | None
) -> tuple[Operation, Arguments]:
    operation = catalogue.permitted(name, caller)
    if root and not caller.reaches(root):
        raise Rejected("out-of-scope", "That course is outside your scope.", "syllaba_courses lists yours.")
    catalogue.check_size(arguments)
    request = catalogue.parse_arguments(operation, arguments)
    if admit:
        admit(operation, request, root)
    return operation, request


def _finished(answer: Answer | None, request: Arguments, whole: bool) -> Answer:
    return fitted({"ok": True} | (answer or {}), getattr(request, "offset", 0), whole=whole)


def run_without_course(
    name: str, arguments: object, caller: Caller, library: "Library", *, whole: bool, admit: Admit | None
) -> Answer:
    operation, request = _accept(name, arguments, caller, None, admit)
    return _finished(operation.handler(Surroundings(caller, library), request), request, whole)


class Executor:
    def __init__(self, root: Path, *, watch: bool) -> None:
        self.journal = Journal(root, _annotate, watch=watch)
        self._connection = os.urandom(6).hex()
        self._seen = Seen()

    def run(
        self,
        name: str,
        arguments: object,
        caller: Caller,
        progress: Progress | None,
        *,
        whole: bool,
        library: Callable[[], "Library"],
        admit: Admit | None,
    ) -> Answer:
        try:
            operation, request = _accept(name, arguments, caller, self.journal.root, admit)
            return self._run(operation, request, caller, progress or (lambda *_: None), whole, library)
        except Rejected as rejection:
            from syllaba.chats.rejections import note_rejection

            note_rejection(self.journal, name, arguments, rejection, caller)
            raise

    def _run(
        self,
        operation: Operation,
        request: Arguments,
        caller: Caller,
        progress: Progress,
        whole: bool,
        library: Callable[[], "Library"],
    ) -> Answer:
        if not operation.read_only:
            self.journal.check_writable()

        def finished(answer: Answer | None) -> Answer:
            return _finished(answer, request, whole)

        def under_lock(work: Callable[[Call], Found]) -> Found:
            return self._under_lock(operation, caller, work, progress, request)

        if operation.kind == "general":
            surroundings = Surroundings(caller, library(), self.journal.root, under_lock)
            return finished(operation.handler(surroundings, request))
        if operation.kind != "job":
            return under_lock(lambda call: finished(_handle(call, request)))
        job = Job(caller, self.journal.root, progress, self.journal, under_lock)
        with explaining_failures(), job.claim:
            return finished(operation.handler(job, request))

    def look(self, name: str, caller: Caller) -> Answer:
        operation, request = _accept(name, {}, caller, self.journal.root, None)
        assert operation.kind == "read"
        # Only a listed operation can be a refusal's detour.
        unlisted = operation._replace(listed=False)
        return self._under_lock(
            unlisted, caller, lambda call: _finished(_handle(call, request), request, False)
        )

    def _under_lock(
        self,
        operation: Operation,
        caller: Caller,
        work: Callable[[Call], Found],
        progress: Progress | None = None,
        request: Arguments | None = None,
    ) -> Found:
        def needs(path: str) -> bool:
            """What judges, publishes or undoes needs every file, and an edit only those that it names."""
            goes_back = operation.kind == "record" and operation.destructive
            is_whole = goes_back or operation.kind == "job" or operation.name == "syllaba_validate"
            return is_whole or path.rpartition("/")[2] in repr(request)

        return self.journal.when_ready(partial(self._attempt, operation, caller, work), progress, needs)

    def _attempt(
        self,
        operation: Operation,
        caller: Caller,
        work: Callable[[Call], Found],
        intake: Intake,
        ready: Readiness,
    ) -> Found:
        journal = self.journal
        deadline, trust_watcher = None, journal.is_watching
        with journal.holding_lock(f"{caller.author} running {operation.name}"):
            while True:
                if operation.ignores_files:
                    journal.recover(intake)
                else:
                    journal.catch_up(intake=intake)
                connection = caller.connection or self._connection
                call = Call(journal, caller, operation, connection, self._seen, ready)
                try:
                    answer = work(call)
                except Interrupted as saved:
                    deadline = deadline or time.monotonic() + _CONTENDED
                    if time.monotonic() > deadline:
                        message = f"Another program keeps writing {saved.path}, or holds it open."
                        raise Rejected(
                            "file-in-use", message, "Let it finish or close it, and try again."
                        ) from None
                    journal.suspect(frozenset([saved.path]))
                    time.sleep(0.002)
                except Rejected as rejection:
                    if rejection.code != "unknown-id" or not trust_watcher:
                        raise
                    trust_watcher = False
                    journal.suspect()
                else:
                    if caller.chat and caller.is_agent and operation.listed:
                        from syllaba.chats.detours import record_detours

                        record_detours(journal, caller, operation.name, call.wrote)
                    return answer


def _handle(call: Call, request: Arguments) -> Answer | None:
    handler = call.operation.handler
    if call.operation.kind == "write":
        return call.write(lambda draft: handler(draft, request))
    return handler(Reading(call) if call.operation.kind == "read" else call, request)
