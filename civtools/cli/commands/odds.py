"""The `odds` command: the chance of an attack."""

from pathlib import Path

import click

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
@click.option("--unit", type=int, metavar="SLOT", help="The attacking unit. Default: the nearest.")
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
    unit: int | None,
    thirds: int,
    printer: Printer,
) -> None:
    """Show the chance that an attack wins.

    \b
    Example:
      civtools odds DEMO.SVE --city Athens
    """
    given = [target for target in (named, at, city) if target is not None]
    if len(given) != 1:
        raise click.UsageError(
            "Give exactly one target: a city or X,Y after SAVE, or --at or --city."
        )
    if at and "," not in at:
        raise click.UsageError("--at takes a tile, such as 24,23. For a city, use --city.")
    printer.show(odds(file, given[0], by, unit=unit, thirds=thirds))
