"""The editor's HTML: its page, which both hosts share, and the templates of its panels."""

from functools import cache
from importlib.resources import files
from typing import Any

from markupsafe import Markup

from civtools.common.errors import CivError
from civtools.common.wording import pluralize
from civtools.maps.viewer import pages
from civtools.model import tables
from civtools.model.ids import Building
from civtools.output.document import Document, Notice, abridge
from civtools.output.html import environment, render_fragment

# A collapsed list is cut off after this many lines.
_MAX_LINES = 300
# Only one city of a civ has the Palace, and no city keeps a spaceship part.
ORDINARY_BUILDINGS = [
    tables.BUILDINGS[each] for each in range(Building.BARRACKS, Building.SS_STRUCTURAL)
]


def editor_page(runtime: dict[str, str] | None = None) -> str:
    """Return the editor's page. With an embedded `runtime`, it needs no server."""
    document_css = files("civtools.output") / "templates" / "document.css"
    return pages.render(
        "civtools.web.front",
        "editor.html",
        runtime=runtime,
        buildings=ORDINARY_BUILDINGS,
        welcome=render("welcome.html"),
        document_css=Markup(document_css.read_text("utf-8")),
    )


def render(template: str, /, **values: object) -> Markup:
    """Render a file of `templates/`. It also gets the macros of `controls.html` as `ui`."""
    html = (
        environment()
        .get_template(f"web/templates/{template}")
        .render(values, ui=controls(), show=show, show_error=show_error, pluralize=pluralize)
    )
    return Markup(html)


@cache
def controls() -> Any:
    """Return the macros of `controls.html`, as the attributes of a module."""
    return environment().get_template("web/templates/controls.html").module


def show(document: Document) -> Markup:
    """Return a document as part of a panel."""
    return Markup('<div class="document">{}</div>').format(
        render_fragment(abridge(document, _MAX_LINES))
    )


def show_error(error: CivError, context: str = "") -> Markup:
    """Return a notice of why something cannot be shown or done."""
    message = as_sentence(error.cause)
    return show([Notice(f"{context}. {message}" if context else message)])


def as_sentence(text: str) -> str:
    """Return an error's text as one line of complete sentences."""
    lines = filter(None, text.splitlines())
    return " ".join(
        line[0].upper() + line[1:] + ("" if line.endswith((".", "?")) else ".") for line in lines
    )
