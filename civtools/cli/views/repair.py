"""A repair on the screen."""

from pathlib import Path

from civtools.analysis.check.groups import grouped, one_by_one
from civtools.cli.views.diff import show_diff
from civtools.cli.views.screen import Screen
from civtools.editing.repair.repair import Repaired


def show_repair(screen: Screen, file: Path, repaired: Repaired, everything: bool) -> None:
    arrange = one_by_one if everything else grouped
    screen.say(f"{file}: {repaired.summary}", "bold")
    for group in arrange(repaired.mended):
        screen.say(f"Repaired {group.subject}: {group.lead.message}", indent=2, hang=2)
        screen.say_all(group.lines, indent=4)
    for group in arrange(finding for finding, _ in repaired.left):
        lead = group.lead
        screen.say(f"Left {group.subject} at {lead.path}: {lead.message}", "yellow", 2, hang=2)
        screen.say_all(group.lines, indent=4)
        screen.say(f"Why: {repaired.reason_for(group)}.", indent=4)
    screen.say_all(repaired.notes, indent=2)
    if not repaired.was_misread:
        show_diff(screen, repaired.diff, everything, edited=True)
    screen.say()
