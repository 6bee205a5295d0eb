"""The `replay` command: a city's capture, step by step."""

from pathlib import Path
from typing import Any

import click

from civtools.analysis.replay.outcomes import outcomes
from civtools.analysis.replay.replay import replay
from civtools.cli.options import keep, save_argument, writing_options
from civtools.cli.reporting import report_option, rules_option, staged_report
from civtools.cli.views.edit import show_written
from civtools.cli.views.plain import print_results, show
from civtools.cli.views.replay import show_replay
from civtools.cli.views.screen import Screen
from civtools.rules.simulation import Ruleset


@click.command("replay")
@save_argument
@click.argument("named", metavar="[CITY]...", nargs=-1)
@click.option(
    "--city", multiple=True, help="The city that falls. Several fall in order, in one turn."
)
@click.option("--by", metavar="CIV", multiple=True, help="The attacker; else the human.")
@click.option(
    "--unit", type=int, metavar="SLOT", multiple=True, help="The attacking unit; else the nearest."
)
@click.option("--seed", type=int, multiple=True, help="Of the game's dice; else 0.")
@click.option(
    "--steal",
    metavar="ADVANCE",
    multiple=True,
    help="The advance to take; else the computer's pick.",
)
@click.option("--tribe", multiple=True, help="The rebels' tribe, where a coin decides it.")
@click.option(
    "--outcomes", "all_outcomes", is_flag=True, help="List what the dice can give, with seeds."
)
@rules_option
@report_option
@writing_options
def command(
    file: Path,
    named: tuple[str, ...],
    city: tuple[str, ...],
    all_outcomes: bool,
    page: Path | None,
    output: Path | None,
    in_place: bool,
    force: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Replay a city's capture, and any civil war it sets off.

    With several cities, give each of --by, --unit, --seed, --steal and --tribe once, or once per
    city.

    \b
    Example:
      civtools replay DEMO.SVE Athens --by human -o CIVIL2.SVE
    """
    if bool(named) == bool(city):
        raise click.UsageError("Name the city that falls, either after SAVE or with --city.")
    cities = named or city
    # An option that was left out is an empty tuple here. The job has the default for it.
    given = {name: values for name, values in options.items() if values}
    if all_outcomes:
        if page or output or in_place:
            raise click.UsageError("--outcomes writes nothing. Replay one of its seeds to keep it.")
        _show_outcomes(file, as_json, city=cities, **given)
        return
    result = replay(file, cities, **given)
    with staged_report(result, page, force) as reported:
        written = keep(result.after, output, in_place, force)
    if as_json:
        print_results(result, written, reported)
        return
    screen = Screen()
    show_replay(screen, result)
    show_written(screen, written, reported.file)


def _show_outcomes(file: Path, as_json: bool, rules: Ruleset, **given: tuple[Any, ...]) -> None:
    has_several = any(len(values) > 1 for values in given.values())
    if has_several or "seed" in given or "tribe" in given:
        raise click.UsageError("--outcomes takes one city, and no --seed or --tribe.")
    arguments = {name: values[0] for name, values in given.items()}
    show(outcomes(file, rules=rules, **arguments), as_json, hang=8)
