from pathlib import Path

import click

from civtools.cli.options import FILE, force_option, json_option, output_option
from civtools.cli.views.plain import show
from civtools.common.files import require_suffix
from civtools.storage.written import write_file
from civtools.web.standalone import standalone_editor


@click.command("standalone")
@output_option("X.html", "The file to write.", required=True)
@click.option("--pyodide", metavar="FOLDER", type=FILE, help="That npm package; else npm gets it.")
@force_option
@json_option
def command(output: Path, pyodide: Path | None, force: bool, as_json: bool) -> None:
    """Make the editor as one HTML file that needs no Python.

    \b
    Example:
      civtools standalone -o civtools.html
    """
    require_suffix(output, ".html", ".htm")
    show(write_file(output, standalone_editor(pyodide).encode(), force=force), as_json)
