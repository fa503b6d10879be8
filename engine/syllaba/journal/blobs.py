"""Every version of every file, stored once by its hash: small ones in the database, large ones as files."""

import hashlib
import os
import zlib
from pathlib import Path

from syllaba.journal import disk
from syllaba.journal.store import Store, damaged

LARGE = 1 << 20


class Blobs:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.folder = store.home / "blobs"

    def has(self, digest: str) -> bool:
        in_database = self._store.value("SELECT 1 FROM blobs WHERE hash = ?", digest)
        return bool(in_database) or (self.folder / digest).is_file()

    def put(self, content: bytes) -> str:
        digest = hashlib.sha256(content).hexdigest()
        if not self._store.value("SELECT 1 FROM blobs WHERE hash = ?", digest):
            self._store.run("INSERT INTO blobs VALUES (?, ?)", digest, zlib.compress(content, 1))
        return digest

    def put_file(self, source: str | Path) -> str:
        """Stream a file in. This needs no lock and no transaction."""
        self.folder.mkdir(exist_ok=True)
        partial = self.folder / f"{os.urandom(8).hex()}.partial"
        try:
            hashed = hashlib.sha256()
            with open(source, "rb") as original, open(partial, "wb") as copy:
                while piece := original.read(LARGE):
                    hashed.update(piece)
                    copy.write(piece)
            disk.sync(str(partial))
            os.replace(partial, self.folder / hashed.hexdigest())
        finally:
            partial.unlink(missing_ok=True)
        disk.sync(str(self.folder))
        disk.sync(str(self.folder.parent))
        return hashed.hexdigest()

    def file_size(self, digest: str) -> int:
        """The size of a version that is kept as a file, and 0 for any other."""
        try:
            return os.stat(f"{self.folder}/{digest}").st_size
        except FileNotFoundError:
            return 0

    def get(self, digest: str) -> bytes:
        packed = self._store.value("SELECT content FROM blobs WHERE hash = ?", digest)
        try:
            return (self.folder / digest).read_bytes() if packed is None else zlib.decompress(packed)
        except (FileNotFoundError, zlib.error):
            raise damaged("an earlier version of a file is missing from it") from None

    def copy_to(self, digest: str, target: str) -> None:
        if self.file_size(digest):
            import shutil

            shutil.copyfile(self.folder / digest, target)
        else:
            with open(target, "wb") as file:
                file.write(self.get(digest))
        if disk.digest(target) != digest:
            raise damaged("an earlier version of a file has changed in it")
