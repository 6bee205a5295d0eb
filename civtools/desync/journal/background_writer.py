"""Writing to a journal on a thread of its own, so that a game never waits for the disk."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Lock
from typing import NamedTuple

from civtools.common import limits
from civtools.desync.journal.journal import Journal

# Past this, the disk cannot keep up, and waiting is better than running out of memory.
_MOST_QUEUED_BYTES = 2 * limits.STATE_BYTES


class _Write(NamedTuple):
    """A queued change, with the bytes of memory that it holds until it is made."""

    run: Callable[[], object]
    size: int


class BackgroundWriter:
    """A thread that makes queued changes in order, many to a transaction.

    Python waits for it at exit.
    """

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._lock = Lock()
        self._thread = ThreadPoolExecutor(1, "civtools-journal")
        self._queue: list[_Write] = []
        self._queued_bytes = 0
        self._writing: Future[None] | None = None

    def put(self, change: Callable[[], object], size: int = 0) -> None:
        """Queue a change. A failure of an earlier one is raised here."""
        writing = self._writing
        has_failed = writing is not None and writing.done()
        if has_failed or self._queued_bytes > _MOST_QUEUED_BYTES:
            self.wait()
        with self._lock:
            self._queue.append(_Write(change, size))
            self._queued_bytes += size
            if self._writing is None:
                self._writing = self._thread.submit(self._write_all)

    def _write_all(self) -> None:
        while True:
            with self._lock:
                batch = self._queue
                self._queue = []
                if not batch:
                    self._writing = None
                    return
            with self._journal.db.transaction():
                for write in batch:
                    write.run()
            with self._lock:
                self._queued_bytes -= sum(write.size for write in batch)

    def wait(self) -> None:
        """Return once all is on disk."""
        if writing := self._writing:
            writing.result()

    def close(self) -> None:
        """Write what is left, and close the journal."""
        try:
            self.wait()
        finally:
            self._thread.shutdown()
            self._journal.db.close()
