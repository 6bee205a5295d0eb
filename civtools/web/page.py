"""The editor's page, which is the same for both hosts."""

from civtools.model import tables
from civtools.model.ids import Building
from civtools.render.viewer.pages import render


def editor_page(runtime: dict[str, str] | None = None) -> str:
    """Make the page. With a `runtime` in it, it needs no server."""
    buildings = [
        tables.BUILDINGS[each] for each in range(Building.BARRACKS, Building.SS_STRUCTURAL)
    ]
    return render("civtools.web.front", "editor.html", runtime=runtime, buildings=buildings)
