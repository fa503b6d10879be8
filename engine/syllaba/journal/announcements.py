"""Edits that an agent's hook named before the agent made them.

Timing is not authorship. Minutes may pass while a person decides whether to allow the edit, and they may
refuse it and edit that file themselves. So a file is the agent's work only if it holds what was announced.
"""

import time
from collections.abc import Sequence
from typing import NamedTuple

import orjson

from syllaba.journal.batches import SESSION_IDLE, Origin
from syllaba.journal.index import Index
from syllaba.journal.scan import Sighting
from syllaba.journal.store import Store

# An agent's tools keep a file's own BOM, line ends and kind of quotation marks, whatever they were given.
_PLAIN = str.maketrans({"\ufeff": None, "\r": None, "‘": "'", "’": "'", "“": '"', "”": '"'})


class Substitution(NamedTuple):
    old: str
    """Empty for the whole file."""
    new: str
    everywhere: bool = False


class Announcements:
    def __init__(self, store: Store, index: Index) -> None:
        self._store = store
        self._index = index

    def add(self, path: str, edit: Sequence[Substitution], author: str, session: str) -> None:
        values = (path, orjson.dumps([list(each) for each in edit]), author, session, time.time())
        self._store.run("INSERT INTO announcements VALUES (NULL, ?, ?, ?, ?, ?)", *values)

    def withdraw(self, session: str) -> None:
        sql = "DELETE FROM announcements WHERE session = ? OR at < ?"
        self._store.run(sql, session, time.time() - SESSION_IDLE)

    def claim(self, sightings: Sequence[Sighting], at: float) -> Origin | None:
        """The origin of these edits, if one session announced them all. Call this before they are entered."""
        sql = "SELECT DISTINCT author, session FROM announcements WHERE at > ?"
        for author, session in self._store.rows(sql, time.time() - SESSION_IDLE) if sightings else ():
            fulfilled = [self._fulfilled(each, session) for each in sightings]
            if all(fulfilled):
                used = ([id] for ids in fulfilled for id in ids)
                self._store.run_many("DELETE FROM announcements WHERE id = ?", used)
                return Origin(author, "direct edit", connection=session, at=at)
        return None

    def _fulfilled(self, sighting: Sighting, session: str) -> list[int]:
        """The announcements that explain the file: one, or a few in a row from subagents side by side."""
        sql = "SELECT id, edit FROM announcements WHERE path = ? AND session = ? ORDER BY id"
        rows = self._store.rows(sql, sighting.path, session)
        if not rows or sighting.content is None:
            return []
        before, after = _plain(self._index.content(sighting.path)), _gist(_plain(sighting.content))
        for first in reversed(range(len(rows))):
            text: str | None = before
            for last in range(first, len(rows)):
                if text is None or (text := _applied(text, orjson.loads(rows[last][1]))) is None:
                    break
                if _gist(text) == after:
                    return [id for id, _ in rows[first : last + 1]]
        return []


def _plain(content: bytes) -> str:
    return content.decode(errors="replace").translate(_PLAIN)


def _gist(text: str) -> str:
    """Another hook may lay the file out anew."""
    return "".join(text.split())


def _applied(text: str, edit: list[Substitution]) -> str | None:
    for old, new, everywhere in edit:
        old, new = old.translate(_PLAIN), new.translate(_PLAIN)
        if old not in text:
            return None
        text = text.replace(old, new, -1 if everywhere else 1) if old else new
    return text
