"""The `report` command."""

from pathlib import Path

import click

from civtools.analysis.report.report import report
from civtools.cli.options import FILE, force_option, output_option, save_argument
from civtools.cli.printer import Printer, reporting
from civtools.common.files import require_suffix
from civtools.storage.written import write_file


@click.command("report")
@save_argument
@click.argument("other", type=FILE, required=False)
@output_option("X.html", "The page to write.", required=True)
@force_option
@reporting()
def command(file: Path, other: Path | None, output: Path, force: bool, printer: Printer) -> None:
    """Write an offline web page about one or two saves.

    \b
    Example:
      civtools report DEMO.SVE -o demo.html
    """
    from civtools.maps.page.page import to_html

    require_suffix(output, ".html", ".htm")
    printer.show(write_file(output, to_html(report(file, other)).encode(), force=force))
