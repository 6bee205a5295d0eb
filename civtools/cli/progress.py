"""A progress bar for commands that work through many files."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

# With a short label, the whole line fits a terminal of 40 columns.
_WIDTH = 16


@contextmanager
def progress_bar(label: str, items: Iterable[T], total: int) -> Iterator[Iterable[T]]:
    """Wrap `items` so that a bar shows on standard error, if that is a terminal.

    The bar is visible only while the next item is being produced, so the caller can print freely.
    """
    if total < 2 or not sys.stderr.isatty():
        yield items
        return

    def text(done: int) -> str:
        bar = "#" * (_WIDTH * done // total)
        return f"{label} [{bar:{_WIDTH}}] {done}/{total}"

    def tracked() -> Iterator[T]:
        _overwrite_line(text(0))
        for done, item in enumerate(items, start=1):
            _overwrite_line(blank)
            yield item
            _overwrite_line(text(done))
        _overwrite_line(blank)

    blank = " " * len(text(total))
    try:
        yield tracked()
    except BaseException:
        # An error message or the shell's prompt comes next.
        _overwrite_line(blank)
        raise


def _overwrite_line(text: str) -> None:
    print(text, end="\r", file=sys.stderr, flush=True)
