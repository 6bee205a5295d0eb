"""The `new` command."""

from pathlib import Path
from typing import Any

import click

from civtools.cli.options import FILE, force_option, output_option
from civtools.cli.printer import Printer, reporting
from civtools.cli.saving import write_save
from civtools.editing.new.new import new
from civtools.output.document import Notice


@click.command("new")
@click.argument("further", metavar="", nargs=-1)
@click.option("--random", is_flag=True, help="Generate the world as the game does.")
@click.option("--land", metavar="SIZE", help="Land mass: small, normal, large or 0..2.")
@click.option("--temperature", metavar="WARMTH", help="Temperature: cool, temperate, warm or 0..2.")
@click.option("--climate", metavar="RAIN", help="Climate: arid, normal, wet or 0..2.")
@click.option("--age", metavar="AGE", help="Age: young, normal, old or 0..2.")
@click.option(
    "--map",
    "world",
    metavar="FILE",
    type=FILE,
    help="Use the terrain of a save, a MAP, MAP.PIC or an image.",
)
@click.option("--human", metavar="TRIBE", help="Your tribe (default: Romans).")
@click.option("--civs", type=int, help="The number of civs, 3 to 7 (default: 7).")
@click.option(
    "--civ",
    "starts",
    metavar="TRIBE@X,Y...",
    multiple=True,
    help="Place each civ yourself. You play the first.",
)
@click.option("--year", help="The starting year, such as 1000BC (default: 3980BC).")
@click.option(
    "--like", metavar="SAVE", type=FILE, help="Copy this save's unit types and city names."
)
@click.option("--difficulty", default="Prince", show_default=True, help="Chieftain to Emperor.")
@click.option(
    "--seed", type=click.IntRange(0, 0xFFFF), help="The seed for the world and the starts."
)
@output_option("OUT.SVE", "Write the game here, with its MAP, or as a .SAV.")
@force_option
@reporting()
def command(
    starts: tuple[str, ...],
    further: tuple[str, ...],
    output: Path | None,
    force: bool,
    printer: Printer,
    **options: Any,
) -> None:
    """Create a game on a random world, a map or an empty ocean.

    Games made this way have not been tested in the DOS game.

    \b
    Example:
      civtools new --random --seed 7 --land large --human Zulus -o CIVIL2.SVE
      civtools new --map DEMO.SVE --civ Romans@18,20 Zulus@50,15 -o CIVIL3.SVE
    """
    started = new([*starts, *further], **options)
    if output or printer.format == "json":
        printer.show(started, write_save(started.after, output, in_place=False, force=force))
    else:
        # The usual hint suggests --in-place, which a new game does not have.
        hint = Notice("The game was not written. Add -o CIVIL1.SVE to keep it.", "")
        printer.print([*started.to_document(), hint])
