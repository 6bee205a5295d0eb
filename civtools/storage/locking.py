"""Keeping other civtools out of a folder while one writes there.

The lock is the system's, so it ends with its process.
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
def locking_folder(folder: Path) -> Iterator[None]:
    """Wait for the lock of a folder, and hold it. Raise `OSError` if it cannot be had."""
    # In a browser, no other process can see the files.
    if sys.platform == "emscripten":
        yield
        return
    # This raises for a folder that is not there, which filelock would create.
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
    """Remove a lock file that is a link, through which locking would write somewhere else."""
    with suppress(FileNotFoundError):
        if file.is_symlink() or file.stat().st_nlink > 1:
            file.unlink()


def _acquire(file: Path) -> BaseFileLock:
    """Take the system's lock. On a share that has none, a file that exists is the lock."""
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
        cause = f"another civtools has been writing here for {_TIMEOUT_SECONDS} seconds"
        if isinstance(lock, SoftFileLock):
            cause += f". If none is running, delete {_SHARE_LOCK_FILE}"
        raise TimeoutError(cause) from None
    return lock
