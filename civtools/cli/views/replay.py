"""A replay on the screen, step by step."""

from civtools.analysis.replay.replay import Capture, Replay
from civtools.cli.views.screen import Screen
from civtools.cli.views.split import show_split
from civtools.rules.events import CitiesHandedOver

# The width of the column that has a step's number and title.
_MARGIN = 22


def show_replay(screen: Screen, result: Replay) -> None:
    """Print each capture's steps, with a map of the empire where it splits."""
    for capture in result.captures:
        _show_capture(screen, capture)
        screen.say()


def _show_capture(screen: Screen, result: Capture) -> None:
    screen.say(result.story)
    screen.heading("Step by step")
    screen.say("Numbers in brackets are the steps of the forum write-up.", "dim")
    screen.say()
    for step in result.steps:
        margin = f"{step.number:<8}{step.title}"
        for line in step.lines:
            screen.say(f"{margin:<{_MARGIN}}{line}", hang=_MARGIN, lead=len(margin))
            margin = ""
        if isinstance(step.event, CitiesHandedOver) and step.event.cities:
            screen.say()
            show_split(screen, result, step.event, _MARGIN)
            screen.say()
