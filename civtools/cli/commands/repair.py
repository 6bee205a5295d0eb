import sys
from pathlib import Path

import click

from civtools.cli.options import DIFFERENT, FILE, all_option, keep, save_argument, writing_options
from civtools.cli.views.edit import show_written
from civtools.cli.views.plain import print_results
from civtools.cli.views.repair import show_repair
from civtools.cli.views.screen import Screen
from civtools.common.errors import CivError
from civtools.editing.repair.repair import repair


@click.command("repair")
@save_argument
@click.option(
    "--from",
    "earlier",
    metavar="EARLIER",
    type=FILE,
    help="An earlier save or a backup of the game, to restore lost fields from.",
)
@writing_options
@all_option
def command(
    file: Path,
    earlier: Path | None,
    output: Path | None,
    in_place: bool,
    force: bool,
    as_json: bool,
    everything: bool,
) -> None:
    """Repair a damaged save. Status 1 means that damage remains.

    \b
    Example:
      civtools repair DEMO.SVE -o CIVIL1.SVE
    """
    try:
        repaired = repair(file, earlier)
    except CivError as error:
        if earlier or error.code != "bad-format":
            raise
        cause = f"{error.cause}. If you have an undamaged copy of this save, name it with --from"
        raise CivError(cause, error.code, file=error.file, path=error.path) from error
    written = keep(repaired.after, output, in_place, force)
    if as_json:
        print_results(repaired, written)
    else:
        screen = Screen()
        show_repair(screen, file, repaired, everything)
        if repaired.damaged and earlier is None:
            screen.say("An earlier save or a backup may restore more. Name it with --from.")
        show_written(screen, written)
    if repaired.damaged:
        sys.exit(DIFFERENT)
