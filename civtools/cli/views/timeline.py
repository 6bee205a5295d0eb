"""A timeline on the screen."""

from pathlib import Path

from civtools.analysis.timeline.timeline import Timeline
from civtools.cli.views.screen import Screen
from civtools.common.results import cell_text
from civtools.model.calendar import year_text


def show_timeline(screen: Screen, story: Timeline) -> None:
    """Paths are long and saves are few, so each save is a column."""
    screen.say(story.title, "bold")
    step = max((screen.console.width - max(map(len, story.columns), default=0)) // 12, 1)
    for rows in (story.rows[first : first + step] for first in range(0, len(story.rows), step)):
        screen.say()
        screen.table(
            ("", *(year_text(row.year) for row in rows)),
            [
                ("file", *(Path(row.file).stem for row in rows)),
                *((path, *(cell_text(row.values[path]) for row in rows)) for path in story.columns),
            ],
        )
    if len(story.rows) == 1:
        events = [f"{frame.date}: {event}" for frame in story.frames for event in frame.events]
    else:
        events = [event for row in story.rows for event in row.events]
    screen.heading("What happened")
    screen.say_all(events or ["No city fell, and no civ ended."], indent=2)
