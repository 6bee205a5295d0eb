"""A progress bar for commands that work through many files."""

import os
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TypedDict, TypeVar

from civtools.common.processes import Tracker

T = TypeVar("T")

# Up to this many saves take only a moment, so their rows need not be printed one by one.
FEW_SAVES = 20
# With a short label, the whole line fits a terminal of 40 columns.
_WIDTH = 16


class LongWork(TypedDict):
    """The keyword arguments of a library function that works through many saves."""

    processes: int
    track: Tracker


def long_work(label: str) -> LongWork:
    """Return the arguments that make a function use all cores and show a progress bar."""
    return {"processes": os.cpu_count() or 1, "track": partial(with_progress_bar, label)}


def with_progress_bar(label: str, items: Iterable[T], total: int) -> Iterator[T]:
    """Yield items, and show a bar on standard error if that is a terminal.

    The bar is visible only while the next item is being produced, so the caller can print freely.
    """
    if total < 2 or not sys.stderr.isatty():
        yield from items
        return

    def text(done: int) -> str:
        bar = "#" * (_WIDTH * done // total)
        return f"{label} [{bar:{_WIDTH}}] {done}/{total}"

    blank = " " * len(text(total))
    try:
        _overwrite_line(text(0))
        for done, item in enumerate(items, start=1):
            _overwrite_line(blank)
            yield item
            _overwrite_line(text(done))
    finally:
        _overwrite_line(blank)


def _overwrite_line(text: str) -> None:
    print(text, end="\r", file=sys.stderr, flush=True)
