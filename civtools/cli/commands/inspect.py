from pathlib import Path

import click

from civtools.cli.options import json_option, save_argument
from civtools.cli.views.inspect import show_inspection
from civtools.cli.views.plain import print_results
from civtools.cli.views.screen import Screen
from civtools.jobs.inspect import SECTIONS, Section, inspect


@click.command("inspect")
@save_argument
@click.argument("section", type=click.Choice(SECTIONS, case_sensitive=False), required=False)
@json_option
def command(file: Path, section: Section | None, as_json: bool) -> None:
    """Show a game on one screen, or one section of it.

    \b
    Example:
      civtools inspect DEMO.SVE cities
    """
    inspection = inspect(file, section)
    if as_json:
        print_results(inspection)
    else:
        show_inspection(Screen(), inspection)
