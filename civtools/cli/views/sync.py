"""The outcome of a comparison of peers, on the screen and as the exit status."""

import sys

from civtools.cli.options import DIFFERENT
from civtools.cli.views.diff import show_diff
from civtools.cli.views.plain import print_json
from civtools.cli.views.screen import Screen
from civtools.desync.comparison import Comparison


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
