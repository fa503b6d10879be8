"""The course as the journal last saw it: its files, and where each id and reference is."""

import zlib
from collections.abc import Collection, Iterable, Iterator

import orjson

from syllaba.course import keyed_files, paths
from syllaba.course.document import Document, read_document
from syllaba.course.jsontext import Unreadable
from syllaba.course.links import ids_named_in
from syllaba.course.references import references
from syllaba.course.view import preferred
from syllaba.journal import versions
from syllaba.journal.blobs import Blobs
from syllaba.journal.lookup import Lookup
from syllaba.journal.store import Store
from syllaba.journal.versions import Version

Row = tuple[str, str, str, str]

_SEVERAL = 60
"""After so many single lookups, reading all the screens is the quicker way."""
_STORED = "SELECT hash, identity, content FROM files LEFT JOIN blobs USING (hash) WHERE"


class Index:
    def __init__(self, store: Store, blobs: Blobs) -> None:
        self._store = store
        self.blobs = blobs
        self._screens: dict[str, str] | None = None
        self._blank: bool | None = None
        self._versions = Lookup(store, "files", "path", "hash, identity")
        self._holders = Lookup(store, "elements", "id", "key, type, path")
        self._homes = Lookup(store, "elements", "key", "path")
        self._retired = Lookup(store, "retired", "key", "type")
        self._referring = Lookup(store, "refs", "target", "path")
        self._denied: dict[str, str] = {}
        self._last_unpacked = b"", b""

    def note_denied(self, places: frozenset[str], denied: dict[str, str]) -> None:
        """Of the files in these places, this process may not open those in `denied`."""
        elsewhere = (path for path in self._denied if not any(paths.is_under(path, each) for each in places))
        self._denied = {path: self._denied[path] for path in elsewhere} | denied

    def forget(self) -> None:
        """Drop what is held in memory, because another process may have written."""
        self._screens, self._blank = None, None
        for each in (self._versions, self._holders, self._homes, self._retired, self._referring):
            each.forget()

    def version(self, path: str) -> Version | None:
        found = self._versions.rows(path)
        return Version(*found[0]) if found else None

    def paths(self) -> list[str]:
        return self._store.column("SELECT path FROM files")

    def hashes_under(self, folder: str) -> dict[str, str]:
        """`folder` ends in a slash."""
        sql = "SELECT path, hash FROM files WHERE path >= ? AND path < ?"
        return dict(self._store.rows(sql, folder, folder[:-1] + "0"))

    def file_hash(self, path: str) -> str | None:
        return self._versions.first(path)

    def content(self, path: str) -> bytes:
        """A file's bytes; nothing for one that is absent or too large to be text."""
        if not (row := self._store.run(f"{_STORED} path = ?", path).fetchone()):
            return b""
        digest, _, packed = row
        if packed is not None:
            return self._unpacked(digest, packed)
        return self.blobs.get(digest) if self.blobs.can_be_text(digest) else b""

    def document(self, path: str) -> Document | None:
        if not paths.is_document(path):
            return None
        row = self._store.run(f"{_STORED} path = ?", path).fetchone()
        return self._document(path, *row) if row else None

    def documents(self) -> Iterator[tuple[str, Document | None]]:
        sql = """SELECT path, hash, identity, content FROM files LEFT JOIN blobs USING (hash)
            WHERE path LIKE '%.json'"""
        for path, digest, identity, packed in self._store.rows(sql):
            if paths.is_document(path):
                yield path, self._document(path, digest, identity, packed)

    def _document(self, path: str, digest: str, identity: str, packed: bytes | None) -> Document | None:
        if identity or packed is None:
            return versions.load(self.blobs, path, Version(digest, identity))
        return read_document(path, self._unpacked(digest, packed), is_known=True)

    def _unpacked(self, digest: str, packed: bytes) -> bytes:
        """An edit reads its file twice: to change it, and to compare."""
        try:
            if (last := self._last_unpacked)[0] != packed or not packed:
                last = self._last_unpacked = packed, zlib.decompress(packed)
            return last[1]
        except (zlib.error, TypeError):
            return self.blobs.get(digest)  # which says that the journal is damaged

    def unreadable(self) -> dict[str, Unreadable]:
        rows = self._store.rows(
            "SELECT path, problem FROM files INDEXED BY unreadable_files WHERE problem IS NOT NULL"
        )
        fix = "Check its permissions, and close any program that holds it."
        denied = {path: Unreadable(reason.lower(), fix) for path, reason in self._denied.items()}
        return {path: Unreadable(*orjson.loads(problem)) for path, problem in rows} | denied

    def holders(self, id: str) -> list[tuple[str, str, str]]:
        return self._holders.rows(id)

    def screens(self) -> dict[str, str]:
        if self._screens is None:
            rows = self._store.rows("SELECT id, key FROM elements INDEXED BY screens WHERE type = 'screen'")
            self._screens = dict(rows)
            if len(self._screens) < len(rows):
                self._screens = dict(sorted(rows, key=lambda row: (row[0] != row[1], row[1]), reverse=True))
        return self._screens

    def names(self, names: Collection[str]) -> list[tuple[str, str] | None]:
        # Most ids that are asked for in bulk are the outline's.
        screens = self.screens() if self._screens or self._holders.asked + len(names) > _SEVERAL else {}
        return [
            (screens[id], "screen") if id in screens else preferred(id, [row[:2] for row in self.holders(id)])
            for id in names
        ]

    def ids(self) -> list[str]:
        return self._store.column("SELECT id FROM elements")

    def _is_blank(self) -> bool:
        """True while a course is first taken in, when every one of its keys is asked about."""
        if self._blank is None:
            self._blank = not self._store.value(
                "SELECT 1 FROM elements UNION ALL SELECT 1 FROM retired LIMIT 1"
            )
        return self._blank

    def file_of(self, key: str) -> str | None:
        return None if self._is_blank() else self._homes.first(key)

    def referring_files(self, target: str, at_most: int = -1) -> list[str]:
        return [path for (path,) in self._referring.rows(target, at_most)]

    def retired_type(self, key: str) -> str | None:
        return None if self._blank else self._retired.first(key)

    def retire(self, keys_and_types: Iterable[tuple[str, str]]) -> None:
        self._store.run_many("REPLACE INTO retired VALUES (?, ?)", keys_and_types)
        self._retired.forget()

    def set_file(
        self, path: str, version: Version | None, document: Document | None, content: bytes | None = None
    ) -> None:
        """`content` is the version's, if it is at hand."""
        self._versions.forget()
        if version is None:
            self._store.run("DELETE FROM files WHERE path = ?", path)
        else:
            self._store.run("REPLACE INTO files VALUES (?, ?, ?, NULL, NULL)", path, *version)
        if keyed_files.is_keyed(path):
            targets = keyed_files.targets(path, content or self.content(path)) if version else set()
            self._set_targets(path, targets)
        if not paths.is_document(path):
            return
        elements = document.root.walk() if document else []
        targets = {reference.target for each in elements for reference in references(each)}
        if version and not version.is_readable:
            try:
                versions.parse(self.blobs, path, version.hash)
            except Unreadable as problem:
                self.set_problem(path, problem)
            text = self.content(path).decode(errors="replace")
            targets |= {f"id:{id}" for id in ids_named_in(text)}
        self._set_targets(path, targets)

    def _set_targets(self, path: str, targets: set[str]) -> None:
        self._referring.forget()
        if targets != set(self._store.column("SELECT target FROM refs WHERE path = ?", path)):
            self._store.run("DELETE FROM refs WHERE path = ?", path)
            self._store.run_many("INSERT INTO refs VALUES (?, ?)", ((target, path) for target in targets))

    def set_problem(self, path: str, problem: Unreadable) -> None:
        packed = orjson.dumps([problem.reason, problem.fix, problem.line, problem.code]).decode()
        self._store.run("UPDATE files SET problem = ? WHERE path = ?", packed, path)

    def set_elements(self, gone: set[Row], come: set[Row]) -> None:
        self._store.run_many("DELETE FROM elements WHERE key = ?", ((row[0],) for row in gone))
        self._store.run_many("INSERT INTO elements VALUES (?, ?, ?, ?)", sorted(come))
        self.forget()

    def rebuild(self) -> None:
        self._store.run("DELETE FROM elements")
        self._store.run("DELETE FROM refs")
        for path in self.paths():
            document = self.document(path)
            self.set_file(path, self.version(path), document)
            self.set_elements(set(), rows(document))


def rows(document: Document | None) -> set[Row]:
    """A file's entries in the index. Options have none: they are found through their block."""
    if document is None:
        return set()
    path = document.root.file
    return {(each.key, each.id, each.kind.name, path) for each in document.root.walk() if not each.kind.local}
