from collections.abc import Iterable
from functools import partial
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from civtools.common.results import cell_text
from civtools.common.wording import printable
from civtools.jobs.report.report import Chapter, Report
from civtools.model.geometry import Position
from civtools.model.save import Save
from civtools.render.page.graph import power_graph
from civtools.render.page.marks import changed_cities, civ_look, map_marks


def _view(chapter: Chapter, other: Save | None) -> dict[str, Any]:
    scene, relations = chapter.scene, chapter.tables.diplomacy
    return {
        **chapter._asdict(),
        "map": map_marks(scene, other),
        "look": partial(civ_look, scene),
        "civs": chapter.tables.civs,
        "cities": chapter.tables.cities,
        "changed": changed_cities(scene.save, other),
        "nations": {row.civ_slot: row.civ for row in relations},
        "relations": {(row.civ_slot, row.toward_slot): row for row in relations},
        "graph": power_graph(scene.save),
    }


def _places(positions: Iterable[Position]) -> str:
    return " ".join(str(position) for position in positions if position.on_map)


def _plain_text(value: object) -> object:
    """A browser would drop a name's control characters without a trace."""
    return printable(value) if type(value) is str else value


def to_html(report: Report) -> str:
    """Draw a report as one page that works offline."""
    chapters = report.chapters
    others = [each.scene.save for each in reversed(chapters)] if chapters[1:] else [None]
    views = [_view(chapter, other) for chapter, other in zip(chapters, others, strict=True)]
    return render("report.html", **report._asdict(), views=views, left=chapters[0].scene.left)


def render(template: str, **values: object) -> str:
    environment = Environment(
        loader=PackageLoader("civtools.render.page", ""),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_plain_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"places": _places, "cell_text": cell_text}
    return environment.get_template(template).render(values)
