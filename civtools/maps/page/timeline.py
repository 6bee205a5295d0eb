"""A timeline as a self-contained HTML page."""

from civtools.analysis.timeline.timeline import Timeline
from civtools.analysis.timeline.view import skipped_notices, value_table
from civtools.maps.page.charts import charts_of
from civtools.maps.viewer.pages import render_page
from civtools.maps.viewer.world import moment_of, world_of
from civtools.output.document import List, Section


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
