"""The `inspect` command: a save's contents as tables."""

from pathlib import Path

import click

from civtools.analysis.inspect.inspect import inspect
from civtools.analysis.inspect.names import SECTIONS
from civtools.analysis.inspect.rows import ROW_TYPES
from civtools.cli.options import save_argument
from civtools.cli.sheets import SheetOptions, csv_options
from civtools.cli.views.inspect import show_inspection
from civtools.cli.views.plain import print_results
from civtools.cli.views.screen import Screen
from civtools.storage.discovery import holds_several_saves


def _complete_section(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    return [section for section in SECTIONS if section.startswith(start)]


@click.command("inspect")
@save_argument
@click.argument("section", required=False, shell_complete=_complete_section)
@click.argument("subject", metavar="[CIV|CITY]", required=False)
@click.option("--sort", metavar="COLUMN", help="Order the table by it; -COLUMN is falling.")
@csv_options
def command(
    file: Path,
    section: str | None,
    subject: str | None,
    sort: str | None,
    sheet: SheetOptions,
    as_json: bool,
) -> None:
    """Show a game on one screen, or one section of it.

    The sections are civs, cities, units, diplomacy, advances, wonders, economy, spaceships, score,
    research, world and sites. A civ or a city narrows them, and a civ alone is shown whole. For a
    folder, or a zip of several saves, this does as `list`.

    \b
    Example:
      civtools inspect DEMO.SVE cities --sort -size
      civtools inspect DEMO.SVE score
      civtools inspect DEMO.SVE units Romans
    """
    if section is None and holds_several_saves(file):
        if sort:
            raise click.UsageError("--sort is for the tables of one save.")
        _run_list(file, sheet, as_json)
        return
    inspection = inspect(file, section, subject, sort=sort)
    if sheet.wanted:
        sheet.deliver(inspection.rows, ROW_TYPES[inspection.section or "civs"], as_json)
    elif as_json:
        print_results(inspection)
    else:
        show_inspection(Screen(), inspection)


def _run_list(place: Path, sheet: SheetOptions, as_json: bool) -> None:
    """Hand over to `list`, which is loaded only now: with all the checks, that takes 0.1 s."""
    from civtools.cli.commands.list import list_places

    list_places([place], sheet, as_json)
