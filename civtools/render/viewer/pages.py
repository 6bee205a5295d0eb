"""Filling a template into a page that holds all it needs."""

import base64
from collections.abc import Iterable
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from civtools.common.results import cell_text
from civtools.common.wording import printable
from civtools.model.geometry import Position
from civtools.render.viewer.world import map_key

_VIEWER = "civtools.render.viewer"


def render(package: str, template: str, **values: object) -> str:
    """Fill a package's template. Its scripts can import `page/NAME.js` and `viewer/NAME.js`."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(each, "") for each in (package, _VIEWER)]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_plain_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"places": _places, "cell_text": cell_text}

    imports = {**_modules(_VIEWER, "viewer"), **_modules(package, "page")}
    return environment.get_template(template).render(values, imports=imports, map_key=map_key())


def _modules(package: str, prefix: str) -> dict[str, str]:
    """An import map of data URLs lets plain modules live in one file, with no bundler."""
    scripts = sorted(files(package).iterdir(), key=lambda each: each.name)
    return {
        f"{prefix}/{each.name}": "data:text/javascript;charset=utf-8;base64,"
        + base64.b64encode(each.read_bytes()).decode()
        for each in scripts
        if each.name.endswith(".js")
    }


def _places(positions: Iterable[Position]) -> str:
    return " ".join(str(position) for position in positions if position.on_map)


def _plain_text(value: object) -> object:
    """A browser would drop a name's control characters without a trace."""
    return printable(value) if type(value) is str else value
