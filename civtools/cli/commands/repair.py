"""The `repair` command."""

import sys
from pathlib import Path

import click

from civtools.cli.options import DIFFERENT, FILE, save_argument
from civtools.cli.printer import Printer, reporting
from civtools.cli.saving import Saved, saving_options, write_save
from civtools.common.errors import CivError
from civtools.editing.repair.repair import Repaired, repair
from civtools.output.document import Document, Notice


@click.command("repair")
@save_argument
@click.option(
    "--from",
    "earlier",
    metavar="EARLIER",
    type=FILE,
    help="Restore lost fields from this backup or earlier save of the game.",
)
@saving_options
@reporting()
def command(
    file: Path,
    earlier: Path | None,
    output: Path | None,
    in_place: bool,
    force: bool,
    printer: Printer,
) -> None:
    """Repair a damaged save.

    Only fields whose correct value is certain are changed. The exit status is 1 if the save is
    still damaged.

    \b
    Example:
      civtools repair DEMO.SVE -o CIVIL1.SVE
    """
    try:
        repaired = repair(file, earlier)
    except CivError as error:
        if not earlier and error.code == "bad-format":
            error.cause += ". If you have an undamaged copy of this save, name it with --from"
        raise
    saved = write_save(repaired.after, output, in_place, force)
    if printer.format == "json":
        printer.show(repaired, saved)
    else:
        printer.print(_report(repaired, saved, has_earlier=earlier is not None))
    if repaired.damaged:
        sys.exit(DIFFERENT)


def _report(repaired: Repaired, saved: Saved, has_earlier: bool) -> Document:
    yield from repaired.to_document()
    if repaired.damaged and not has_earlier:
        yield Notice("A backup or an earlier save may restore more. Name it with --from.", "")
    if saved.written.files or repaired.has_changes:
        yield from saved.to_document()
