"""The `odds` command: the chance of an attack."""

from pathlib import Path

import click

from civtools.analysis.odds import odds
from civtools.cli.options import json_option, save_argument
from civtools.cli.views.plain import show


@click.command("odds")
@save_argument
@click.argument("named", metavar="[CITY|X,Y]", required=False)
@click.option("--at", metavar="X,Y", help="The tile that is attacked.")
@click.option("--city", help="The city that is attacked.")
@click.option("--by", metavar="CIV", default="human", help="The attacker; else the human.")
@click.option("--unit", type=int, metavar="SLOT", help="The attacking unit; else the nearest.")
@click.option(
    "--thirds", type=click.IntRange(1, 3), default=3, help="Of a move that it has left; else 3."
)
@json_option
def command(
    file: Path,
    named: str | None,
    at: str | None,
    city: str | None,
    by: str,
    unit: int | None,
    thirds: int,
    as_json: bool,
) -> None:
    """Give the chance of an attack, with each factor.

    \b
    Example:
      civtools odds DEMO.SVE --city Athens
    """
    given = [target for target in (named, at, city) if target is not None]
    if len(given) != 1:
        raise click.UsageError("Name one target: after SAVE, with --at or with --city.")
    if at and "," not in at:
        raise click.UsageError("--at takes a tile, as X,Y.")
    show(odds(file, given[0], by, unit=unit, thirds=thirds), as_json, hang=2)
