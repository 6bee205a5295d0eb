"""The `city` command."""

from pathlib import Path

import click

from civtools.analysis.city.city import city
from civtools.cli.options import save_argument
from civtools.cli.printer import Printer, reporting


@click.command("city")
@save_argument
@click.argument("name", metavar="CITY")
@reporting()
def command(file: Path, name: str, printer: Printer) -> None:
    """Show a city's mood, output and tiles.

    For a city in civil disorder, show the cause and the remedies.

    \b
    Example:
      civtools city DEMO.SVE Rome
    """
    printer.show(city(file, name))
