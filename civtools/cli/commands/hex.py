"""The `hex` command: bytes with their fields."""

from pathlib import Path

import click

from civtools.analysis.hex import hex
from civtools.cli.options import save_argument
from civtools.cli.printer import Printer, reporting


@click.command("hex")
@save_argument
@click.argument("place", metavar="[PATH|OFFSET|FROM-TO]", required=False)
@reporting()
def command(file: Path, place: str | None, printer: Printer) -> None:
    """Show a hex dump, labelled with fields, types and values.

    Give a PATH, an OFFSET in decimal or as 0x144, or a range that includes both of its ends.
    Without any, the whole SVE is shown. The file may have the wrong length.

    \b
    Example:
      civtools hex DEMO.SVE 0x0144
      civtools hex DEMO.SVE 0x1508-0x1523
    """
    dump = hex(file, place)
    if printer.format == "terminal":
        # A dump has no colors, and styling its thousands of lines one by one would take seconds.
        click.echo(str(dump))
    else:
        printer.show(dump)
