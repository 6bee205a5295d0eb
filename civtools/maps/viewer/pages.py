"""Rendering a template as a self-contained page with a map."""

import base64
from importlib.resources import files
from posixpath import dirname

from civtools.maps.viewer.world import map_key
from civtools.output.html import environment, render_fragment


def render_page(template: str, /, **values: object) -> str:
    """Render a template that extends `maps/viewer/base.html`, given its path in the package.

    Its scripts can import `viewer/NAME.js`, and the scripts in its own folder as `page/NAME.js`.
    """
    imports = _import_map("maps/viewer", "viewer") | _import_map(dirname(template), "page")
    page = environment().get_template(template)
    return page.render(values, imports=imports, map_key=map_key(), render_fragment=render_fragment)


def _import_map(folder: str, prefix: str) -> dict[str, str]:
    """Return a data URL for each script in a folder, so that one file can hold all the modules."""
    urls = {}
    for file in sorted((files("civtools") / folder).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".js"):
            script = base64.b64encode(file.read_bytes()).decode()
            urls[f"{prefix}/{file.name}"] = f"data:text/javascript;charset=utf-8;base64,{script}"
    return urls
