"""A folder lock that keeps other civtools processes out during a write.

The operating system holds the lock, so it is released when the process ends.
"""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from civtools.common.files import LOCK_FILE, discard

if TYPE_CHECKING:
    from filelock import BaseFileLock

_SHARE_LOCK_FILE = ".civtools.share.lock"
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, errno.ENOTSUP, errno.EINVAL)
_TIMEOUT_SECONDS = 20


@contextmanager
def folder_lock(folder: Path) -> Iterator[None]:
    """Wait for a folder's lock and hold it. Raise `OSError` if it cannot be acquired."""
    # In a browser, no other process can see the files.
    if sys.platform == "emscripten":
        yield
        return
    # Raise an error for a missing folder, which filelock would otherwise create.
    os.listdir(folder)
    file = folder / LOCK_FILE
    _remove_if_linked(file)
    lock = _acquire(file)
    try:
        yield
    finally:
        # filelock removes its file only on Windows. Elsewhere, that is safe only while it is held.
        if sys.platform != "win32":
            discard(file)
        lock.release()


def _remove_if_linked(file: Path) -> None:
    """Remove a lock file that is a link, so that locking cannot write to another file."""
    with suppress(FileNotFoundError):
        if file.is_symlink() or file.stat().st_nlink > 1:
            file.unlink()


def _acquire(file: Path) -> BaseFileLock:
    """Acquire the system lock. On a share without locks, a file's existence acts as the lock."""
    # Only the commands that write should pay for the import.
    from filelock import FileLock, SoftFileLock, Timeout

    lock: BaseFileLock = FileLock(file, fallback_to_soft=False)
    try:
        try:
            lock.acquire(timeout=_TIMEOUT_SECONDS)
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
            discard(file)
            lock = SoftFileLock(file.with_name(_SHARE_LOCK_FILE))
            lock.acquire(timeout=_TIMEOUT_SECONDS)
    except Timeout:
        cause = f"another civtools process has held the lock for {_TIMEOUT_SECONDS} seconds"
        if isinstance(lock, SoftFileLock):
            cause += f". If none is running, delete {_SHARE_LOCK_FILE}"
        raise TimeoutError(cause) from None
    return lock
