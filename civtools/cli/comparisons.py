"""What the commands that compare peers share: progress bars, output and the exit status."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from civtools.cli.options import DIFFERENT
from civtools.cli.printer import Printer, print_json
from civtools.common.wording import printable
from civtools.desync.comparison import Comparison
from civtools.desync.discover.file_source import Progress

_SECONDS_BEFORE_A_BAR = 0.5


@contextmanager
def showing_progress() -> Iterator[Progress | None]:
    """Yield a function that advances a bar for each source, once a comparison has taken a while."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console
    from rich.markup import escape

    bars = progress.Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    tasks: dict[str, progress.TaskID] = {}
    start = time.monotonic()
    with ExitStack() as stack:

        def step(name: str, done: int, total: int) -> None:
            if time.monotonic() - start < _SECONDS_BEFORE_A_BAR:
                return
            if not tasks:
                stack.enter_context(bars)
            if name not in tasks:
                tasks[name] = bars.add_task(f"Reading {escape(printable(name))}")
            bars.update(tasks[name], completed=done, total=total)

        yield step


def show_comparison(result: Comparison, printer: Printer) -> None:
    """Print a comparison, and exit with status 1 if it has failed."""
    if printer.format == "json":
        print_json(result.to_json(printer.show_all))
    else:
        printer.show(result)
    if result.failed:
        sys.exit(DIFFERENT)
