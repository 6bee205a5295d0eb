"""Sharing work out among the processor's cores."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

# Windows can wait for no more.
_MOST_PROCESSES = 61


@contextmanager
def parallel_map(processes: int) -> Iterator[Callable[..., Iterator[Any]]]:
    """Give a `map` that works in so many processes. Ctrl-C is left to this one."""
    if processes < 2:
        yield map
        return
    # Importing multiprocessing would slow down every command that needs none.
    from concurrent.futures import ProcessPoolExecutor

    ignore_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(min(processes, _MOST_PROCESSES), initializer=ignore_ctrl_c)
    try:
        yield partial(pool.map, chunksize=4)
    finally:
        pool.shutdown(cancel_futures=True)
