"""The command `civtools city`."""

from pathlib import Path

import click

from civtools.analysis.city.city import city
from civtools.cli.options import json_option, save_argument
from civtools.cli.views.city import show_city
from civtools.cli.views.plain import print_results
from civtools.cli.views.screen import Screen


@click.command("city")
@save_argument
@click.argument("name", metavar="CITY")
@json_option
def command(file: Path, name: str, as_json: bool) -> None:
    """Show a city's tiles, food, shields, trade and mood.

    \b
    Example:
      civtools city DEMO.SVE Rome
    """
    result = city(file, name)
    if as_json:
        print_results(result)
    else:
        show_city(Screen(), result)
