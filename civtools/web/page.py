"""The editor's HTML: its page, which both hosts share, and the templates of its panels."""

from collections.abc import Hashable, Mapping
from functools import cache, lru_cache

from jinja2.environment import TemplateModule
from markupsafe import Markup

from civtools.common.errors import CivError
from civtools.common.wording import pluralize, printable
from civtools.maps.viewer import pages
from civtools.model import tables
from civtools.model.ids import Building
from civtools.output.document import Document, abridge
from civtools.output.html import environment, render_fragment
from civtools.web.protocol import Step

# A collapsed list is cut off after this many lines.
_MAX_LINES = 300
# Only one city of a civ has the Palace, and no city keeps a spaceship part.
ORDINARY_BUILDINGS = [
    tables.BUILDINGS[each] for each in range(Building.BARRACKS, Building.SS_STRUCTURAL)
]


def editor_page(runtime: dict[str, str] | None = None) -> str:
    """Return the editor's page. With an embedded `runtime`, it needs no server."""
    return pages.render_page(
        "web/front/editor.html",
        runtime=runtime,
        buildings=ORDINARY_BUILDINGS,
        welcome=render("welcome.html"),
    )


def render(template: str, /, **values: object) -> Markup:
    """Render a file of `templates/`. It gets some helpers, and the macros `ui` and `figure`."""
    helpers = {"show": show, "show_error": show_error, "menu": menu, "pluralize": pluralize}
    page = environment().get_template(f"web/templates/{template}")
    return Markup(page.render(values, ui=_macros("controls"), figure=_macros("figures"), **helpers))


@cache
def _macros(name: str) -> TemplateModule:
    return environment().get_template(f"web/templates/{name}.html").module


@lru_cache(maxsize=1024)
def control(macro: str, *arguments: Hashable) -> Markup:
    """Render a macro of `controls.html`. An edit changes few controls, so most are cached."""
    return Markup(getattr(_macros("controls"), macro)(*arguments))


def menu(label: str, steps: Mapping[str, Step], selected: int | None = None) -> Markup:
    """Return a list of edits, by their texts. `selected` is the index of the one in effect."""
    options = tuple((text, tuple(step)) for text, step in steps.items())
    return control("menu", label, options, selected)


def show(document: Document) -> Markup:
    """Return a document as part of a panel."""
    return Markup('<div class="document">{}</div>').format(
        render_fragment(abridge(document, _MAX_LINES))
    )


def show_error(error: CivError, context: str = "") -> Markup:
    """Return a notice of why something cannot be shown or done."""
    message = as_sentence(error.cause)
    text = printable(f"{context}. {message}" if context else message)
    return Markup('<p class="callout warning">{}</p>').format(text)


def as_sentence(text: str) -> str:
    """Return an error's text as one line of complete sentences."""
    lines = filter(None, text.splitlines())
    return " ".join(
        line[0].upper() + line[1:] + ("" if line.endswith((".", "?")) else ".") for line in lines
    )
