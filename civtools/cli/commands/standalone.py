"""The `standalone` command."""

from pathlib import Path

import click

from civtools.cli.options import FILE, force_option, output_option
from civtools.cli.printer import Printer, reporting
from civtools.common.files import require_suffix
from civtools.storage.written import write_file
from civtools.web.standalone import standalone_editor


@click.command("standalone")
@output_option("X.html", "The file to write.", required=True)
@click.option(
    "--pyodide",
    metavar="FOLDER",
    type=FILE,
    help="A copy of the npm package pyodide. By default, npm fetches it.",
)
@force_option
@reporting()
def command(output: Path, pyodide: Path | None, force: bool, printer: Printer) -> None:
    """Build the editor as one HTML file that needs no Python.

    \b
    Example:
      civtools standalone -o civtools.html
    """
    require_suffix(output, ".html", ".htm")
    printer.show(write_file(output, standalone_editor(pyodide).encode(), force=force))
