"""The `next` command: what ending the turn will bring."""

from pathlib import Path

import click

from civtools.analysis.turn.next_turn import next_turn
from civtools.cli.options import json_option, save_argument
from civtools.cli.views.next import show_next_turn
from civtools.cli.views.plain import print_results
from civtools.cli.views.screen import Screen


@click.command("next")
@save_argument
@json_option
def command(file: Path, as_json: bool) -> None:
    """Tell what ending the turn will bring, the worst first.

    \b
    Example:
      civtools next DEMO.SVE
    """
    result = next_turn(file)
    if as_json:
        print_results(result)
    else:
        show_next_turn(Screen(), result)
