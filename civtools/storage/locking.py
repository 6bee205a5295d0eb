"""Keeping other civtools out of a folder while one writes there.

The lock is the system's, so it ends with its process.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from civtools.common.files import discard

_LOCK_FILE = ".civtools.lock"
_TIMEOUT_SECONDS = 20


@contextmanager
def locking_folder(folder: Path) -> Iterator[None]:
    """Wait for the lock of a folder, and hold it. Raise `OSError` if it cannot be had."""
    # In a browser, no other process can see the files.
    if sys.platform == "emscripten":
        yield
        return
    # Only the commands that write should pay for the import.
    from filelock import FileLock, Timeout

    # This raises for a folder that is not there, which filelock would create.
    os.listdir(folder)
    lock = FileLock(folder / _LOCK_FILE, fallback_to_soft=False)
    try:
        lock.acquire(timeout=_TIMEOUT_SECONDS)
    except Timeout:
        cause = f"another civtools has been writing here for {_TIMEOUT_SECONDS} seconds"
        raise TimeoutError(cause) from None
    try:
        yield
    finally:
        # filelock removes its file only on Windows. Elsewhere, that is safe only while it is held.
        if sys.platform != "win32":
            discard(folder / _LOCK_FILE)
        lock.release()
