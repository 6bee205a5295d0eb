"""The `undo` command."""

from pathlib import Path

import click

from civtools.cli.options import FILE, save_argument
from civtools.cli.printer import Printer, reporting
from civtools.editing.undo import undo


@click.command("undo")
@save_argument
@click.option(
    "--from", "backup", metavar="BACKUP", type=FILE, help="Restore this backup, and keep it."
)
@reporting()
def command(file: Path, backup: Path | None, printer: Printer) -> None:
    """Restore a save to its state before the last write.

    Run it again to go further back. It also recovers a save whose write was interrupted.

    \b
    Example:
      civtools undo CIVIL1.SVE
    """
    printer.show(undo(file, backup))
