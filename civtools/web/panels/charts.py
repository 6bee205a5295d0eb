"""The power graph and the charts of a timeline, as blocks."""

from civtools.analysis.timeline.timeline import Timeline
from civtools.common.wording import printable
from civtools.maps.page import charts, graph
from civtools.maps.pictures import palette
from civtools.save import Save
from civtools.web.panels import blocks
from civtools.web.protocol_blocks import Block, ChartBlock, Curve

# For the paths that a timeline follows by default. The first chart has the number of cities.
_TITLES = {
    "human.city_count": "",
    "human.population": "Your citizens",
    "human.treasury": "Your gold",
    "human.advance_count": "Your advances",
}


def power_chart(save: Save) -> Block:
    """Chart each tribe's power over the game."""
    power = graph.power_graph(save)
    if power is None:
        return blocks.text("The game is too young for a graph.", "soft")
    curves: list[Curve] = [
        {
            "text": printable(line["name"]),
            "color": palette.css(palette.of_civ(line["slot"])),
            "points": line["points"],
            "dashes": line["dashes"],
        }
        for line in power["lines"]
    ]
    _, peak = power["levels"][-1]
    return {
        "type": "chart",
        "text": "The power of each civ",
        "box": graph.BOX,
        "curves": curves,
        "dates": [date for _, date in power["years"]],
        "low": 0,
        "high": peak,
        "cursor": None,
    }


def timeline_charts(story: Timeline, moment: int) -> list[Block]:
    """Chart a timeline, with a mark at one moment."""
    content: list[Block] = []
    for chart in charts.charts_of(story):
        title = _TITLES.get(chart.title, chart.title)
        if not title:
            continue
        block: ChartBlock = {
            "type": "chart",
            "text": printable(title),
            "box": charts.BOX,
            "curves": [
                {
                    "text": printable(_TITLES.get(line.name, line.name)),
                    "color": line.color,
                    "points": line.points,
                    "dashes": "",
                }
                for line in chart.lines
            ],
            "dates": [story.frames[0].date, story.frames[-1].date],
            "low": chart.low,
            "high": chart.high,
            "cursor": charts.frame_xs(story.frames)[moment],
        }
        content += [blocks.heading(title), block]
    return content
