"""The charts of a timeline, as coordinates for the page's SVG."""

from typing import NamedTuple

from civtools.analysis import palette
from civtools.analysis.timeline.frames import Frame
from civtools.analysis.timeline.timeline import Timeline
from civtools.common.wording import printable

# In the units of the SVG in `timeline.html`.
_WIDTH = 560
_HEIGHT = 160
BOX = (0, 0, _WIDTH, _HEIGHT)

# A timeline's default paths. Any other path is its own title.
_IN_FIRST_CHART = "human.city_count"
_TITLES = {
    "human.population": "Your citizens",
    "human.treasury": "Your gold",
    "human.advance_count": "Your advances",
}


class ChartLine(NamedTuple):
    """One line of a chart. `points` is in SVG syntax."""

    name: str
    color: str
    points: str


class Chart(NamedTuple):
    """A chart, whose values run from `low` to `high`."""

    title: str
    low: int
    high: int
    lines: list[ChartLine]


class _Series(NamedTuple):
    """The values of one line, keyed by frame index."""

    name: str
    color: str
    values: dict[int, int]


def charts_of(timeline: Timeline) -> list[Chart]:
    """Return a chart of each civ's cities and, given several saves, of each numeric column."""
    xs = frame_xs(timeline.frames)
    charts = [_chart("Cities of each civ", xs, _city_counts(timeline.frames))]
    if len(timeline.rows) > 1:
        for path in timeline.columns:
            all_series = _values_at(timeline, path)
            if all_series and path != _IN_FIRST_CHART:
                charts.append(_chart(_TITLES.get(path, path), xs, all_series))
    return charts


def frame_xs(frames: list[Frame]) -> list[float]:
    """Return the x coordinate of each frame in the charts."""
    first_turn = frames[0].turn
    turns = frames[-1].turn - first_turn
    if turns == 0:
        turns = 1
    return [round(_WIDTH * (frame.turn - first_turn) / turns, 1) for frame in frames]


def _city_counts(frames: list[Frame]) -> list[_Series]:
    """Return a series for each civ. Civs that held the same slot get separate series."""
    by_tenure: dict[tuple[int, int], _Series] = {}
    for index, frame in enumerate(frames):
        for slot, name in frame.civs.items():
            tenure = (slot, frame.lives[slot])
            counts = {}
            if tenure in by_tenure:
                counts = by_tenure[tenure].values
            counts[index] = sum(city.owner == slot for city in frame.towns)
            # A renamed civ is shown with its latest name.
            by_tenure[tenure] = _Series(printable(name), palette.css(palette.of_civ(slot)), counts)
    return list(by_tenure.values())


def _values_at(timeline: Timeline, path: str) -> list[_Series]:
    """Return a series for each run of saves in which a path refers to the same record."""
    all_series = []
    for stretch in timeline.stretches(path):
        numbers = {}
        for index in stretch:
            value = timeline.rows[index].values[path]
            # Flags and ids are subclasses of int, but are not quantities.
            if type(value) is int:
                numbers[index] = value
        if numbers:
            all_series.append(_Series(_TITLES.get(path, path), palette.css(palette.PAPER), numbers))
    return all_series


def _chart(title: str, xs: list[float], all_series: list[_Series]) -> Chart:
    numbers = [0]
    for series in all_series:
        numbers.extend(series.values.values())
    low = min(numbers)
    high = max(numbers)
    span = max(high - low, 1)
    lines = []
    for series in all_series:
        points = []
        for index, value in series.values.items():
            y = _HEIGHT * (high - value) / span
            points.append(f"{xs[index]},{y:.1f}")
        if len(points) == 1:
            # A zero-length line is drawn as a dot.
            points.append(points[0])
        lines.append(ChartLine(series.name, series.color, " ".join(points)))
    return Chart(title, low, high, lines)
