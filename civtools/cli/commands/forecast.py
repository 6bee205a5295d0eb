from pathlib import Path

import click

from civtools.cli.options import json_option, print_json, save_argument
from civtools.cli.views.screen import Screen, civ_text
from civtools.common.errors import concerning
from civtools.jobs.forecast import Forecast, forecast
from civtools.model.loading import load


@click.command("forecast")
@save_argument
@json_option
def forecast_command(file: Path, as_json: bool) -> None:
    """Tell which capitals would split their civs, and why.

    \b
    Example:
      civtools forecast DEMO.SVE
    """
    save = load(file)
    with concerning(file):
        capitals = forecast(save)
    if as_json:
        print_json({"capitals": [capital.to_json() for capital in capitals]})
        return
    screen = Screen()
    if not capitals:
        screen.say("No computer civ has a capital.")
        return
    screen.table(
        ("Capital", "Civ", "If it fell now", "Next turn"),
        (
            (each.city.name, civ_text(each.civ.name, each.civ.slot), each.now.verdict, each.outlook)
            for each in capitals
        ),
    )
    for capital in capitals:
        _explain(screen, capital)


def _explain(screen: Screen, capital: Forecast) -> None:
    screen.heading(f"{capital.city} ({capital.civ}): {capital.now.verdict}")
    screen.say_all(map(str, capital.now.conditions), indent=2)
    screen.say_all(capital.details, indent=2)
    screen.say_all((f"Warning: {warning}" for warning in capital.warnings), "yellow", indent=2)
