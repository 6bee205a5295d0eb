"""A timeline as a document."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from civtools.analysis.inspect.columns import plain_cell
from civtools.analysis.timeline.snapshots import Snapshot
from civtools.analysis.timeline.timeline import DEFAULT_COLUMNS, GameFiles, Timeline, title_of
from civtools.common.errors import CivError
from civtools.model.calendar import year_text
from civtools.output.document import (
    Document,
    Headline,
    List,
    Notice,
    Paragraph,
    Section,
    Table,
    Text,
    code,
)
from civtools.output.result import view
from civtools.output.text import LiveDocument, LiveTable

# The widest value in a default column.
_MOST_GOLD = 30_000


@view
def _timeline(timeline: Timeline) -> Document:
    yield Headline(timeline.title)
    yield value_table(timeline)
    if len(timeline.rows) == 1:
        events = [f"{frame.date}: {event}" for frame in timeline.frames for event in frame.events]
    else:
        events = [event for row in timeline.rows for event in row.events]
    yield from _events(events)
    yield from skipped_notices(timeline.skipped)


def live_timeline(files: GameFiles, snapshots: Iterable[Snapshot]) -> LiveDocument:
    """Yield the timeline of several saves in the default columns, each row as it is read."""
    events = []

    def rows() -> Iterator[list[Text]]:
        for each in snapshots:
            events.extend(each.frame.events)
            cells = [
                None if isinstance(values, CivError) else plain_cell(values[path])
                for path, values in each.values.items()
            ]
            yield _row(each.file, each.year, cells)

    first, last = (year_text(files.rows[index].year or 0) for index in (0, -1))
    yield Headline(title_of(str(files.rows[-1].civ), first, last))
    widest: list[Text] = [_MOST_GOLD] * len(DEFAULT_COLUMNS)
    drafts = [_row(row.file, row.year or 0, widest) for row in files.rows]
    yield LiveTable(Table(("Save", "Year", *DEFAULT_COLUMNS.values()), drafts), rows())
    yield from _events(events)
    yield from skipped_notices(files.skipped)


def _row(file: str, year: int, cells: list[Text]) -> list[Text]:
    return [code(Path(file).name), year_text(year), *cells]


def _events(events: list[str]) -> Document:
    if events:
        yield Section("Events", [List(events)])
    else:
        yield Paragraph("No city or civ was captured or destroyed.")


def value_table(timeline: Timeline) -> Table:
    """Return a row for each save, or for each path if that makes the table narrower."""
    values = [[plain_cell(row.values[path]) for path in timeline.columns] for row in timeline.rows]
    has_defaults = timeline.columns == list(DEFAULT_COLUMNS)
    if has_defaults or len(timeline.columns) <= len(timeline.rows):
        titles = DEFAULT_COLUMNS.values() if has_defaults else timeline.columns
        saves = zip(timeline.rows, values, strict=True)
        rows = [_row(row.file, row.year, cells) for row, cells in saves]
        return Table(("Save", "Year", *titles), rows)
    years = [year_text(row.year) for row in timeline.rows]
    files = [Path(row.file).name for row in timeline.rows]
    paths = zip(timeline.columns, *values, strict=True)
    return Table(("Path", *years), [["Save", *map(code, files)], *map(list, paths)])


def skipped_notices(skipped: Mapping[str, str]) -> list[Notice]:
    """Return a warning for each file that could not be read, without its folder."""
    return [
        Notice(["Skipped ", code(Path(file).name), f": {why}"]) for file, why in skipped.items()
    ]
