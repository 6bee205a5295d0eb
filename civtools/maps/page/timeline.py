"""A timeline as a self-contained HTML page, and its charts."""

from civtools.analysis.timeline.timeline import Timeline
from civtools.analysis.timeline.view import skipped_notices, value_table
from civtools.common.path_syntax import split_path
from civtools.maps.page.charts import Chart, Series
from civtools.maps.viewer.pages import render_page
from civtools.maps.viewer.world import moment_of, world_of
from civtools.output.document import List, Section

# A timeline's default paths. The first chart already has the number of cities.
_CITY_COUNT = "human.city_count"
_TITLES = {
    "human.population": "Your citizens",
    "human.treasury": "Your gold",
    "human.advance_count": "Your advances",
}


def timeline_to_html(timeline: Timeline) -> str:
    """Return a timeline as one page that works offline, with a slider and charts."""
    frames = timeline.frames
    charts = charts_of(timeline)
    # With several saves, a frame has all the events since the previous one.
    prefix = "Up to " if len(timeline.rows) > 1 else ""
    return render_page(
        "maps/page/timeline.html",
        title=timeline.title,
        world=world_of(timeline.world),
        frames=[{**moment_of(frame), "x": charts[0].x(frame.turn)} for frame in frames],
        last_turn=frames[-1].turn,
        events=[
            (index, [Section(prefix + frame.date, [List(frame.events)])])
            for index, frame in enumerate(frames)
            if frame.events
        ],
        charts=charts,
        saves=[value_table(timeline), *skipped_notices(timeline.skipped)],
    )


def charts_of(timeline: Timeline) -> list[Chart]:
    """Return a chart of each civ's cities and, given several saves, of each numeric column."""
    dates = {frame.turn: frame.date for frame in timeline.frames}
    charts = [Chart("Cities of each civ", _city_counts(timeline), dates)]
    if len(timeline.rows) > 1:
        for path in timeline.columns:
            series = _values_at(timeline, path)
            if series and path != _CITY_COUNT:
                charts.append(Chart(_title_of(path), series, dates))
    return charts


def _title_of(path: str) -> str:
    """Return a path in words, such as "Greeks: gold" for `civs.Greeks.gold`."""
    first, *rest = (step.replace("_", " ") for step in split_path(path))
    if first in ("civs", "cities") and rest:
        name, *rest = rest
        first = f"{'civ' if first == 'civs' else 'city'} {name}" if name.isdigit() else name
    record = "Your civ" if first == "human" else first[:1].upper() + first[1:]
    return _TITLES.get(path) or (f"{record}: {' '.join(rest)}" if rest else record)


def _city_counts(timeline: Timeline) -> list[Series]:
    """Return a series for each civ. Civs that held the same slot get separate series."""
    by_tenure: dict[tuple[int, int], Series] = {}
    for frame in timeline.frames:
        for slot, name in frame.civs.items():
            tenure = (slot, frame.lives[slot])
            points = by_tenure[tenure].points if tenure in by_tenure else []
            points.append((frame.turn, sum(city.owner == slot for city in frame.towns)))
            # A renamed civ is shown with its latest name.
            by_tenure[tenure] = Series(name, slot, points)
    return list(by_tenure.values())


def _values_at(timeline: Timeline, path: str) -> list[Series]:
    """Return a series for each run of saves in which a path refers to the same record."""
    all_series = []
    for stretch in timeline.stretches(path):
        rows = [timeline.rows[index] for index in stretch]
        # Flags and ids are subclasses of int, but are not quantities.
        points = [(row.turn, row.values[path]) for row in rows if type(row.values[path]) is int]
        if not points:
            continue
        if path in _TITLES:
            all_series.append(Series(*timeline.human_in(stretch[-1]), points))
        else:
            all_series.append(Series(_title_of(path), None, points))
    return all_series
