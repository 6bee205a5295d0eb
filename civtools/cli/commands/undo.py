from pathlib import Path

import click

from civtools.cli.options import FILE, json_option, save_argument
from civtools.cli.views.plain import print_results
from civtools.cli.views.screen import Screen
from civtools.jobs.undo import undo


@click.command("undo")
@save_argument
@click.option("--from", "backup", metavar="BACKUP", type=FILE, help="Else the newest backup.")
@json_option
def command(file: Path, backup: Path | None, as_json: bool) -> None:
    """Bring a save back as it was before the last write.

    Run it again to go further back. It also mends a save whose writing was cut off.

    \b
    Example:
      civtools undo CIVIL1.SVE
    """
    undone = undo(file, backup)
    if as_json:
        print_results(undone)
    else:
        Screen().say_all(str(undone).splitlines())
