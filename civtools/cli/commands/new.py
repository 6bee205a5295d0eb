from pathlib import Path
from typing import Any

import click

from civtools.cli.options import FILE, force_option, json_option, keep, output_option
from civtools.cli.views.edit import show_written
from civtools.cli.views.plain import print_results
from civtools.cli.views.screen import Screen
from civtools.jobs.new import new


@click.command("new")
@click.argument("further", metavar="", nargs=-1)
@click.option(
    "--civ",
    "starts",
    metavar="TRIBE@X,Y...",
    multiple=True,
    required=True,
    help="A civ and its start. The first is the human's.",
)
@click.option(
    "--map", "world", metavar="FILE", type=FILE, help="A save, a MAP or an 80 x 50 picture."
)
@click.option("--like", metavar="SAVE", type=FILE, help="Whose unit types and city names to take.")
@click.option("--difficulty", default="Prince", show_default=True, help="Chieftain to Emperor.")
@click.option("--seed", type=click.IntRange(0, 0xFFFF), help="Places resources and huts.")
@output_option("OUT.SVE", "Write the game here, with its MAP.")
@force_option
@json_option
def command(
    starts: tuple[str, ...],
    further: tuple[str, ...],
    output: Path | None,
    force: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Start a game at its first turn, 3980 BC, on a blank sea or on a map.

    The DOS game has not been tried on one.

    \b
    Example:
      civtools new --map DEMO.SVE --civ Romans@18,20 Zulus@50,15 -o CIVIL3.SVE
    """
    started = new([*starts, *further], **options)
    written = keep(started.after, output, in_place=False, force=force)
    if as_json:
        print_results(started, written)
        return
    screen = Screen()
    screen.say_all(str(started).splitlines())
    if output:
        show_written(screen, written)
    else:
        screen.say("Nothing was written. Add -o CIVIL1.SVE to keep the game.")
