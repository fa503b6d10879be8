"""The person's side of a chat: their requests, and the commands that begin with a slash."""

import re
import signal
from collections.abc import Callable, Iterable, Iterator

from syllaba import Caller, Course, Rejected
from syllaba_chat.undoing import ChatUndo, turns_of
from syllaba_cli.garbage import freeing_garbage
from syllaba_cli.hosting import HostedChat
from syllaba_cli.invocation import Answer, at_terminal, show_rejection
from syllaba_cli.views.differences import show_diff
from syllaba_cli.views.history import show_history
from syllaba_cli.views.terminal import count, say, styled
from syllaba_cli.views.turns import TurnView, change_lines, direct_edits_line, turn_line
from syllaba_cli.views.undo import show_kept

COMMANDS = {
    "/undo": "Take back this chat's last turn. `/undo all` takes the direct edits made during it too.",
    "/redo": "Bring back what /undo took.",
    "/diff": "Show what the last turn changed. `/diff BATCH` shows any batch.",
    "/history": "List this chat's turns.",
    "/stats": "Show this chat's statistics. `/stats all` covers every chat.",
    "/help": "Show these commands.",
    "/exit": "Leave. So does Ctrl-D.",
}
_COMMAND = re.compile(r"(/[\w-]+)(?:\s+(.*))?", re.DOTALL)


class Conversation:
    """Without a view nothing is printed, and the answers are only kept."""

    def __init__(self, course: Course, hosted: HostedChat, view: TurnView | None, person: Caller) -> None:
        self.turns: list[Answer] = []
        self.commands: list[Answer] = []
        self.error: Answer | None = None
        self.signal: int | None = None
        """What ended the conversation, if an error or a signal did."""
        self._course, self._hosted, self._view, self._person = course, hosted, view, person
        self._undo = ChatUndo(course, hosted.id, person)
        self._is_typed = False

    def run_all(self, lines: Iterable[str]) -> None:
        """Later requests build on earlier ones, so a failure ends the run."""
        for line in _until_exit(lines):
            self._take(line)
            self.signal = self._hosted.interrupted_by
            if self.error or self.signal:
                return

    def converse(self, lines: Iterable[str]) -> None:
        self._is_typed = True
        for line in _until_exit(lines):
            self._take(line)
            self.error = None
            if self._hosted.interrupted_by not in (None, signal.SIGINT):
                self.signal = self._hosted.interrupted_by
                return

    def _take(self, line: str) -> None:
        try:
            if command := _COMMAND.fullmatch(line):
                self._command(command[1].lower(), command[2] or "")
            else:
                self._turn(line)
        except Rejected as rejection:
            self.error = rejection.answer()["error"]
            if self._view:
                show_rejection(rejection)

    def _turn(self, request: str) -> None:
        self.turns.append(turn := self._hosted.send(request))
        if view := self._view:
            differences = [each for batch in turn["batches"] for each in self._diff(batch)["differences"]]
            for line in (*change_lines(differences), turn_line(turn, "/undo" if self._is_typed else None)):
                view.line(line)
            if edits := turn["direct_edits"]:
                batches = " ".join(edit["batch"] for edit in edits)
                how = "/undo all" if self._is_typed and turn["changes"] else f"syllaba undo {batches}"
                view.line(f"{direct_edits_line(edits)} To take that back too: {how}")
        if not turn["ok"]:
            raise Rejected(**turn["error"])

    @freeing_garbage()
    def _command(self, name: str, word: str) -> None:
        show: Callable[[Answer], None]
        match name, word:
            case "/undo", "" | "all":
                answer, show = self._undo_turn(with_direct_edits=bool(word)), _show_undo
            case "/redo", "":
                answer, show = self._undo.redo(), _show_redo
            case "/diff", _:
                answer, show = self._diff(word or self._last_turn()), show_diff
            case "/history", "":
                answer, show = self._run("syllaba_history", {"chat": self._hosted.id}), show_history
            case "/stats", "" | "all":
                from syllaba_cli.views.chats import show_chats

                only = {} if word else {"chat": self._hosted.id}
                answer, show = self._run("syllaba_chat_summary", only), show_chats
            case "/help", _:
                answer, show = {"ok": True, "commands": COMMANDS}, _show_help
            case _ if name in COMMANDS:
                raise Rejected("bad-usage", f"{name} does not take {word[:50]!r}.", COMMANDS[name])
            case _:
                hint = f"Nothing was sent. The commands are {', '.join(COMMANDS)}."
                raise Rejected("unknown-command", f"There is no command {name[:50]}.", hint)
        self.commands.append({"command": name, **answer})
        if self._view:
            show(answer)

    def _undo_turn(self, *, with_direct_edits: bool) -> Answer:
        batch = self._undo.next_turn()
        edits: list[Answer] = next(
            (turn["direct_edits"] for turn in self.turns if batch in turn["batches"]), []
        )
        if edits and not with_direct_edits and self._is_typed and at_terminal():
            say(direct_edits_line(edits))
            if (chosen := self._hosted.ask("Undo those edits too?")) is None:
                raise Rejected("cancelled", "Nothing was undone.", "Answer y or n to go on.")
            with_direct_edits = chosen
        return self._undo.undo([batch, *(edit["batch"] for edit in edits if with_direct_edits)])

    def _last_turn(self) -> str:
        for batch in turns_of(self._course, self._hosted.id):
            return str(batch["id"])
        raise Rejected("no-changes", "This chat has changed nothing yet.", "`/diff BATCH` shows any batch.")

    def _diff(self, batch: str) -> Answer:
        return self._run("syllaba_diff", {"batch": batch})

    def _run(self, operation: str, arguments: Answer) -> Answer:
        return self._course.run(operation, arguments, self._person, whole=True)


def _until_exit(lines: Iterable[str]) -> Iterator[str]:
    for line in filter(None, map(str.strip, lines)):
        if line.lower() in ("/exit", "/quit"):
            return
        yield line


def _show_undo(answer: Answer) -> None:
    _show_reverted(answer, f"Undid {', '.join(answer['undid'])}", " /redo brings it back.")


def _show_redo(answer: Answer) -> None:
    _show_reverted(answer, f"Redid {', '.join(id for undo in answer['batches'] for id in undo['undid'])}", "")


def _show_reverted(answer: Answer, done: str, way_back: str) -> None:
    for line in change_lines(answer["reverted"]):
        say(line)
    show_kept(answer["kept"], planned=False)
    if answer["files"]:
        say(f"{done}, in {count(len(answer['files']), 'file')}. The agent will be told.{way_back}")
    else:
        say("Nothing was left to change.")


def _show_help(answer: Answer) -> None:
    for name, description in answer["commands"].items():
        say(f"{styled(name.ljust(9), fg='cyan')} {description}")
    say("Ctrl-C cancels a turn. Alt-Enter starts a new line. Up and Ctrl-R find earlier requests.")
