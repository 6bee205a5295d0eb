"""Forecasts on the screen."""

from civtools.cli.views.screen import Screen, civ_text
from civtools.jobs.forecast.forecast import Forecast, Forecasts


def show_forecasts(screen: Screen, capitals: Forecasts) -> None:
    if not capitals:
        screen.say(str(capitals))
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
    screen.heading(capital.headline)
    screen.say_all(map(str, capital.now.conditions), indent=2)
    screen.say_all(capital.details, indent=2)
    screen.say_all((f"Warning: {warning}" for warning in capital.warnings), "yellow", indent=2)
