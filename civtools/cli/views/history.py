"""The event log on the screen."""

from civtools.analysis.history.history import History
from civtools.cli.views.screen import Screen


def show_history(screen: Screen, events: History) -> None:
    """Print each event on a line, and say if the log is damaged or empty."""
    for event in events:
        screen.say(str(event), hang=2)
    if not events.complete:
        screen.say("The log is damaged from here on; see `civtools check`.", "yellow")
    elif not events:
        screen.say(str(events))
