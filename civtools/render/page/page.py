"""A report as a page."""

from typing import Any

from civtools.analysis.check.groups import grouped
from civtools.analysis.report.report import Chapter, Report
from civtools.render.page.graph import power_graph
from civtools.render.viewer.pages import render
from civtools.render.viewer.world import Json, look_of, world_of


def _view(chapter: Chapter, world: Json) -> dict[str, Any]:
    relations, looks = chapter.tables.diplomacy, dict(enumerate(world["civs"]))
    return {
        **chapter._asdict(),
        "look": lambda slot: looks.get(slot) or look_of(slot, "", "?"),
        "civs": chapter.tables.civs,
        "cities": chapter.tables.cities,
        "fates": {city["slot"]: city["fate"] for city in world["cities"]},
        "nations": {row.civ_slot: row.civ for row in relations},
        "relations": {(row.civ_slot, row.toward_slot): row for row in relations},
        "finding_groups": grouped(chapter.findings),
        "graph": power_graph(chapter.scene.save),
    }


def to_html(report: Report) -> str:
    """Draw a report as one page that works offline."""
    first, *rest = (chapter.scene.save for chapter in report.chapters)
    worlds = [world_of(first, *rest, is_earlier=True), *(world_of(each, first) for each in rest)]
    views = [_view(*pair) for pair in zip(report.chapters, worlds, strict=True)]
    values = {**report._asdict(), "views": views, "worlds": worlds}
    return render("civtools.render.page", "report.html", **values)
