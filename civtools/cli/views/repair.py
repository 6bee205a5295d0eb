"""A repair on the screen."""

from pathlib import Path

from civtools.cli.views.diff import show_diff
from civtools.cli.views.screen import Screen
from civtools.jobs.repair.repair import Repaired


def show_repair(screen: Screen, file: Path, repaired: Repaired) -> None:
    screen.say(f"{file}: {repaired.summary}", "bold")
    screen.say_all(
        (f"Mended {finding.code}: {finding.message}" for finding in repaired.mended), indent=2
    )
    for finding, reason in repaired.left:
        screen.say(f"Left {finding.code} at {finding.path}: {finding.message}", "yellow", 2, hang=2)
        screen.say(f"Why: {reason}.", indent=4)
    show_diff(screen, repaired.diff, everything=True)
    screen.say()
