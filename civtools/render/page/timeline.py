"""A timeline as a page that plays."""

from collections.abc import Mapping, Sequence
from typing import Any

from civtools.common.wording import printable
from civtools.jobs.timeline.timeline import Timeline
from civtools.render.pictures import palette
from civtools.render.viewer.pages import render
from civtools.render.viewer.world import moment_of, world_of

_WIDTH, _HEIGHT = 560, 160


def timeline_to_html(story: Timeline) -> str:
    """Draw a timeline as one page that works offline, with a slider and charts."""
    frames = story.frames
    first, last = frames[0].turn, frames[-1].turn
    xs = [round(_WIDTH * (frame.turn - first) / (last - first or 1), 1) for frame in frames]
    slots = sorted({slot for frame in frames for slot in frame.civs})
    cities = {
        _color(slot): [sum(town.owner == slot for town in frame.towns) for frame in frames]
        for slot in slots
    }
    charts = [_chart("Cities of each civ", xs, cities)]
    for path in story.columns if story.rows[1:] else ():
        values = [row.values[path] for row in story.rows]
        if any(type(value) is int for value in values):
            charts.append(_chart(path, xs, {palette.css(palette.PAPER): values}))
    moments = [
        {**moment_of(frame), "x": x, "events": list(map(printable, frame.events))}
        for frame, x in zip(frames, xs, strict=True)
    ]
    parts = {"story": story, "world": world_of(story.world), "frames": moments, "charts": charts}
    return render("civtools.render.page", "timeline.html", **parts)


def _color(slot: int) -> str:
    return palette.css(palette.of_civ(slot))


def _chart(title: str, xs: list[float], series: Mapping[str, Sequence[Any]]) -> dict[str, Any]:
    numbers = [0, *(value for values in series.values() for value in values if type(value) is int)]
    low, high = min(numbers), max(numbers)
    lines = {
        color: " ".join(
            f"{x},{_HEIGHT * (high - value) / (high - low or 1):.1f}"
            for x, value in zip(xs, values, strict=True)
            if type(value) is int
        )
        for color, values in series.items()
    }
    return {"title": title, "low": low, "high": high, "lines": lines}
