"""Which stored versions the history needs."""

from collections.abc import Iterator

from syllaba.course import paths
from syllaba.journal.blobs import TOO_LARGE
from syllaba.journal.store import Store
from syllaba.journal.versions import Version


def current(store: Store) -> dict[str, Version]:
    """Each file as the journal last saw it."""
    rows = store.run("SELECT path, hash, identity FROM files")
    return {path: Version(*version) for path, *version in rows if paths.is_journaled(path)}


def earlier(store: Store, after: int = 0) -> Iterator[tuple[int, str, str]]:
    """The batch, path and hash of every version in the changes after one."""
    sql = (
        "SELECT batch, path, before, before_identity, after, after_identity"
        " FROM versions JOIN changes ON id = change WHERE change > ?"
    )
    for batch, path, *row in store.run(sql, after):
        for version in filter(None, (Version.from_row(*row[:2]), Version.from_row(*row[2:]))):
            for digest in version.hashes:
                yield batch, path, digest


def needed(store: Store, after: int = 0) -> set[str]:
    """The hashes of the present files, and of the versions in the changes after one."""
    hashes = {digest for version in current(store).values() for digest in version.hashes}
    hashes.update(digest for _, _, digest in earlier(store, after))
    return {digest for digest in hashes if not digest.startswith(TOO_LARGE)}
