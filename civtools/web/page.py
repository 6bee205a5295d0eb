"""The editor's page, which is the same for both hosts."""

from civtools.editing.tiles import WORKS
from civtools.model import tables
from civtools.render.viewer.pages import render


def editor_page(runtime: dict[str, str] | None = None) -> str:
    """Make the page. With a `runtime` in it, it needs no server."""
    brushes = {name: f"terrain={name}" for name in tables.TERRAIN.values()}
    brushes |= {work.title(): f"{work}=true" for work in WORKS}
    brushes["No works"] = " ".join(f"{work}=false" for work in WORKS)
    return render("civtools.web.front", "editor.html", runtime=runtime, brushes=brushes)
