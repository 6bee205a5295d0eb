"""Sharing work out among the processor's cores."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

# Windows can wait for no more.
_MOST = 61


@contextmanager
def mapping_in(processes: int) -> Iterator[Callable[..., Iterator[Any]]]:
    """Give a `map` that works in so many processes. Ctrl-C is left to this one."""
    if processes < 2:
        yield map
        return
    import signal
    from concurrent.futures import ProcessPoolExecutor

    deafen = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(min(processes, _MOST), initializer=deafen)
    try:
        yield partial(pool.map, chunksize=4)
    finally:
        pool.shutdown(cancel_futures=True)
