from pathlib import Path

import click

from civtools.cli.options import FILE, all_option, keep, save_argument, writing_options
from civtools.cli.views.edit import show_written
from civtools.cli.views.plain import print_results
from civtools.cli.views.repair import show_repair
from civtools.cli.views.screen import Screen
from civtools.jobs.repair import repair


@click.command("repair")
@save_argument
@click.option(
    "--from",
    "earlier",
    metavar="EARLIER",
    type=FILE,
    help="An earlier save of the game, to take back what play cannot have changed.",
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
    """Mend what other fields show to be wrong, and say why the rest is left.

    \b
    Example:
      civtools repair DEMO.SVE -o CIVIL1.SVE
    """
    repaired = repair(file, earlier)
    written = keep(repaired.after, output, in_place, force)
    if as_json:
        print_results(repaired, written)
        return
    screen = Screen()
    show_repair(screen, file, repaired, everything)
    show_written(screen, written)
