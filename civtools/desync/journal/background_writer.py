"""Writing to a journal on a thread of its own, so that a game never waits for the disk."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Lock

from civtools.common import limits
from civtools.desync.journal.journal import Journal

# Past this, the disk cannot keep up, and waiting is better than running out of memory.
_MOST_QUEUED_BYTES = 2 * limits.STATE_BYTES


class BackgroundWriter:
    """Does what it is given in order, many things to a transaction. Python waits for it at exit."""

    def __init__(self, journal: Journal) -> None:
        self._journal, self._lock = journal, Lock()
        self._thread = ThreadPoolExecutor(1, "civtools-journal")
        self._queue: deque[tuple[Callable[[], object], int]] = deque()
        self._queued_bytes = 0
        self._writing: Future[None] | None = None

    def put(self, work: Callable[[], object], size: int = 0) -> None:
        """Queue some work. A failure of earlier work is raised here."""
        if self._queued_bytes > _MOST_QUEUED_BYTES or (self._writing and self._writing.done()):
            self.wait()
        with self._lock:
            self._queue.append((work, size))
            self._queued_bytes += size
            self._writing = self._writing or self._thread.submit(self._write)

    def _write(self) -> None:
        while True:
            with self._lock:
                batch = list(self._queue)
                self._queue.clear()
                if not batch:
                    self._writing = None
                    return
            with self._journal.db.transaction():
                for work, _ in batch:
                    work()
            with self._lock:
                self._queued_bytes -= sum(size for _, size in batch)

    def wait(self) -> None:
        """Return once all is on disk."""
        if writing := self._writing:
            writing.result()

    def close(self) -> None:
        try:
            self.wait()
        finally:
            self._thread.shutdown()
            self._journal.db.close()
