"""A timeline as a document."""

from pathlib import Path

from civtools.analysis.inspect.columns import plain_cell
from civtools.analysis.timeline.timeline import DEFAULT_COLUMNS, Timeline
from civtools.model.calendar import year_text
from civtools.output.document import (
    Document,
    Headline,
    List,
    Notice,
    Paragraph,
    Section,
    Table,
    code,
)
from civtools.output.result import view


@view
def _timeline(timeline: Timeline) -> Document:
    yield Headline(timeline.title)
    yield value_table(timeline)
    if len(timeline.rows) == 1:
        events = [f"{frame.date}: {event}" for frame in timeline.frames for event in frame.events]
    else:
        events = [event for row in timeline.rows for event in row.events]
    if events:
        yield Section("Events", [List(events)])
    else:
        yield Paragraph("No city or civ was captured or destroyed.")
    yield from skipped_notices(timeline)


def value_table(timeline: Timeline) -> Table:
    """Return a row for each save, or for each path if that makes the table narrower."""
    years = [year_text(row.year) for row in timeline.rows]
    files = [Path(row.file).name for row in timeline.rows]
    values = [[plain_cell(row.values[path]) for path in timeline.columns] for row in timeline.rows]
    has_defaults = timeline.columns == list(DEFAULT_COLUMNS)
    if has_defaults or len(timeline.columns) <= len(timeline.rows):
        titles = DEFAULT_COLUMNS.values() if has_defaults else timeline.columns
        saves = zip(files, years, values, strict=True)
        return Table(("Save", "Year", *titles), [[code(f), y, *cells] for f, y, cells in saves])
    paths = zip(timeline.columns, *values, strict=True)
    return Table(("Path", *years), [["Save", *map(code, files)], *map(list, paths)])


def skipped_notices(timeline: Timeline) -> list[Notice]:
    """Return a warning for each file that could not be read, without its folder."""
    skipped = timeline.skipped.items()
    return [Notice(["Skipped ", code(Path(file).name), f": {why}"]) for file, why in skipped]
