"""The `history` command."""

from pathlib import Path

import click

from civtools.analysis.history.history import history
from civtools.cli.options import save_argument
from civtools.cli.printer import Printer, reporting


@click.command("history")
@save_argument
@click.option(
    "--since", metavar="YEAR", help="Start at a year, such as 1000BC, or a turn, such as turn200."
)
@reporting(csv=True)
def command(file: Path, since: str | None, printer: Printer) -> None:
    """Show the game's event log and past civil wars.

    \b
    Example:
      civtools history DEMO.SVE
    """
    printer.show(history(file, since))
