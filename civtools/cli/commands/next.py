"""The `next` command."""

from pathlib import Path

import click

from civtools.analysis.turn.next_turn import next_turn
from civtools.cli.options import save_argument
from civtools.cli.printer import Printer, reporting


@click.command("next")
@save_argument
@reporting()
def command(file: Path, printer: Printer) -> None:
    """Show what happens if you end the turn now.

    Problems come first. Food deficits, stalled production and a falling
    treasury each come with a remedy.

    \b
    Example:
      civtools next DEMO.SVE
    """
    printer.show(next_turn(file))
