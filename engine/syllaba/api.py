"""The embedding API."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from syllaba.caller import Caller, Progress
from syllaba.course import paths
from syllaba.course.document import read_document
from syllaba.course.jsontext import Style
from syllaba.errors import Rejected
from syllaba.journal.store import DATABASE, FOLDER, explaining_failures
from syllaba.operations import catalogue
from syllaba.operations.executor import Admit, Executor
from syllaba.operations.results import rejected
from syllaba.teaching import agents_md

if TYPE_CHECKING:
    from syllaba.chats.refusals import Action
    from syllaba.chats.transcript import Outcome
    from syllaba.library import Library

Folder = str | os.PathLike[str]


class Course:
    """An open course. Several threads and processes can use one course at once."""

    def __init__(self, root: Path, *, watch: bool = False) -> None:
        self.root = root
        self._executor = Executor(root, watch=watch)
        self._is_first_use = True

    @classmethod
    def open(cls, folder: Folder, *, watch: bool = False) -> Self:
        """`watch` suits a long-running program: it is told of direct edits, and need not scan for them."""
        root = Path(folder).resolve()
        if not is_course(root):
            hint = "Name a folder that holds course.json, or start a course with `syllaba init FOLDER`."
            raise Rejected("no-course", f"There is no course in {folder}.", hint)
        return cls(root, watch=watch)

    @classmethod
    def find(cls, folder: Folder, *, watch: bool = False) -> Self:
        """Open the course that this folder is in."""
        if (root := course_around(folder)) is None:
            hint = "Go to the folder with course.json, or name it with -C. `syllaba init FOLDER` starts one."
            raise Rejected("no-course", f"There is no course in {folder}.", hint)
        return cls.open(root, watch=watch)

    @classmethod
    def create(
        cls, folder: Folder, title: str | None = None, language: str = "en", template: str | None = None
    ) -> Self:
        """Start a course, empty or from one of `templates.TEMPLATES`. The folder may hold other files."""
        from syllaba import templates
        from syllaba.course.rules.content import check_content

        root = Path(folder).resolve()
        title = title or root.name.replace("-", " ").replace("_", " ").strip().capitalize()
        files = templates.files_of(template)
        data = files.pop(paths.COURSE_FILE) | {"title": title, "language": language}
        catalogue.check_size(data)
        for found in check_content(read_document(paths.COURSE_FILE, Style().dump(data)).root):
            raise Rejected(found.code, found.message, "Give a language tag such as en, fr or pt-BR.")
        with explaining_failures():
            templates.write(root, files | {paths.COURSE_FILE: data}, str(folder))
        # The course exists by now, and is whole without this file.
        with suppress(Rejected):
            agents_md.install_agents_md(root)
        course = cls(root)
        course.notice_edits()
        return course

    def close(self) -> None:
        self._executor.journal.close()

    def rest(self) -> None:
        """Let go of the store and the watcher until the next call, unless the course is in use."""
        journal = self._executor.journal
        with suppress(Rejected), journal.holding_lock("closing the store", patience=0):
            journal.disconnect()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def run(
        self,
        name: str,
        arguments: Any,
        caller: Caller,
        progress: Progress | None = None,
        *,
        whole: bool = False,
        library: "Library | None" = None,
        admit: Admit | None = None,
    ) -> dict[str, Any]:
        """Run an operation, or raise `Rejected`. `whole` lifts the limit on the answer's size.

        `library` is what the operations that list and create courses work on: by default, this course alone.
        """
        around = self._alone if library is None else lambda: library
        answer = self._executor.run(
            name, arguments, caller, progress, whole=whole, library=around, admit=admit
        )
        if self._is_first_use and not caller.read_only:
            self._is_first_use = False
            agents_md.refresh_agents_md(self.root)
        return answer

    def _alone(self) -> "Library":
        from syllaba.library import Library

        return Library(self)

    def call(
        self, name: str, arguments: Any, caller: Caller, progress: Progress | None = None
    ) -> dict[str, Any]:
        """Run an operation as a tool: a rejection is an answer too."""
        try:
            return self.run(name, arguments, caller, progress)
        except Rejected as rejection:
            return rejected(rejection)

    def look(self, name: str, caller: Caller) -> dict[str, Any]:
        """A read's answer for a program that keeps it on show. No statistic counts this as a call."""
        return self._executor.look(name, caller)

    def version(self) -> tuple[int, ...]:
        """Differs after anything has been added to the history, direct edits included."""
        journal = self._executor.journal
        self.notice_edits()
        with journal.holding_lock("looking for changes"):
            journal.connect()
            return journal.store.newest_rows()

    def mark(self, request: str, caller: Caller) -> str:
        """Open a turn and give its batch. With `caller.chat`, that chat's changes join it until it ends."""
        return str(self.run("syllaba_mark", {"request": request}, caller)["batch"])

    def record_refusal(
        self,
        batch: str,
        caller: Caller,
        tool: str,
        *,
        action: "Action | None" = None,
        path: str | None = None,
        command: str | None = None,
    ) -> dict[str, Any]:
        """Record a request that the host refused. The answer is all that is kept of it."""
        arguments = {"batch": batch, "tool": tool, "action": action, "path": path, "command": command}
        return self.run("syllaba_record_refusal", arguments, caller)

    def record_reply(self, batch: str, caller: Caller, text: str) -> None:
        self.run("syllaba_record_reply", {"batch": batch, "text": text}, caller)

    def end_turn(
        self,
        batch: str,
        caller: Caller,
        outcome: "Outcome" = "completed",
        *,
        reason: str | None = None,
        tokens: dict[str, int] | None = None,
    ) -> dict[str, Any]:
        """End a turn and give its summary. `tokens` has `input` and `output`; leave it out when unknown."""
        arguments = {"batch": batch, "outcome": outcome, "reason": reason, "tokens": tokens}
        return self.run("syllaba_end_turn", arguments, caller, whole=True)

    def turn_summary(self, batch: str, caller: Caller) -> dict[str, Any]:
        return self.run("syllaba_turn_summary", {"batch": batch}, caller, whole=True)

    def notice_edits(self) -> None:
        """Journal direct edits now rather than at the next call, which also reports whatever prevents it."""
        with suppress(Rejected):
            self._executor.journal.notice_edits()


def course_around(folder: Folder) -> Path | None:
    """The course that this folder is, or is in."""
    start = Path(os.path.realpath(folder))
    return next(filter(is_course, (start, *start.parents)), None) if os.path.exists(start) else None


def is_course(folder: Path) -> bool:
    """A course whose course.json was deleted is still one, so that the deletion can be undone."""
    return os.path.isfile(folder / paths.COURSE_FILE) or os.path.isfile(folder / FOLDER / DATABASE)
