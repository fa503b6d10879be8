"""Undo and redo within one chat. They are the person's changes, and the agent hears of them next turn."""

from typing import Any

from syllaba import Caller, Course, Rejected
from syllaba_chat.presence import HOST

Answer = dict[str, Any]

_RECENT_BATCHES = 500


def turns_of(course: Course, chat: str) -> list[Answer]:
    """The batches of its recent turns that changed something, newest first."""
    history = course.run(
        "syllaba_history", {"chat": chat, "limit": _RECENT_BATCHES}, Caller(HOST), whole=True
    )
    return [batch for batch in history["batches"] if batch["kind"] == "turn" and batch["changes"]]


def undone_states(batches: list[Answer]) -> dict[str, str]:
    taken = (batch for batch in batches if batch["undone"] or batch["partly_undone"])
    return {batch["id"]: "undone" if batch["undone"] else "partly undone" for batch in taken}


class ChatUndo:
    def __init__(self, course: Course, chat: str, person: Caller) -> None:
        self._course, self._chat, self._person = course, chat, person
        self._tried: set[str] = set()

    def next_turn(self) -> str:
        """The newest with something left to revert, so that repeating walks backwards.

        One that later edits have overwritten counts once too: it is the one that the person means.
        """
        for batch in turns_of(self._course, self._chat):
            is_new = not (batch["partly_undone"] or batch["id"] in self._tried)
            if not batch["undone"] and (
                is_new or self._run("undo", batch=batch["id"], dry_run=True)["files"]
            ):
                return str(batch["id"])
        hint = "/history lists its turns. `syllaba undo` takes back any other batch."
        raise Rejected("nothing-to-undo", "This chat has no turn left to undo.", hint)

    def undo(self, batches: list[str]) -> Answer:
        answer = self._run("undo", batch=batches)
        self._tried.update(batches)
        return answer

    def redo(self) -> Answer:
        """Take back the newest undo of one of this chat's turns, wherever it was made."""
        turns = {batch["id"] for batch in turns_of(self._course, self._chat)}
        for batch in self._run("history", limit=_RECENT_BATCHES)["batches"]:
            if batch["kind"] == "undo" and not batch["undone"] and turns.intersection(batch["undid"]):
                self._tried.difference_update(batch["undid"])
                return self._run("redo", batch=batch["id"])
        raise Rejected(
            "nothing-to-redo", "This chat has no undone turn to redo.", "/history lists its turns."
        )

    def _run(self, operation: str, **arguments: Any) -> Answer:
        return self._course.run(f"syllaba_{operation}", arguments, self._person, whole=True)
