from pathlib import Path
from typing import get_args

import click

from civtools.cli.options import FILE, keep, save_argument, writing_options
from civtools.cli.reporting import staged_report
from civtools.cli.views.edit import show_written
from civtools.cli.views.plain import print_results
from civtools.cli.views.replay import show_replay
from civtools.cli.views.screen import Screen
from civtools.jobs.replay.replay import replay
from civtools.rules.play import Account


@click.command("replay")
@save_argument
@click.option("--city", required=True, help="The city that falls.")
@click.option("--by", metavar="CIV", default="human", show_default=True, help="The attacker.")
@click.option("--unit", type=int, metavar="SLOT", help="The attacking unit; else the nearest.")
@click.option("--seed", type=int, default=0, show_default=True, help="Of the game's dice.")
@click.option("--steal", metavar="ADVANCE", help="The advance to take; else the computer's pick.")
@click.option(
    "--rules",
    type=click.Choice(get_args(Account), case_sensitive=False),
    default="game",
    show_default=True,
    help="As the game does it, or as the forum write-up says.",
)
@click.option(
    "--report", "page", metavar="X.html", type=FILE, help="Also write a before-and-after page."
)
@writing_options
def command(
    file: Path,
    city: str,
    by: str,
    unit: int | None,
    seed: int,
    steal: str | None,
    rules: Account,
    page: Path | None,
    output: Path | None,
    in_place: bool,
    force: bool,
    as_json: bool,
) -> None:
    """Replay a city's capture, and any civil war it sets off.

    \b
    Example:
      civtools replay DEMO.SVE --city Athens --by human -o AFTER.SVE
    """
    result = replay(file, city, by, unit=unit, seed=seed, steal=steal, rules=rules)
    with staged_report(result, page, force) as reported:
        written = keep(result.after, output, in_place, force)
    if as_json:
        print_results(result, written, reported)
        return
    screen = Screen()
    show_replay(screen, result)
    show_written(screen, written, reported.file)
