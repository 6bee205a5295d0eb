"""A timeline on the screen."""

from pathlib import Path

from civtools.analysis.timeline.timeline import Timeline, TimelineRow, dated_events
from civtools.cli.views.screen import Screen
from civtools.common.results import cell_text
from civtools.model.calendar import year_text

_COLUMN_WIDTH = 12


def show_timeline(screen: Screen, timeline: Timeline) -> None:
    """Print the values in as many tables as the terminal's width needs, and then the events."""
    screen.say(timeline.title, "bold")
    longest_path = max((len(path) for path in timeline.columns), default=0)
    saves_per_table = max((screen.console.width - longest_path) // _COLUMN_WIDTH, 1)
    for first in range(0, len(timeline.rows), saves_per_table):
        screen.say()
        _show_values(screen, timeline.columns, timeline.rows[first : first + saves_per_table])
    screen.heading("What happened")
    screen.say_all(_events(timeline) or ["No city fell, and no civ ended."], indent=2)


def _show_values(screen: Screen, paths: list[str], saves: list[TimelineRow]) -> None:
    # Paths are long and saves are few, so each save is a column.
    years = [year_text(save.year) for save in saves]
    files = [Path(save.file).stem for save in saves]
    lines = [["file", *files]]
    for path in paths:
        values = [cell_text(save.values[path]) for save in saves]
        lines.append([path, *values])
    screen.table(["", *years], lines)


def _events(timeline: Timeline) -> list[str]:
    if len(timeline.rows) == 1:
        return dated_events(timeline.frames)
    events = []
    for row in timeline.rows:
        events += row.events
    return events
