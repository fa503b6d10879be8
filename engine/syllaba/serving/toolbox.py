"""A selection of tools over some courses, with the limits that hold for every call."""

from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from syllaba import limits
from syllaba.api import Course, Folder
from syllaba.caller import Caller, Progress
from syllaba.course import jsontext
from syllaba.errors import Rejected
from syllaba.library import Library
from syllaba.operations import catalogue
from syllaba.operations.declare import DECLARED, Answer, Arguments, Operation
from syllaba.operations.definitions import Definition, definitions
from syllaba.operations.results import rejected
from syllaba.serving.access import Access
from syllaba.serving.confirmation import Confirmations, Proposal, Question, Reply
from syllaba.serving.rate_limit import RateLimit

if TYPE_CHECKING:
    from syllaba.serving.jobs import Report
    from syllaba.serving.turn import Turn

Ask = Callable[[str], bool]
AskLater = Callable[[str], Awaitable[bool]]

_COURSE = {"type": "string", "description": "A name from syllaba_courses."}


class _MustAsk(Exception):
    """Not a `Rejected`, since the call may yet run."""

    def __init__(self, question: Question) -> None:
        self.question = question


class Toolbox:
    """Safe to share between threads. It reaches only the tools that agents are offered."""

    def __init__(
        self,
        courses: Library | Course | Folder,
        *,
        write: bool = False,
        tools: Iterable[str] | None = None,
        own_tools: Iterable[Operation] = (),
        confirm: Iterable[str] = (),
        rate_limit: int = limits.CALLS_A_MINUTE,
        allow_read: Iterable[Folder] = (),
    ) -> None:
        """`courses` is a library, a course, or a folder of courses. A name that is no tool's is rejected."""
        self.library = courses if isinstance(courses, Library) else Library(courses)
        self._owns_library = self.library is not courses
        if self._owns_library:
            for problem in self.library.problems().values():
                raise Rejected("no-course", problem, "Name a course, or a folder of courses.")
        self._listed = {name: each for name, each in catalogue.operations().items() if each.listed}
        self._own = tuple(own_tools)
        own = {each.name: each for each in self._own}
        if len(own) < len(self._own):
            raise ValueError("two of own_tools have one name")
        self._listed |= own
        chosen = self._listed if tools is None else catalogue.selection(tools, self._own)
        self._tools = frozenset(chosen).union(own)
        if not self.library.can_create:
            self._tools -= {name for name, each in self._listed.items() if each.creates_course}
        self.confirm = catalogue.selection(confirm, self._own)
        self._write = write
        self._allow_read = tuple(Path(each).absolute() for each in allow_read)
        self._rate_limit = RateLimit(rate_limit)
        self._confirmations = Confirmations()

    def close(self) -> None:
        if self._owns_library:
            self.library.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def caller(self, access: Access) -> Caller:
        """What is left of this toolbox within the access's scope."""
        scope = access.scope
        for name in sorted(set(scope.tools or ()).difference(self._listed)):
            if name not in DECLARED:
                raise catalogue.unknown_tool(name, self._listed)
        tools = self._tools if scope.tools is None else self._tools.intersection(scope.tools)
        if access.chat:
            tools = frozenset(name for name in tools if not self._listed[name].outside_chats)
        return Caller(
            access.author,
            access.chat,
            scope.section,
            tools,
            read_only=scope.read_only or not self._write,
            allow_read=self._allow_read,
            connection=access.connection,
            courses=scope.roots,
            own_tools=self._own,
            services=access.services,
        )

    def definitions(self, access: Access) -> list[Definition]:
        """The tools as they are now: how many courses there are decides whether they take `course`."""
        caller = self.caller(access)
        offered, count = definitions(caller), len(self.library.courses(caller))
        if count == 0:
            return [each for each in offered if each.course != "required"]
        # Some clients never ask for the list again, so wherever more courses may come, `course` is known.
        if count == 1 and not self.library.can_grow:
            return offered
        return [_taking_course(each, required=count > 1 and each.course == "required") for each in offered]

    def instructions(self, access: Access) -> str:
        """What to tell an agent before its first call."""
        from syllaba.teaching import instructions

        caller = self.caller(access)
        offered = [each.name for each in self.definitions(access)]
        return instructions(list(self.library.courses(caller)), caller, offered)

    def is_job(self, name: str) -> bool:
        """Whether the tool may take long, and reports its progress."""
        return name in self._listed and self._listed[name].kind == "job"

    def call(
        self,
        name: str,
        arguments: Any,
        access: Access,
        *,
        ask: Ask | None = None,
        progress: Progress | None = None,
    ) -> Answer:
        """A rejection is an answer too. `ask` shows a person what needs their yes, and gives their reply.

        `arguments` may be JSON text, as some models' APIs give them.
        """
        arguments = _decoded(arguments)
        answer = self.attempt(name, arguments, access, progress=progress)
        if isinstance(answer, Question):
            reply = Reply(answer.id, ask(answer.text) if ask else None)
            answer = self.attempt(name, arguments, access, reply, progress)
        assert not isinstance(answer, Question)
        return answer

    async def call_async(
        self,
        name: str,
        arguments: Any,
        access: Access,
        *,
        ask: AskLater | None = None,
        progress: "Report | None" = None,
    ) -> Answer:
        """`call` for asyncio. Cancelling it stops a job at its next step, and waits for that."""
        from syllaba.serving.jobs import run_job

        attempt = partial(self.attempt, name, _decoded(arguments), access)
        in_thread = partial(run_job, report=progress, finished=None, is_long=self.is_job(name))
        answer = await in_thread(partial(attempt, None))
        if isinstance(answer, Question):
            reply = Reply(answer.id, await ask(answer.text) if ask else None)
            answer = await in_thread(partial(attempt, reply))
        assert not isinstance(answer, Question)
        return answer

    def turn(self, request: str, access: Access, *, course: str | None = None) -> "Turn":
        """One request in the access's chat. `course` names one of several."""
        from syllaba.serving.turn import Turn

        return Turn(self, request, access, course)

    def attempt(
        self,
        name: str,
        arguments: Any,
        access: Access,
        reply: Reply | None = None,
        progress: Progress | None = None,
    ) -> Answer | Question:
        """`call` for a host that cannot wait for a person: make the same attempt again with their reply."""
        try:
            caller = self.caller(access)
            admit = partial(self._admit, caller, reply)
            return self.library.run(name, arguments, caller, progress, admit=admit)
        except _MustAsk as pause:
            return pause.question
        except Rejected as rejection:
            return rejected(rejection)

    def _admit(
        self, caller: Caller, reply: Reply | None, operation: Operation, request: Arguments, root: Path | None
    ) -> None:
        guarded = sorted(self.confirm.intersection((operation.name, *request.tools_inside())))
        if not (guarded and reply):
            self._rate_limit.count(caller.author, operation.name)
        if guarded:
            course = None if root is None else str(root).encode(errors="replace").decode()
            arguments = request.model_dump(exclude_unset=True)
            proposal = Proposal(caller.author, caller.connection, course, operation.name, arguments, guarded)
            if reply is None:
                raise _MustAsk(self._confirmations.ask(proposal))
            self._confirmations.check(proposal, reply)


def _decoded(arguments: Any) -> Any:
    """Text that is no JSON stays as it is, to be rejected and counted as any other bad arguments are."""
    if isinstance(arguments, str):
        with suppress(jsontext.Unreadable):
            return jsontext.parse(arguments.encode(errors="replace").strip() or b"{}")
    return {} if arguments is None else arguments


def _taking_course(definition: Definition, *, required: bool) -> Definition:
    if definition.course == "none":
        return definition
    schema = definition.input_schema
    schema = schema | {"properties": {"course": dict(_COURSE)} | schema["properties"]}
    if required:
        schema["required"] = ["course", *schema.get("required", ())]
    return replace(definition, input_schema=schema)
