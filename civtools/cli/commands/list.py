"""The `list` command: which save is which."""

from collections.abc import Sequence
from pathlib import Path

import click

from civtools.analysis.listing import SaveRow, list_saves
from civtools.cli.options import FILE, expand_wildcards
from civtools.cli.sheets import SheetOptions, csv_options
from civtools.cli.views.list import show_listing
from civtools.cli.views.plain import print_results
from civtools.cli.views.screen import Screen


@click.command("list")
@click.argument("places", metavar="[PLACE]...", type=FILE, nargs=-1, callback=expand_wildcards)
@csv_options
def command(places: Sequence[Path], sheet: SheetOptions, as_json: bool) -> None:
    """Tell which save is which, in folders and zips.

    \b
    Example:
      civtools list .
    """
    list_places(places, sheet, as_json)


def list_places(places: Sequence[Path], sheet: SheetOptions, as_json: bool) -> None:
    """Print the saves of some places as a table, as CSV or as JSON."""
    saves = list_saves(*places)
    if sheet.wanted:
        sheet.deliver(saves, SaveRow, as_json)
    elif as_json:
        print_results(saves)
    else:
        show_listing(Screen(), saves)
