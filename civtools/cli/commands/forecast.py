"""The command `civtools forecast`."""

from pathlib import Path

import click

from civtools.analysis.forecast.forecast import forecast
from civtools.cli.options import json_option, save_argument
from civtools.cli.views.forecast import show_forecasts
from civtools.cli.views.plain import print_results
from civtools.cli.views.screen import Screen


@click.command("forecast")
@save_argument
@click.argument("subject", metavar="[CIV|CITY]", required=False)
@json_option
def command(file: Path, subject: str | None, as_json: bool) -> None:
    """Tell which capitals would split their civs, and why.

    \b
    Example:
      civtools forecast DEMO.SVE
    """
    capitals = forecast(file, subject)
    if as_json:
        print_results(capitals)
    else:
        show_forecasts(Screen(), file, capitals)
