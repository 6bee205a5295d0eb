from pathlib import Path

import click

from civtools.cli.options import FILE, json_option, save_argument
from civtools.cli.views.plain import print_results
from civtools.cli.views.screen import Screen
from civtools.editing.undo import undo


@click.command("undo")
@save_argument
@click.option(
    "--from", "backup", metavar="BACKUP", type=FILE, help="Restore this backup, and keep it."
)
@json_option
def command(file: Path, backup: Path | None, as_json: bool) -> None:
    """Restore a save to its state before the last write.

    Run it again to go further back. It also recovers a save whose write was interrupted.

    \b
    Example:
      civtools undo CIVIL1.SVE
    """
    undone = undo(file, backup)
    if as_json:
        print_results(undone)
    else:
        Screen().say_all(str(undone).splitlines())
