"""Running work in parallel on several cores."""

import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# Windows cannot wait for more processes than this.
_MAX_PROCESSES = 61
# With fewer saves than this, a process takes longer to start than it saves.
_SAVES_PER_PROCESS = 16
# Each batch gets its own copy of the function, so what that has cached lasts for this many saves.
_BATCH_SIZE = 8

# A function that wraps some results, given their number, in a progress bar.
Tracker = Callable[[Iterable[Any], int], Iterable[Any]]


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
        yield partial(pool.map, chunksize=_BATCH_SIZE)
    finally:
        pool.shutdown(cancel_futures=True)


def map_saves(
    function: Callable[[T], R], saves: Sequence[T], processes: int, track: Tracker | None = None
) -> Iterator[R]:
    """Yield a function's result for each save, in order, using at most a number of processes."""
    with parallel_map(min(processes, len(saves) // _SAVES_PER_PROCESS)) as map_over:
        results = map_over(function, saves)
        yield from track(results, len(saves)) if track else results
