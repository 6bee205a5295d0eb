"""The `replay` command."""

from itertools import chain
from pathlib import Path
from typing import Any

import click

from civtools.analysis.replay.outcomes import outcomes
from civtools.analysis.replay.replay import replay
from civtools.analysis.replay.view import capture_document, chain_summary
from civtools.cli.options import save_argument
from civtools.cli.printer import Printer, reporting
from civtools.cli.reporting import report_option, rules_option, staged_report
from civtools.cli.saving import saving_options, write_save


@click.command("replay")
@save_argument
@click.argument("named", metavar="[CITY|CIV]...", nargs=-1)
@click.option(
    "--city", multiple=True, help="The city to capture. Repeat it for several in one turn."
)
@click.option("--by", metavar="CIV", multiple=True, help="The attacking civ. Default: the player.")
@click.option(
    "--unit",
    metavar="SLOT|TYPE",
    multiple=True,
    help="The attacking unit. Default: the nearest.",
)
@click.option(
    "--seed",
    type=int,
    multiple=True,
    help="The random seed. Default: 0. For chances, use --outcomes.",
)
@click.option(
    "--steal",
    metavar="ADVANCE",
    multiple=True,
    help="The advance to take. Default: the AI's choice.",
)
@click.option("--tribe", multiple=True, help="The rebels' tribe, if the game picks it at random.")
@click.option("--repeat", is_flag=True, help="Capture each new capital too, until none splits.")
@click.option("--incite", is_flag=True, help="Buy the city with a Diplomat instead.")
@click.option("--subvert", is_flag=True, help="Buy it at twice the price, and keep the peace.")
@click.option(
    "--outcomes", "all_outcomes", is_flag=True, help="List the possible outcomes, with seeds."
)
@rules_option
@report_option
@saving_options
@reporting()
def command(
    file: Path,
    named: tuple[str, ...],
    city: tuple[str, ...],
    incite: bool,
    subvert: bool,
    all_outcomes: bool,
    page: Path | None,
    output: Path | None,
    in_place: bool,
    force: bool,
    printer: Printer,
    **options: Any,
) -> None:
    """Replay a city's capture, and any civil war.

    A civ's name means its capital. With several cities, give each of --by, --unit, --seed, --steal
    and --tribe once, or once per city.

    \b
    Example:
      civtools replay DEMO.SVE Athens --by human -o CIVIL2.SVE
      civtools replay DEMO.SVE Greeks --repeat
    """
    if bool(named) == bool(city):
        raise click.UsageError("Name the city to capture, either after SAVE or with --city.")
    cities = named or city
    # An omitted option is an empty tuple here. Drop it, so that the function's default applies.
    given = {name: values for name, values in options.items() if values}
    if incite and subvert:
        raise click.UsageError("Give --incite or --subvert, not both.")
    if incite or subvert:
        given["revolt"] = "incite" if incite else "subvert"
    if all_outcomes:
        if "seed" in given or "tribe" in given:
            raise click.UsageError("--outcomes takes no --seed or --tribe.")
        if page or output or in_place:
            raise click.UsageError(
                "--outcomes writes no files. To save an outcome, use its --seed."
            )
        printer.show(outcomes(file, cities, **given))
        return
    result = replay(file, cities, **given)
    with staged_report(result, page, force) as reported:
        saved = write_save(result.after, output, in_place, force)
    if printer.show_all and printer.format != "json":
        documents = [capture_document(each, every_step=True) for each in result.captures]
        if len(documents) > 1:
            documents.insert(0, chain_summary(result))
        printer.print(chain(*documents, saved.to_document(), reported.to_document()))
    else:
        printer.show(result, saved, reported)
