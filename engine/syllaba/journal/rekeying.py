"""Has the history follow an element that got a new key in a merge, to make way for a colleague's.

Otherwise what was once done to our element would be undone on theirs.
"""

from contextlib import suppress
from functools import cache

import orjson

from syllaba.course.difference import FILE
from syllaba.course.identity import key_now
from syllaba.course.jsontext import Unreadable
from syllaba.errors import Rejected
from syllaba.journal import versions
from syllaba.journal.index import Index
from syllaba.journal.store import Store
from syllaba.journal.versions import Version


def rekey(store: Store, index: Index, keys: dict[str, str]) -> None:
    """`keys` are the new ones, by the earlier ones. Call this inside a transaction."""
    files = set(filter(None, (index.file_of(key.partition("/")[0]) for key in keys)))
    for was, key in keys.items():
        files.update(store.column("SELECT path FROM edits JOIN versions USING (change) WHERE key = ?", was))
        sql = "UPDATE edits SET key = ?2 || substr(key, length(?1) + 1)"
        store.run(f"{sql} WHERE key = ?1 OR key > ?1 || '/' AND key < ?1 || '0'", was, key)
        for table in ("elements", "names", "retired"):
            store.run(f"UPDATE {table} SET key = ? WHERE key = ?", key, was)
    for path in files:
        _rekey_versions(store, index, path, keys)
    for id, moved in store.rows("SELECT id, moved FROM changes WHERE moved IS NOT NULL"):
        now = [key_now(key, keys) for key in orjson.loads(moved)]
        store.run("UPDATE changes SET moved = ? WHERE id = ?", orjson.dumps(now).decode(), id)
    for column in ("settled", "left"):
        for id, packed in store.rows(f"SELECT rowid, {column} FROM settlements"):
            parts = [(key if of == FILE else key_now(key, keys), of) for key, of in orjson.loads(packed)]
            sql = f"UPDATE settlements SET {column} = ? WHERE rowid = ?"
            store.run(sql, orjson.dumps(parts).decode(), id)
    index.forget()


def _rekey_versions(store: Store, index: Index, path: str, keys: dict[str, str]) -> None:
    @cache
    def identity(digest: str | None, earlier: str | None) -> str | None:
        version = Version.from_row(digest, earlier)
        # A version that a damaged store has lost cannot be undone in any case.
        with suppress(Rejected, Unreadable):
            if version and (document := versions.load(index.blobs, path, version)):
                for element in document.root.walk():
                    element.key = key_now(element.key, keys)
                if own := document.own_keys():
                    return orjson.dumps(version.facts | {"keys": own}).decode()
        return earlier

    for change, _, *row in store.rows("SELECT * FROM versions WHERE path = ?", path):
        sql = "UPDATE versions SET before_identity = ?, after_identity = ? WHERE change = ? AND path = ?"
        store.run(sql, identity(*row[:2]), identity(*row[2:]), change, path)
    if version := index.version(path):
        store.run("UPDATE files SET identity = ? WHERE path = ?", identity(*version), path)
