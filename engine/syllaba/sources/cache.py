"""Extracts, kept beside the journal by the hash of their file. Losing them costs only time."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path, PurePath

import orjson

from syllaba.sources.extract import Extract, Page

_FORMAT = 2
"""Goes up whenever a reader would make something else of the same file."""


class Cache:
    def __init__(self, home: Path) -> None:
        self._folder = home / "extracts"

    def _file(self, name: str, digest: str) -> Path:
        return self._folder / f"{digest}.{_FORMAT}{PurePath(name).suffix.lower()}.json"

    def get(self, name: str, digest: str) -> Extract | None:
        try:
            unit, pages = orjson.loads(self._file(name, digest).read_bytes())
            return Extract(unit, [Page(*each) for each in pages])
        except (OSError, ValueError, TypeError):
            return None

    def put(self, name: str, digest: str, extract: Extract) -> None:
        partial = self._folder / f"{digest}.{os.urandom(6).hex()}.partial"
        with suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            partial.write_bytes(orjson.dumps([extract.unit, list(map(tuple, extract.pages))]))
            partial.replace(self._file(name, digest))

    def keep_only(self, digests: Collection[str | None]) -> None:
        for file in self._folder.glob("*"):
            if file.name.partition(".")[0] not in digests:
                with suppress(OSError):
                    file.unlink()
