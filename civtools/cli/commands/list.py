"""The `list` command: the saves in folders and zips."""

from collections.abc import Sequence
from pathlib import Path

import click

from civtools.analysis.listing import SaveRow, list_saves
from civtools.cli.options import FILE, expand_wildcards
from civtools.cli.printer import Printer, reporting
from civtools.cli.sheets import csv_file_options, show_csv


@click.command("list")
@click.argument("places", metavar="[PLACE]...", type=FILE, nargs=-1, callback=expand_wildcards)
@csv_file_options
@reporting(csv=True)
def command(places: Sequence[Path], output: Path | None, force: bool, printer: Printer) -> None:
    """List the saves in folders and zips, grouped by game.

    A PLACE is a save, a folder or a zip. The default is the current folder.

    \b
    Example:
      civtools list .
    """
    show_saves(places, output, force, printer)


def show_saves(places: Sequence[Path], output: Path | None, force: bool, printer: Printer) -> None:
    """Print the saves in some places, or write them to a CSV file."""
    saves = list_saves(*places)
    if output or printer.format == "csv":
        show_csv(printer, saves, SaveRow, output, force)
    else:
        printer.show(saves)
