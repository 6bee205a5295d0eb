"""Keeping other civtools out of a folder while one writes there.

The lock is the system's, so it ends with its process. portalocker does the same, but importing it
takes a third as long as a whole command.
"""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

PATIENCE = 20


def _try_lock(descriptor: int, path: Path) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # Its last holder may have removed the file since it was opened.
        return os.path.samestat(os.fstat(descriptor), path.stat())
    except OSError as error:
        # Windows has no one error for a lock that is taken.
        if sys.platform == "win32" or isinstance(error, BlockingIOError | FileNotFoundError):
            return False
        raise


def _acquire(path: Path) -> int:
    deadline, refusals = time.monotonic() + PATIENCE, count()
    while True:
        try:
            descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
        except OSError:
            # Windows refuses to open a file for the instant in which it is being removed.
            if sys.platform != "win32" or next(refusals) > 25:
                raise
        else:
            with ExitStack() as stack:
                stack.callback(os.close, descriptor)
                if _try_lock(descriptor, path):
                    stack.pop_all()
                    return descriptor
        if time.monotonic() > deadline:
            break
        time.sleep(0.02)
    raise TimeoutError(f"another civtools has been writing here for {PATIENCE} seconds")


@contextmanager
def holding(path: Path) -> Iterator[None]:
    """Wait for a lock file, hold it, and remove it."""
    descriptor = _acquire(path)
    # Windows removes only a file that nobody has open. Elsewhere, only its holder may remove it.
    steps: list[Callable[[], None]] = [path.unlink, lambda: os.close(descriptor)]
    try:
        yield
    finally:
        for step in steps[::-1] if sys.platform == "win32" else steps:
            with suppress(OSError):
                step()
