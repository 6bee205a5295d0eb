"""A report as a self-contained HTML page."""

from civtools.analysis.report.report import Report
from civtools.analysis.report.view import change_parts, chapter_parts, chapter_suffix
from civtools.maps.page.power import power_chart
from civtools.maps.viewer.pages import render_page
from civtools.maps.viewer.types import World
from civtools.maps.viewer.world import world_of


def to_html(report: Report) -> str:
    """Return a report as one page that works offline."""
    worlds = _worlds(report)
    chapters = [
        {
            "sections": list(chapter_parts(chapter, _city_changes(worlds[index]))),
            "suffix": chapter_suffix(report, index),
            "power": power_chart(chapter.scene.save),
        }
        for index, chapter in enumerate(report.chapters)
    ]
    return render_page(
        "maps/page/report.html",
        report=report,
        sidebar=list(change_parts(report)),
        chapters=chapters,
        worlds=worlds,
    )


def _city_changes(world: World) -> dict[int, str]:
    return {city["slot"]: city["fate"] for city in world["cities"] if city["fate"]}


def _worlds(report: Report) -> list[World]:
    """Return the viewer's data for each game, with any differences between them marked."""
    saves = [chapter.scene.save for chapter in report.chapters]
    if len(saves) == 1:
        return [world_of(saves[0])]
    before, after = saves
    return [world_of(before, after, is_earlier=True), world_of(after, before)]
