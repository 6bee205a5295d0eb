"""Filling a template into a page that holds all it needs."""

import base64
from collections.abc import Iterable
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from civtools.common.results import cell_text
from civtools.common.wording import printable
from civtools.maps.viewer.world import map_key
from civtools.model.geometry import Position

_VIEWER = "civtools.maps.viewer"


def render(package: str, template: str, **values: object) -> str:
    """Fill a package's template. Its scripts can import `page/NAME.js` and `viewer/NAME.js`."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package, ""), PackageLoader(_VIEWER, "")]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_plain_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"places": _places, "cell_text": cell_text}
    imports = _import_map(_VIEWER, "viewer") | _import_map(package, "page")
    return environment.get_template(template).render(values, imports=imports, map_key=map_key())


def _import_map(package: str, prefix: str) -> dict[str, str]:
    """Map a package's scripts to data URLs, so that modules live in one file with no bundler."""
    urls = {}
    for file in sorted(files(package).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".js"):
            script = base64.b64encode(file.read_bytes()).decode()
            urls[f"{prefix}/{file.name}"] = f"data:text/javascript;charset=utf-8;base64,{script}"
    return urls


def _places(positions: Iterable[Position]) -> str:
    return " ".join(str(position) for position in positions if position.on_map)


def _plain_text(value: object) -> object:
    """Make control characters visible, as a browser would drop them without a trace."""
    # Markup is a subclass of str, and must stay as it is.
    if type(value) is str:
        return printable(value)
    return value
