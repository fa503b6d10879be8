"""One course's journal. Its parts are used while `holding_lock`, after `catch_up`."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from syllaba.course import paths
from syllaba.errors import Rejected
from syllaba.journal import disk
from syllaba.journal.batches import Batches, Origin
from syllaba.journal.blobs import Blobs
from syllaba.journal.commit import Committer
from syllaba.journal.direct import DirectEdits
from syllaba.journal.index import Index
from syllaba.journal.ledger import Ledger, Receipt
from syllaba.journal.lock import PATIENCE, Lock
from syllaba.journal.past import Past
from syllaba.journal.revision import Revision
from syllaba.journal.scan import EVERYTHING
from syllaba.journal.settlements import Settlement
from syllaba.journal.store import DATABASE, FOLDER, Store, explaining_failures
from syllaba.journal.watcher import Watcher

_QUIET = 0.3
_RESCAN = 30.0


class Journal:
    store: Store
    blobs: Blobs
    index: Index
    batches: Batches
    past: Past

    def __init__(self, root: Path, annotate: Callable[[Past, Revision], object], *, watch: bool) -> None:
        """`annotate` gives the notes that `history` shows beside a direct edit."""
        self.root = root
        self._annotate = annotate
        self.home = root / FOLDER
        self._resources = ExitStack()
        self.is_read_only = not os.access(self.home if self.home.exists() else root, os.W_OK)
        if self.is_read_only:
            self.home = self._stand_in()
        self._threads = threading.Lock()
        self._lock = Lock(self.home / "lock")
        self._database: int | None = None
        self._watcher = Watcher(root, self.home) if watch else None
        self._suspects: frozenset[str] = frozenset()
        self._scanned = time.monotonic()

    def _stand_in(self) -> Path:
        """A course that cannot be written is read through a passing copy of its store."""
        import shutil
        import tempfile

        home = Path(self._resources.enter_context(tempfile.TemporaryDirectory()))
        for file in self.home.glob(f"{DATABASE}*"):
            shutil.copyfile(file, home / file.name)
        return home

    @property
    def is_watching(self) -> bool:
        return self._watcher is not None

    def close(self) -> None:
        with self._threads:
            self.disconnect()
            self._resources.close()

    def disconnect(self) -> None:
        if self._watcher:
            self._watcher.close()
        if self._database is not None:
            self._database = None
            self.store.close()

    @contextmanager
    def holding_lock(self, purpose: str, patience: float = PATIENCE) -> Iterator[None]:
        with self._threads, explaining_failures():
            if not os.path.exists(f"{self.home}/.gitignore"):
                self._make_home()
            self._lock.acquire(purpose, patience)
            try:
                yield
            finally:
                self._lock.release()

    def catch_up(self, quiet_for: float = 0) -> None:
        """Finish an interrupted change, and journal direct edits."""
        self._connect()
        self.index.forget()
        if not self.is_read_only:
            self._committer.recover()
        self._suspects |= self._watcher.places() if self._watcher else EVERYTHING
        if self._direct.journal(self._suspects, quiet_for=quiet_for):
            if self._suspects >= EVERYTHING:
                self._scanned = time.monotonic()
            self._suspects = frozenset()

    def suspect(self, places: frozenset[str] = EVERYTHING) -> None:
        """Have the next lock look at these places, whatever the watcher says."""
        self._suspects |= places

    def notice_edits(self) -> None:
        """Journal direct edits that have come to rest, unless the course is in use."""
        if time.monotonic() - self._scanned > _RESCAN:
            self.suspect()
        if not self._threads.locked():
            with self.holding_lock("looking for direct edits", patience=0):
                self.catch_up(_QUIET)

    def commit(self, revision: Revision, origin: Origin, settles: Sequence[Settlement] = ()) -> Receipt:
        self.check_writable()
        return self._committer.commit(revision, origin, settles)

    def store_file(self, path: Path) -> str:
        """Keep a file for a change that is still to come. The lock is not held while it is copied."""
        if self._database is None:
            with self.holding_lock("opening the course"):
                self._connect()
        return self.blobs.put_file(path)

    def check_writable(self) -> None:
        if self.is_read_only:
            raise Rejected(
                "read-only-file", "The course's folder is read-only.", "Make it writable, or copy it."
            )

    def _make_home(self) -> None:
        if not self.home.is_dir() and not (self.root / paths.COURSE_FILE).exists():
            message = f"{self.root.name} is no longer a course."
            raise Rejected("no-course", message, "If it was moved or renamed, open it where it is now.")
        self.home.mkdir(exist_ok=True)
        (self.home / ".gitignore").write_bytes(b"*\n")
        disk.sync(str(self.root))

    def _connect(self) -> None:
        """Open the store, or open it again if it was deleted or set aside meanwhile."""
        try:
            if os.stat(f"{self.home}/{DATABASE}").st_ino == self._database:
                return
        except FileNotFoundError:
            pass
        self.disconnect()
        self.store = Store(self.home)
        self._database = os.stat(self.home / DATABASE).st_ino
        self.blobs = Blobs(self.store)
        self.index = Index(self.store, self.blobs)
        self.batches = Batches(self.store)
        self.past = Past(self.store, self.index)
        ledger = Ledger(self.store, self.index, self.batches)
        self._committer = Committer(self.root, ledger)
        self._direct = DirectEdits(self.root, ledger, lambda revision: self._annotate(self.past, revision))
        if self.store.is_new:
            try:
                self._direct.take_in()
            except BaseException:
                self.disconnect()
                raise
