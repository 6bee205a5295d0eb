"""The power graph and a timeline's charts, as the `chart` macro draws them."""

from collections.abc import Iterator
from typing import NamedTuple

from civtools.analysis import palette
from civtools.analysis.timeline.timeline import Timeline
from civtools.maps.page import charts, graph
from civtools.save import Save


class Curve(NamedTuple):
    """A line of a chart, with `points` and `dashes` in SVG syntax."""

    name: str
    color: str
    points: str
    dashes: str = ""


class Chart(NamedTuple):
    """Curves within a `box` of left, top, width and height. `cursor` is an x to mark."""

    title: str
    box: tuple[float, float, float, float]
    curves: list[Curve]
    dates: list[str]
    low: int
    high: int
    cursor: float | None = None


def power_chart(save: Save) -> Chart | None:
    """Return a chart of each civ's power, or None if the game has too few samples."""
    power = graph.power_graph(save)
    if power is None:
        return None
    curves = [
        Curve(
            line["name"], palette.css(palette.of_civ(line["slot"])), line["points"], line["dashes"]
        )
        for line in power["lines"]
    ]
    _, peak = power["levels"][-1]
    dates = [date for _, date in power["years"]]
    return Chart("The power of each civ", graph.BOX, curves, dates, 0, peak)


def timeline_charts(timeline: Timeline, moment: int) -> Iterator[Chart]:
    """Return the charts of a timeline, with a cursor at one moment."""
    dates = [timeline.frames[0].date, timeline.frames[-1].date]
    cursor = charts.frame_xs(timeline.frames)[moment]
    for chart in charts.charts_of(timeline):
        curves = [Curve(line.name, line.color, line.points) for line in chart.lines]
        yield Chart(chart.title, charts.BOX, curves, dates, chart.low, chart.high, cursor)
