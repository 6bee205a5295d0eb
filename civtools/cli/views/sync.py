"""The outcome of a comparison of peers, on the screen and as the exit status."""

import sys

from civtools.cli.options import DIFFERENT
from civtools.cli.views.diff import show_diff
from civtools.cli.views.plain import print_json
from civtools.cli.views.screen import Screen
from civtools.desync.divergence import Comparison


def show_comparison(found: Comparison, as_json: bool, everything: bool) -> None:
    if as_json:
        print_json(found.to_json(everything))
    else:
        screen = Screen()
        headline, *details = found.verdict()
        screen.say(headline, "bold")
        screen.say_all(details)
        for explained in found.explanations:
            screen.say()
            for line in str(explained).splitlines():
                screen.say(line, hang=4)
        for old, new, diff in found.diffs:
            screen.heading(f"{old} -> {new} at tick {found.first_divergence}")
            show_diff(screen, diff, everything)
        for line in found.aftermath():
            screen.say()
            screen.say(line)
        for line in found.omissions():
            screen.say(line, "dim", hang=2)
    if found.failed:
        sys.exit(DIFFERENT)
