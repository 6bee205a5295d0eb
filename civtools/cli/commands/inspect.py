"""The `inspect` command: a save's contents as tables."""

from pathlib import Path

import click

from civtools.analysis.inspect.inspect import inspect
from civtools.analysis.inspect.sections import SECTIONS
from civtools.cli.options import save_argument
from civtools.cli.printer import Printer, reporting
from civtools.cli.sheets import csv_file_options, show_csv
from civtools.output.document import Paragraph
from civtools.storage.discovery import holds_several_saves


def _complete_section(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    return [section for section in SECTIONS if section.startswith(start)]


@click.command("inspect")
@save_argument
@click.argument("section", required=False, shell_complete=_complete_section)
@click.argument("subject", metavar="[CIV|CITY]", required=False)
@click.option("--sort", metavar="COLUMN", help="Sort by a column. -COLUMN is descending.")
@csv_file_options
@reporting(csv=True)
def command(
    file: Path,
    section: str | None,
    subject: str | None,
    sort: str | None,
    output: Path | None,
    force: bool,
    printer: Printer,
) -> None:
    """Show an overview of a game, or one section of it.

    The sections are civs, cities, units, diplomacy, advances, wonders, economy, spaceships, score,
    research, world, sites and unit_types. Add a civ or a city to see only its rows. A civ without
    a section shows everything about that civ. A folder, or a zip of several saves, is shown as by
    `list`.

    \b
    Example:
      civtools inspect DEMO.SVE cities --sort -size
      civtools inspect DEMO.SVE score
      civtools inspect DEMO.SVE units Romans
    """
    if section is None and holds_several_saves(file):
        # `list` imports all the checks, which takes 0.1 s, so load it only when it is needed.
        from civtools.cli.commands.list import show_saves

        show_saves([file], output, force, printer, sort=[sort] if sort else [])
        return
    inspection = inspect(file, section, subject, sort=sort)
    if output or printer.format == "csv":
        show_csv(printer, inspection.rows, inspection.table.row_type, output, force)
    elif section is None and printer.format == "terminal":
        hint = f"For more, add a civ, a city or a section: {', '.join(SECTIONS)}."
        printer.print([*inspection.to_document(), Paragraph(hint, "muted")])
    else:
        printer.show(inspection)
