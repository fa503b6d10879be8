"""One course's journal. Its parts are used while `holding_lock`, after `catch_up`."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from syllaba.caller import Progress
from syllaba.course import paths
from syllaba.errors import Rejected
from syllaba.journal import disk, lock, names
from syllaba.journal.batches import Batches, Origin
from syllaba.journal.blobs import Blobs, BorrowedBlobs
from syllaba.journal.claims import Claim
from syllaba.journal.direct import DirectEdits
from syllaba.journal.index import Index
from syllaba.journal.intake import Intake
from syllaba.journal.lock import Lock
from syllaba.journal.newer import FormatGuard
from syllaba.journal.readiness import Readiness
from syllaba.journal.retries import Unready
from syllaba.journal.scan import EVERYTHING
from syllaba.journal.store import DATABASE, FOLDER, LOG, Store, explaining_failures

# A command that only reads the course as it is pays for none of these.
if TYPE_CHECKING:
    from syllaba.journal.commit import Committer
    from syllaba.journal.entering import Entering
    from syllaba.journal.ledger import Ledger, Receipt
    from syllaba.journal.past import Past
    from syllaba.journal.revision import Revision
    from syllaba.journal.settlements import Settlement
    from syllaba.journal.watcher import Watcher

IGNORE_FILE, IGNORE_ALL = ".gitignore", b"*\n"
_LOCK = "lock"
_QUIET = 0.3
_RESCAN = 30.0
Outcome = TypeVar("Outcome")


class Journal:
    store: Store
    blobs: Blobs
    index: Index
    batches: Batches
    direct: DirectEdits

    def __init__(self, root: Path, annotate: "Callable[[Past, Revision], object]", *, watch: bool) -> None:
        """`annotate` gives the notes that `history` shows beside a direct edit."""
        self.root = root
        self._annotate = annotate
        self.home = root / FOLDER
        self._resources = ExitStack()
        self.is_read_only = any(
            os.path.exists(each) and not os.access(each, os.W_OK)
            for each in ((self.home, self.home / DATABASE) if os.path.exists(self.home) else (root,))
        )
        if self.is_read_only:
            import tempfile

            self.home = Path(self._resources.enter_context(tempfile.TemporaryDirectory())).resolve()
        self._format = FormatGuard(root)
        self._threads = threading.Lock()
        self._purpose = ""
        self._lock = Lock(self.home / _LOCK)
        self._database: int | None = None
        self._past: Past | None = None
        self._watcher: Watcher | None = None
        if watch:
            from syllaba.journal import watcher

            self._watcher = watcher.Watcher(root, self.home)
        self._suspects: frozenset[str] = frozenset()
        self._scanned = time.monotonic()

    @property
    def past(self) -> "Past":
        if self._past is None:
            from syllaba.journal.past import Past

            self._past = Past(self.store, self.index)
        return self._past

    def _ledger(self) -> "Ledger":
        from syllaba.journal.ledger import Ledger

        return Ledger(self.store, self.index, self.batches)

    def _committer(self) -> "Committer":
        from syllaba.journal.commit import Committer

        return Committer(self.root, self._ledger())

    def _entering(self) -> "Entering":
        from syllaba.journal.entering import Entering

        return Entering(self.root, self._ledger(), lambda revision: self._annotate(self.past, revision))

    @property
    def is_watching(self) -> bool:
        return self._watcher is not None

    @property
    def growing(self) -> frozenset[str]:
        """After `catch_up`: the large files that were still being written, and so are not journaled yet."""
        return self._suspects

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
    def holding_lock(self, purpose: str, patience: float | None = None) -> Iterator[None]:
        since, patience = time.monotonic(), lock.PATIENCE if patience is None else patience
        if not self._threads.acquire(timeout=patience):
            raise lock.locked(lock.label(self._purpose), patience)
        try:
            self._purpose = purpose
            with explaining_failures():
                self._format.check()
                if self._database is None or not os.path.exists(f"{self.home}/{IGNORE_FILE}"):
                    self._make_home()
                self._lock.acquire(purpose, patience, since=since)
                try:
                    yield
                finally:
                    self._lock.release()
        finally:
            self._threads.release()

    def when_ready(
        self,
        work: Callable[[Intake, Readiness], Outcome],
        progress: Progress | None = None,
        needs: Callable[[str], bool] = lambda _: False,
    ) -> Outcome:
        """`work` takes the lock. It starts again after each slow step that it leaves to be done without."""
        with Claim() as claim:
            intake, ready = Intake(self.root, self.home, claim, needs), Readiness(self.home, claim)
            try:
                while True:
                    try:
                        return work(intake, ready)
                    except Unready as unready:
                        with explaining_failures():
                            unready.prepare(progress or (lambda *_: None))
            finally:
                intake.end()

    def catch_up(self, quiet_for: float = 0, intake: Intake | None = None) -> None:
        """Finish an interrupted change, and journal direct edits. With `intake` it may raise `Unready`."""
        intake = None if self.is_read_only else intake
        self.recover(intake)
        as_of = time.time()
        self._suspects |= self._watcher.places() if self._watcher else EVERYTHING
        left = self.direct.journal(self._suspects, as_of, quiet_for=quiet_for, intake=intake)
        if intake:
            intake.end()
        if self._suspects - left >= EVERYTHING:
            self._scanned = time.monotonic()
        self._suspects = left

    def has_unfinished_change(self) -> bool:
        return self._committer().unfinished() is not None

    def recover(self, intake: Intake | None = None) -> None:
        """Open the store, and finish an interrupted change."""
        self.connect(intake)
        self.index.forget()
        if not self.is_read_only and self.store.value("SELECT 1 FROM pending"):
            self._committer().recover()

    def suspect(self, places: frozenset[str] = EVERYTHING) -> None:
        """Have the next lock look at these places, whatever the watcher says."""
        self._suspects |= places

    def notice_edits(self) -> None:
        """Journal direct edits that have come to rest, unless the course is in use."""

        def notice(intake: Intake, _: Readiness) -> None:
            with self.holding_lock("looking for direct edits", patience=None if intake.reads.made else 0):
                if time.monotonic() - self._scanned > _RESCAN:
                    self.suspect()
                self.catch_up(_QUIET, intake)

        self.when_ready(notice)

    def commit(
        self,
        revision: "Revision",
        origin: Origin,
        settles: "Sequence[Settlement]" = (),
        ready: Readiness | None = None,
    ) -> "Receipt":
        """With `ready` it raises `Unready` rather than copy or hash large files under the lock."""
        self.check_writable()
        names.check_spelling(self.root, revision.files)
        return self._committer().commit(revision, origin, settles, ready)

    def hold(self, claim: Claim) -> None:
        """Call this without the lock."""

        def take(intake: Intake, _: Readiness) -> None:
            with self.holding_lock("opening the course"):
                self.connect(intake)
                claim.take(self.home)

        if not claim.is_held:
            self.when_ready(take)

    def store_file(
        self, path: Path, claim: Claim, advance: disk.Advance | None = None, digest: str | None = None
    ) -> str:
        """Keep a file for a change that is still to come. The lock is not held while it is copied.

        `digest` is its hash, if that has just been taken.
        """
        self.hold(claim)
        return self.blobs.keep_file(path, advance, digest)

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
        for link in filter(names.is_link, (self.home, *self.home.iterdir())):
            message = f"{link.relative_to(self.root).as_posix()} is a link, which may leave the course."
            raise Rejected("path-outside-course", message, "Remove it, or put the real thing in its place.")
        ignore = self.home / IGNORE_FILE
        # A full disk or a power cut can leave it empty.
        if not (ignore.exists() and ignore.stat().st_size):
            ignore.write_bytes(IGNORE_ALL)
            disk.sync(str(self.root))

    def _borrow_store(self) -> None:
        """A course that cannot be written is read through a passing copy of its store."""
        import shutil

        original = Lock(self.root / FOLDER / _LOCK, read_only=True)
        with suppress(OSError):
            original.acquire("reading the course")
        try:
            # The log goes first: even without the lock, SQLite moves it into the database and deletes it.
            for name in (LOG, DATABASE):
                (self.home / name).unlink(missing_ok=True)
                with suppress(FileNotFoundError):
                    shutil.copyfile(self.root / FOLDER / name, self.home / name)
        finally:
            original.release()

    def connect(self, intake: Intake | None = None) -> None:
        """Open the store, or open it again if it was deleted or set aside meanwhile."""
        try:
            if os.stat(f"{self.home}/{DATABASE}").st_ino == self._database:
                return
        except FileNotFoundError:
            pass
        self.disconnect()
        if self.is_read_only:
            self._borrow_store()
        self.store = Store(self.home)
        self._database = os.stat(self.home / DATABASE).st_ino
        self.blobs = BorrowedBlobs(self.store, self.root / FOLDER) if self.is_read_only else Blobs(self.store)
        self.index = Index(self.store, self.blobs)
        self.batches = Batches(self.store)
        self._past = None
        self.direct = DirectEdits(self.root, self.store, self.index, self._entering)
        if self.store.is_new:
            try:
                with self.store.transaction():
                    self.store.create_tables()
                    self.direct.take_in(intake=None if self.is_read_only else intake)
            except BaseException:
                self.disconnect()
                raise
