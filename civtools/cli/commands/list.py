"""The `list` command: the saves in folders and zips."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from civtools.analysis.listing import SaveRow, list_saves, live_listing
from civtools.cli.options import FILE, expand_wildcards
from civtools.cli.printer import Printer, reporting
from civtools.cli.progress import long_work
from civtools.cli.sheets import csv_file_options, show_table_as_csv
from civtools.editing.sheets.writer import csv_table
from civtools.output.document import Table


@click.command("list")
@click.argument("places", metavar="[PLACE]...", type=FILE, nargs=-1, callback=expand_wildcards)
@click.option(
    "--columns",
    metavar="A,B",
    multiple=True,
    help="Add columns: any path, or score, rating, population, cities and audit.",
)
@click.option(
    "--sort", metavar="COLUMN", multiple=True, help="Sort by a column. -COLUMN is descending."
)
@click.option("--earlier", metavar="SAVE", type=FILE, help="Audit the changes since this save.")
@csv_file_options
@reporting(csv=True)
def command(
    places: Sequence[Path], output: Path | None, force: bool, printer: Printer, **keywords: Any
) -> None:
    """List the saves in folders and zips, grouped by game.

    A PLACE is a save, a folder or a zip. The default is the current folder.

    \b
    Example:
      civtools list . --columns score,population,audit --sort -score
    """
    show_saves(places, output, force, printer, **keywords)


def show_saves(
    places: Sequence[Path], output: Path | None, force: bool, printer: Printer, **keywords: Any
) -> None:
    """Print the saves in some places, or write them to a CSV file."""
    if printer.format == "terminal" and not output and not any(keywords.values()):
        printer.print_live(live_listing(places, **long_work("Checking")))
        return
    saves = list_saves(*places, **keywords, **long_work("Reading"))
    if output or printer.format == "csv":
        table = csv_table(saves, SaveRow)
        rows = [
            [*cells, *saves.cells_of(row)] for cells, row in zip(table.rows, saves, strict=True)
        ]
        show_table_as_csv(printer, Table([*table.columns, *saves.columns], rows), output, force)
    else:
        printer.show(saves)
