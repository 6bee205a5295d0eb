"""Writing to a journal on a thread of its own, so that a game never waits for the disk."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from civtools.common import limits
from civtools.desync.journal.journal import Journal

# Past this, the disk cannot keep up, and waiting is better than running out of memory.
_MOST_QUEUED_BYTES = 2 * limits.STATE_BYTES


class BackgroundWriter:
    """A thread that makes queued changes in order, many to a transaction.

    Python waits for it at exit.
    """

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._thread = ThreadPoolExecutor(1, "civtools-journal")
        self._queue: deque[tuple[Callable[[], object], int]] = deque()
        self._last_job: Future[None] | None = None
        self._error: Exception | None = None
        # Each thread changes only one of these.
        self._bytes_queued = 0
        self._bytes_written = 0

    def put(self, change: Callable[[], object], size: int = 0) -> None:
        """Queue a change that holds `size` bytes of memory. Raise the error of an earlier one."""
        if self._error or self._bytes_queued - self._bytes_written > _MOST_QUEUED_BYTES:
            self.wait()
        self._bytes_queued += size
        self._queue.append((change, size))
        self._last_job = self._thread.submit(self._write_queued)

    def _write_queued(self) -> None:
        if self._queue and not self._error:
            try:
                with self._journal.db.transaction():
                    for _ in range(len(self._queue)):
                        change, size = self._queue.popleft()
                        change()
                        self._bytes_written += size
            except Exception as error:
                self._error = error

    def wait(self) -> None:
        """Return once everything is on disk."""
        if self._last_job:
            self._last_job.result()
        if self._error:
            raise self._error

    def close(self) -> None:
        """Write the pending changes, and close the journal."""
        try:
            self.wait()
        finally:
            self._thread.shutdown()
            self._journal.db.close()
