"""The outcome of a comparison of peers, on the screen and as the exit status."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from civtools.cli.options import DIFFERENT
from civtools.cli.views.diff import show_diff
from civtools.cli.views.plain import print_json
from civtools.cli.views.screen import Screen
from civtools.common.wording import printable
from civtools.desync.comparison import Comparison
from civtools.desync.discover.file_source import Progress

_SECONDS_BEFORE_A_BAR = 0.5


@contextmanager
def showing_progress() -> Iterator[Progress | None]:
    """Give a function that moves a bar for each source, once a comparison has taken a while."""
    console = Screen(stderr=True).console
    if not console.is_terminal:
        yield None
        return
    from rich import progress
    from rich.markup import escape

    bars = progress.Progress(console=console, transient=True, redirect_stdout=False)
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


def show_comparison(found: Comparison, as_json: bool, everything: bool) -> None:
    """Print a comparison, and end the program with status 1 if it has failed."""
    if as_json:
        print_json(found.to_json(everything))
    else:
        _show_in_words(Screen(), found, everything)
    if found.failed:
        sys.exit(DIFFERENT)


def _show_in_words(screen: Screen, found: Comparison, everything: bool) -> None:
    headline, *details = found.verdict()
    screen.say(headline, "bold")
    screen.say_all(details)
    for explained in found.explanations:
        screen.say()
        for line in str(explained).splitlines():
            screen.say(line, hang=4)
    for pair in found.diffs:
        screen.heading(f"{pair.old} -> {pair.new} at tick {found.first_divergence}")
        show_diff(screen, pair.diff, everything)
    for line in found.aftermath():
        screen.say()
        screen.say(line)
    for line in found.omissions():
        screen.say(line, "dim", hang=2)
