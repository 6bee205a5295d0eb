"""A document as HTML, and the Jinja environment that all of civtools' pages share."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, FileSystemBytecodeCache, FunctionLoader, StrictUndefined
from markupsafe import Markup

from civtools.common.wording import printable
from civtools.output.document import Document, Headline, plain_text, spans


@cache
def environment() -> Environment:
    """Return the autoescaping environment. A template's name is its path in the package."""
    jinja = Environment(
        loader=FunctionLoader(lambda name: (files("civtools") / name).read_text("utf-8")),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        # Folding constants would take longer than it saves.
        optimized=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters |= {"spans": spans, "kind": lambda block: type(block).__name__}
    return jinja


def use_compiled_templates(folder: str) -> None:
    """Load the templates' bytecode from a folder, and store it there when it is missing."""
    environment().bytecode_cache = FileSystemBytecodeCache(folder)


def _visible(value: object) -> object:
    """Spell out control characters, which a browser would silently drop."""
    # Markup is a subclass of str, and must stay as it is.
    return printable(value) if type(value) is str else value


def render_fragment(document: Document) -> Markup:
    """Return a document as HTML to embed in a page, which should include `document.css`."""
    macros = environment().get_template("output/templates/document.html").module
    return Markup(vars(macros)["blocks"](document))


def render_html(document: Document) -> str:
    """Return a document as a page of its own."""
    blocks = list(document)
    headlines = (plain_text(block.text) for block in blocks if isinstance(block, Headline))
    template = environment().get_template("output/templates/page.html")
    return (
        template.render(title=next(headlines, "civtools"), content=render_fragment(blocks)) + "\n"
    )
