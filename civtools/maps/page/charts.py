"""Line charts over the turns of a game, as `chart.html` draws them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from civtools.analysis import palette
from civtools.model.calendar import year_of, year_text

_YEARS_LABELLED = 4
# A dash pattern for each civ slot, so that the lines differ in more than color.
_DASHES = ("2 4", "", "10 4", "4 4", "14 4 3 4", "7 5", "20 4", "14 4 2 4 2 4")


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
