"""The editor's page, which is the same for both hosts."""

from civtools.maps.viewer.pages import render
from civtools.web.panels.many import ORDINARY_BUILDINGS


def editor_page(runtime: dict[str, str] | None = None) -> str:
    """Make the page. With a `runtime` in it, it needs no server."""
    return render(
        "civtools.web.front", "editor.html", runtime=runtime, buildings=ORDINARY_BUILDINGS
    )
