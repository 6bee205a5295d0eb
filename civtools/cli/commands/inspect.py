from pathlib import Path

import click

from civtools.analysis.inspect.rows import ROW_TYPES, SECTIONS
from civtools.cli.options import save_argument
from civtools.cli.sheets import SheetOptions, csv_options
from civtools.cli.views.inspect import show_inspection
from civtools.cli.views.plain import print_results
from civtools.cli.views.screen import Screen
from civtools.jobs.inspect import inspect
from civtools.storage.finding import find_saves, holds_saves


@click.command("inspect")
@save_argument
@click.argument(
    "section",
    required=False,
    shell_complete=lambda _, __, start: [each for each in SECTIONS if each.startswith(start)],
)
@click.argument("subject", metavar="[CIV|CITY]", required=False)
@csv_options
def command(
    file: Path, section: str | None, subject: str | None, sheet: SheetOptions, as_json: bool
) -> None:
    """Show a game on one screen, or one section of it.

    The sections are civs, cities, units, diplomacy, advances, wonders, economy and spaceships. A
    civ or a city narrows them. For a folder, or a zip of several saves, this does as `list`.

    \b
    Example:
      civtools inspect DEMO.SVE cities
      civtools inspect DEMO.SVE units Romans
    """
    if section is None and holds_saves(file) and (file.is_dir() or [*find_saves(file)][1:]):
        from civtools.cli.commands.list import list_places

        list_places([file], sheet, as_json)
        return
    inspection = inspect(file, section, subject)
    if sheet.wanted:
        sheet.deliver(inspection.rows, ROW_TYPES[inspection.section or "civs"], as_json)
    elif as_json:
        print_results(inspection)
    else:
        show_inspection(Screen(), inspection)
