"""The `history` command: the event log in words."""

from pathlib import Path

import click

from civtools.analysis.history.history import history
from civtools.cli.options import json_option, save_argument
from civtools.cli.views.history import show_history
from civtools.cli.views.plain import print_results
from civtools.cli.views.screen import Screen


@click.command("history")
@save_argument
@click.option("--since", metavar="YEAR", help="Start at a year, such as 1000BC, or at turn200.")
@json_option
def command(file: Path, since: str | None, as_json: bool) -> None:
    """Tell the game's event log in words.

    \b
    Example:
      civtools history DEMO.SVE
    """
    events = history(file, since)
    if as_json:
        print_results(events)
    else:
        show_history(Screen(), events)
