"""A timeline as a page that plays."""

from typing import Any, NamedTuple

from civtools.analysis.timeline.frames import Frame
from civtools.analysis.timeline.timeline import Timeline
from civtools.common.wording import printable
from civtools.render.pictures import palette
from civtools.render.viewer.pages import render
from civtools.render.viewer.world import moment_of, world_of

_WIDTH, _HEIGHT = 560, 160


def timeline_to_html(story: Timeline) -> str:
    """Draw a timeline as one page that works offline, with a slider and charts."""
    frames = story.frames
    first, last = frames[0].turn, frames[-1].turn
    xs = [round(_WIDTH * (frame.turn - first) / (last - first or 1), 1) for frame in frames]
    charts = [_chart("Cities of each civ", xs, _city_counts(frames))]
    for path in story.columns if story.rows[1:] else ():
        if lines := _values_of(story, path):
            charts.append(_chart(path, xs, lines))
    moments = [
        {**moment_of(frame), "x": x, "events": list(map(printable, frame.events))}
        for frame, x in zip(frames, xs, strict=True)
    ]
    parts = {"story": story, "world": world_of(story.world), "frames": moments, "charts": charts}
    return render("civtools.render.page", "timeline.html", **parts)


class _Line(NamedTuple):
    """One line of a chart, with its values by the index of their frames."""

    name: str
    color: str
    values: dict[int, int]


def _city_counts(frames: list[Frame]) -> list[_Line]:
    """Give each civ a line of its own. Two that held one slot in turn are not joined."""
    lines: dict[tuple[int, int], _Line] = {}
    for index, frame in enumerate(frames):
        for slot, name in frame.civs.items():
            life = slot, frame.lives[slot]
            values = lines[life].values if life in lines else {}
            values[index] = sum(town.owner == slot for town in frame.towns)
            lines[life] = _Line(printable(name), palette.css(palette.of_civ(slot)), values)
    return list(lines.values())


def _values_of(story: Timeline, path: str) -> list[_Line]:
    lines = []
    for stretch in story.stretches(path):
        cells = {index: story.rows[index].values[path] for index in stretch}
        numbers = {index: value for index, value in cells.items() if type(value) is int}
        if numbers:
            lines.append(_Line(path, palette.css(palette.PAPER), numbers))
    return lines


def _chart(title: str, xs: list[float], lines: list[_Line]) -> dict[str, Any]:
    numbers = [0, *(value for line in lines for value in line.values.values())]
    low, high = min(numbers), max(numbers)
    drawn = []
    for line in lines:
        points = [
            f"{xs[index]},{_HEIGHT * (high - value) / (high - low or 1):.1f}"
            for index, value in line.values.items()
        ]
        if len(points) == 1:
            # A line of no length is drawn as a dot.
            points *= 2
        drawn.append({"name": line.name, "color": line.color, "points": " ".join(points)})
    return {"title": title, "low": low, "high": high, "lines": drawn}
