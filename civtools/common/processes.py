"""Running work in parallel on several cores."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

# Windows cannot wait for more processes than this.
_MAX_PROCESSES = 61


@contextmanager
def parallel_map(processes: int) -> Iterator[Callable[..., Iterator[Any]]]:
    """Yield a `map` that uses a number of processes. Only the parent handles Ctrl-C."""
    if processes < 2:
        yield map
        return
    # Importing multiprocessing at the top would slow down every command that does not use it.
    from concurrent.futures import ProcessPoolExecutor

    ignore_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(min(processes, _MAX_PROCESSES), initializer=ignore_ctrl_c)
    try:
        yield partial(pool.map, chunksize=4)
    finally:
        pool.shutdown(cancel_futures=True)
