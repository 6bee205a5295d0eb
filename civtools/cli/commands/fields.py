"""The `fields` command: a reference of the file format."""

import click

from civtools.analysis.reference.fields import fields
from civtools.cli.options import edition_option
from civtools.cli.printer import Printer, reporting


@click.command("fields")
@click.argument("words", metavar="[WORD|PATH|OFFSET]", nargs=-1)
@edition_option
@reporting(csv=True)
def command(words: tuple[str, ...], edition: str | None, printer: Printer) -> None:
    """Look up a field's offset, type, range and meaning.

    A WORD is found in the fields' names and meanings. Without one, the whole SVE is listed.

    \b
    Example:
      civtools fields treasury
      civtools fields cities.3.size
    """
    found = fields(" ".join(words) or None, edition=edition or "english")
    if printer.format == "csv":
        printer.print([found.to_table()])
    else:
        printer.show(found)
