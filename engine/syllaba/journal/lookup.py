"""A table's rows by one column: a query for each of a few, and one query for many."""

from typing import Any

from syllaba.journal.store import Store

_MANY = 1500
"""After so many queries, reading the whole table is the quicker way."""


class Lookup:
    def __init__(self, store: Store, table: str, by: str, columns: str) -> None:
        self._store = store
        self._one = f"SELECT {columns} FROM {table} WHERE {by} = ? LIMIT ?"
        self._all = f"SELECT {by}, {columns} FROM {table}"
        self._held: dict[str, list[Any]] | None = None
        self.asked = 0

    def forget(self) -> None:
        """Call this whenever the table may have changed."""
        self._held, self.asked = None, 0

    def rows(self, value: str, at_most: int = -1) -> list[Any]:
        """Nobody may change what it gives."""
        if self._held is None:
            self.asked += 1
            if self.asked <= _MANY:
                return self._store.rows(self._one, value, at_most)
            self._held = self._read()
        found = self._held.get(value, [])
        return found if at_most < 0 else found[:at_most]

    def first(self, value: str) -> str | None:
        """The first column of the first row."""
        found = self.rows(value)
        return found[0][0] if found else None

    def _read(self) -> dict[str, list[Any]]:
        held: dict[str, list[Any]] = {}
        for row in self._store.run(self._all):
            held.setdefault(row[0], []).append(row[1:])
        return held
