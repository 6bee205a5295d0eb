"""The `odds` command: the chance of an attack, or of an assault on a city."""

from pathlib import Path

import click

from civtools.analysis.assault import plan_assault
from civtools.analysis.odds import odds
from civtools.cli.options import save_argument
from civtools.cli.printer import Printer, reporting


@click.command("odds")
@save_argument
@click.argument("named", metavar="[CITY|X,Y]", required=False)
@click.option("--at", metavar="X,Y", help="The tile to attack.")
@click.option("--city", help="The city to attack.")
@click.option(
    "--by", metavar="CIV", default="human", help="The attacking civ. Default: the player."
)
@click.option("--unit", metavar="SLOT|TYPE", help="The attacking unit. Default: the nearest.")
@click.option(
    "--with",
    "army",
    metavar="UNITS",
    multiple=True,
    help='Plan an assault by these units, in order, as in "3 Catapult, 1 veteran Legion".',
)
@click.option("--need", metavar="TYPE", help="Find the fewest of these units that take the city.")
@click.option(
    "--thirds",
    type=click.IntRange(1, 3),
    default=3,
    help="Thirds of a move that it has left. Default: 3.",
)
@reporting()
def command(
    file: Path,
    named: str | None,
    at: str | None,
    city: str | None,
    by: str,
    unit: str | None,
    army: tuple[str, ...],
    need: str | None,
    thirds: int,
    printer: Printer,
) -> None:
    """Show the chance that an attack wins, or that an army takes a city.

    \b
    Example:
      civtools odds DEMO.SVE --city Athens
      civtools odds DEMO.SVE Greeks --need Catapult
    """
    given = [target for target in (named, at, city) if target is not None]
    if len(given) != 1:
        raise click.UsageError(
            "Give exactly one target: a city or X,Y after SAVE, or --at or --city."
        )
    if at and "," not in at:
        raise click.UsageError("--at takes a tile, such as 24,23. For a city, use --city.")
    if not army and need is None:
        printer.show(odds(file, given[0], by, unit=unit, thirds=thirds))
    elif unit is None and thirds == 3:
        printer.show(plan_assault(file, given[0], army, by, need=need))
    else:
        raise click.UsageError("--unit and --thirds are for one fight, not for --with or --need.")
