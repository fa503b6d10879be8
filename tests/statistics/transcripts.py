"""Transcripts written without the engine, at any time of the past."""

import json
from datetime import UTC, datetime

TOKENS = {"input": 1000, "output": 10}
NOON = datetime(2026, 3, 2, 12).astimezone(UTC)


class Transcripts:
    def __init__(self, course):
        self.course = course
        self.turns = 1000
        (course.root / ".syllaba/chats").mkdir(exist_ok=True)

    def path(self, chat="a"):
        return self.course.root / f".syllaba/chats/{chat}.jsonl"

    def append(self, content, chat="a"):
        with self.path(chat).open("ab") as file:
            file.write(content)

    def turn(self, *needs, chat="a", agent="agent:a", at=NOON, detour=None, refused=None, **end):
        self.turns += 1
        end = {"outcome": "completed", "changes": 0, "tokens": TOKENS} | end
        records = [{"kind": "start", "author": agent, "request": "Go."}]
        records += [{"kind": "refusal", "action": "edit", "need": need} | (refused or {}) for need in needs]
        records += [{"kind": "detour", "need": needs[0], "operation": detour}] if detour else []
        records += [{"kind": "reply", "text": 'Done: {"kind":"end"}\n'}]
        records += [{"kind": "end", **end}] if end["outcome"] else []
        shared = {"format": 1, "turn": f"b{self.turns}", "at": at.isoformat(timespec="seconds")}
        self.append("".join(json.dumps(shared | record) + "\n" for record in records).encode(), chat)
        return shared["turn"]

    def summary(self, **filters):
        return self.course.engine.run("syllaba_chat_summary", filters, self.course.human.caller, whole=True)
