"""Forecasts on the screen."""

from collections.abc import Sequence
from pathlib import Path

from civtools.analysis.forecast.forecast import Forecast, Forecasts
from civtools.analysis.forecast.standings import RANK_HEADINGS, Standing, rank_rows
from civtools.cli.views.screen import Screen, civ_text, styled
from civtools.common.shells import command_line


def show_forecasts(screen: Screen, file: Path, capitals: Forecasts) -> None:
    """Print a table of the capitals, the reasons for each, and the ranks."""
    if not capitals:
        screen.say(str(capitals))
        return
    rows = [
        (each.city.name, civ_text(each.civ.name, each.civ.slot), each.now.verdict, each.outlook)
        for each in capitals
    ]
    screen.table(("Capital", "Civ", "If it fell now", "Next turn"), rows)
    for capital in capitals:
        _explain(screen, file, capital)
    _show_standings(screen, capitals.standings)


def _show_standings(screen: Screen, standings: Sequence[Standing]) -> None:
    screen.heading("Rank scores, by a fresh count")
    screen.table(
        RANK_HEADINGS,
        [(civ_text(row.name, row.slot), *row.figures) for row in rank_rows(standings)],
    )
    screen.heading("Each slot, once its civ is destroyed")
    screen.say_all((f"Slot {each.slot} ({each.name}) {each.fate}." for each in standings), indent=2)


def _explain(screen: Screen, file: Path, capital: Forecast) -> None:
    screen.heading(capital.headline)
    screen.say(capital.story, indent=2)
    screen.say()
    screen.say_all(capital.details, indent=2)
    if capital.edits:
        screen.say(f"{capital.cost_of_edits} This does it:", indent=2)
        command = command_line("civtools", "patch", file, *capital.edits, "--in-place")
        screen.console.print(styled(f"    {command}"), soft_wrap=True)
    screen.say_all((f"Warning: {warning}" for warning in capital.warnings), "yellow", indent=2)
