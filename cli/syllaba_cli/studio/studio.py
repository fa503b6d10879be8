"""What every route is given."""

import asyncio
import hashlib
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from syllaba import Caller, Course, Library, Rejected
from syllaba.caller import Progress
from syllaba.course import ids
from syllaba_cli.garbage import freeing_garbage
from syllaba_cli.studio.changes import Watch
from syllaba_cli.studio.content import Content
from syllaba_cli.studio.keyring import Keyring
from syllaba_cli.studio.keys import Keys
from syllaba_cli.studio.stream import Stream
from syllaba_cli.studio.transfers import Transfers

Made = TypeVar("Made")

_MOST_WATCHED = 12
"""Fewer than the library keeps awake."""
_THREADS = 64


def handle_of(root: Path) -> str:
    """Unlike a name in the library, it means the same course after a restart."""
    return f"{ids.slug(root.name, 30) or 'course'}-{hashlib.sha256(os.fsencode(root)).hexdigest()[:8]}"


class Studio:
    def __init__(self, caller: Caller, library: Library, keys: Keys, content: Content) -> None:
        self.library, self.keys, self.content = library, keys, content
        self.keyring = Keyring()
        self.caller = replace(caller, keys=self.keyring.keys, services=self.keyring.services)
        self.stream = Stream()
        self.resources = AsyncExitStack()
        """Closed, last first, when the server stops."""
        self.transfers = self.resources.enter_context(Transfers())
        self._threads = self.resources.enter_context(ThreadPoolExecutor(_THREADS))
        self._roots: dict[str, Path] = {}
        self._watches: dict[str, Watch] = {}
        self._kept: dict[Callable[[Studio], Any], Any] = {}
        self.resources.callback(self._stop_watching)

    def _stop_watching(self) -> None:
        for watch in self._watches.values():
            watch.stop()

    def kept(self, make: Callable[["Studio"], Made]) -> Made:
        """A view's own state, made on first use."""
        if make not in self._kept:
            self._kept[make] = make(self)
        made: Made = self._kept[make]
        return made

    def in_thread(self, work: Callable[[], Made]) -> "asyncio.Future[Made]":
        """The engine may wait for a course's lock, so it is never called on the loop."""
        return asyncio.get_running_loop().run_in_executor(self._threads, freeing_garbage()(work))

    async def course(self, handle: str) -> Course:
        """The course that a page names. From now on the stream tells of its changes."""
        if handle not in self._roots:
            found = await self.in_thread(self.library.courses)
            self._roots |= {handle_of(root): root for root in found.values()}
        if handle not in self._roots:
            hint = "It may have been moved, renamed or deleted. Choose it from the library."
            raise Rejected("unknown-course", "That course is not in your library.", hint)
        course = await self.in_thread(lambda: self.library.open(self._roots[handle]))
        watch = self._watches.pop(handle) if handle in self._watches else Watch(self, handle, course)
        self._watches[handle] = watch
        if len(self._watches) > _MOST_WATCHED:
            self._watches.pop(next(iter(self._watches))).stop()
        await watch.has_begun.wait()
        return course

    async def run(
        self, handle: str | None, name: str, arguments: object, progress: Progress | None = None
    ) -> dict[str, Any]:
        """Run an operation as the person, on a course or on the library. It raises `Rejected`."""
        who, library = self.caller, self.library
        if handle is None:
            return await self.in_thread(lambda: library.run(name, arguments, who, whole=True))
        course = await self.course(handle)
        return await self.in_thread(
            lambda: course.run(name, arguments, who, progress, whole=True, library=library)
        )
