"""A timeline as a page that plays."""

from civtools.analysis.timeline.timeline import Timeline
from civtools.common.wording import printable
from civtools.maps.page.charts import charts_of, frame_xs
from civtools.maps.viewer.pages import render
from civtools.maps.viewer.world import moment_of, world_of


def timeline_to_html(story: Timeline) -> str:
    """Draw a timeline as one page that works offline, with a slider and charts."""
    frames = []
    for frame, x in zip(story.frames, frame_xs(story.frames), strict=True):
        events = [printable(event) for event in frame.events]
        frames.append({**moment_of(frame), "x": x, "events": events})
    return render(
        "civtools.maps.page",
        "timeline.html",
        story=story,
        world=world_of(story.world),
        frames=frames,
        charts=charts_of(story),
    )
