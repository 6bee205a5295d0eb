"""The `new` command: a game at its first turn."""

from pathlib import Path
from typing import Any

import click

from civtools.cli.options import FILE, force_option, json_option, keep, output_option
from civtools.cli.views.edit import show_written
from civtools.cli.views.new import show_started
from civtools.cli.views.plain import print_results
from civtools.cli.views.screen import Screen
from civtools.editing.new.new import new


@click.command("new")
@click.argument("further", metavar="", nargs=-1)
@click.option("--random", is_flag=True, help="Make the world as the game does.")
@click.option("--land", metavar="SIZE", help="Small, normal or large; or 0..2.")
@click.option("--temperature", metavar="WARMTH", help="Cool, temperate or warm; or 0..2.")
@click.option("--climate", metavar="RAIN", help="Arid, normal or wet; or 0..2.")
@click.option("--age", metavar="AGE", help="Young, normal or old; or 0..2.")
@click.option(
    "--map", "world", metavar="FILE", type=FILE, help="A save, a MAP, MAP.PIC or a picture."
)
@click.option("--human", metavar="TRIBE", help="Whom the human plays; else the Romans.")
@click.option("--civs", type=int, help="How many civs the game places, 3 to 7; else 7.")
@click.option(
    "--civ",
    "starts",
    metavar="TRIBE@X,Y...",
    multiple=True,
    help="Place each civ yourself. The first is the human's.",
)
@click.option("--year", help="When it starts, as 1000BC or 1500AD; else 3980 BC.")
@click.option("--like", metavar="SAVE", type=FILE, help="Whose unit types and city names to take.")
@click.option("--difficulty", default="Prince", show_default=True, help="Chieftain to Emperor.")
@click.option("--seed", type=click.IntRange(0, 0xFFFF), help="Decides the world and the dice.")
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
    """Start a game on a random world, on a map or on a blank sea.

    The DOS game has not been tried on one.

    \b
    Example:
      civtools new --random --seed 7 --land large --human Zulus -o CIVIL2.SVE
      civtools new --map DEMO.SVE --civ Romans@18,20 Zulus@50,15 -o CIVIL3.SVE
    """
    started = new([*starts, *further], **options)
    written = keep(started.after, output, in_place=False, force=force)
    if as_json:
        print_results(started, written)
        return
    screen = Screen()
    show_started(screen, started)
    if output:
        show_written(screen, written)
    else:
        screen.say("Nothing was written. Add -o CIVIL1.SVE to keep the game.")
