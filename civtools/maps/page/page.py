"""A report as a page."""

from civtools.analysis.check.findings import group_findings
from civtools.analysis.report.report import Chapter, Report
from civtools.maps.page.graph import power_graph
from civtools.maps.viewer.pages import render
from civtools.maps.viewer.types import Civ, World
from civtools.maps.viewer.world import civ_of, world_of


def to_html(report: Report) -> str:
    """Draw a report as one page that works offline."""
    worlds = _worlds(report)
    views = [_view(chapter, world) for chapter, world in zip(report.chapters, worlds, strict=True)]
    return render(
        "civtools.maps.page",
        "report.html",
        title=report.title,
        summary=report.summary,
        groups=report.groups,
        focus=report.focus,
        views=views,
        worlds=worlds,
    )


def _worlds(report: Report) -> list[World]:
    """Describe the report's one game, or its two with what differs between them."""
    saves = [chapter.scene.save for chapter in report.chapters]
    if len(saves) == 1:
        return [world_of(saves[0])]
    before, after = saves
    return [world_of(before, after, is_earlier=True), world_of(after, before)]


def _view(chapter: Chapter, world: World) -> dict[str, object]:
    """Gather what `sections.html` shows of one game."""

    def civ_in(slot: int) -> Civ:
        if 0 <= slot < len(world["civs"]):
            return world["civs"][slot]
        return civ_of(slot, "", "?", alive=False)

    relations = chapter.tables.diplomacy
    return {
        "civ_in": civ_in,
        "civs": chapter.tables.civs,
        "cities": chapter.tables.cities,
        "fates": {city["slot"]: city["fate"] for city in world["cities"]},
        "nations": {row.civ_slot: row.civ for row in relations},
        "relations": {(row.civ_slot, row.toward_slot): row for row in relations},
        "graph": power_graph(chapter.scene.save),
        "history": chapter.history,
        "forecast": chapter.forecast,
        "no_forecast": chapter.no_forecast,
        "finding_groups": group_findings(chapter.findings),
    }
