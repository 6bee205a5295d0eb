"""Line charts over the turns of a game, as `chart.html` draws them, and those of a timeline."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from civtools.analysis import palette
from civtools.analysis.timeline.timeline import Timeline
from civtools.common.path_syntax import split_path
from civtools.model.calendar import year_of, year_text

_YEARS_LABELLED = 4
# A dash pattern for each civ slot, so that the lines differ in more than color.
_DASHES = ("2 4", "", "10 4", "4 4", "14 4 3 4", "7 5", "20 4", "14 4 2 4 2 4")
# A timeline's default paths. The first chart already has the number of cities.
_CITY_COUNT = "human.city_count"
_TITLES = {
    "human.population": "Your citizens",
    "human.treasury": "Your gold",
    "human.advance_count": "Your advances",
}


class Series(NamedTuple):
    """One line of a chart. It has the color of a civ's `slot`, and `points` of turn and value."""

    name: str
    slot: int | None
    points: list[tuple[int, int]]

    @property
    def color(self) -> str:
        """Its color in CSS."""
        return palette.css(palette.GOLD if self.slot is None else palette.of_civ(self.slot))

    @property
    def dashes(self) -> str:
        """Its dash pattern in SVG syntax."""
        return "" if self.slot is None else _DASHES[self.slot % len(_DASHES)]


class Chart(NamedTuple):
    """Some series. `dates` has the first and the last turn, and any others whose date is known."""

    title: str
    series: Sequence[Series]
    dates: Mapping[int, str]

    @property
    def value_range(self) -> tuple[int, int]:
        """The values at the bottom and the top."""
        values = [0, *(value for each in self.series for _, value in each.points)]
        return min(values), max(*values, min(values) + 1)

    def x(self, turn: int) -> float:
        """Return a turn's distance from the left edge, in percent."""
        first, last = min(self.dates), max(self.dates)
        return round(100 * (turn - first) / max(last - first, 1), 2)

    def polyline(self, series: Series) -> str:
        """Return a series as SVG points, in percent from the top left corner."""
        low, high = self.value_range
        points = [
            f"{self.x(turn)},{100 * (high - value) / (high - low):.1f}"
            for turn, value in series.points
        ]
        # A line of zero length is drawn as a dot.
        return " ".join(points * 2 if len(points) == 1 else points)

    @property
    def axis_labels(self) -> list[tuple[float, str]]:
        """The position and date of a few evenly spaced turns."""
        first, last = min(self.dates), max(self.dates)
        intervals = _YEARS_LABELLED - 1
        turns = {first + (last - first) * step // intervals for step in range(_YEARS_LABELLED)}
        return [
            (self.x(turn), self.dates.get(turn) or year_text(year_of(turn)))
            for turn in sorted(turns)
        ]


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
