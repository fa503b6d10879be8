"""Why a call starts again."""

from collections.abc import Callable

from syllaba.caller import Progress


class Interrupted(Exception):
    """Someone saved a file while a change was replacing it."""

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self.path = path


class Unready(Exception):
    """There is slow work to do first, without the lock."""

    def __init__(self, prepare: Callable[[Progress], None]) -> None:
        self.prepare = prepare
