"""The `schema` command: the format in the languages of other tools."""

from pathlib import Path

import click

from civtools.analysis.reference.schema import SUFFIXES, schema
from civtools.cli.options import edition_option, force_option, output_option
from civtools.cli.printer import Printer, print_utf8
from civtools.common.files import require_suffix
from civtools.storage.written import write_file


@click.command("schema")
@click.argument("language", type=click.Choice(list(SUFFIXES), case_sensitive=False))
@edition_option
@output_option("FILE", "Write to this .ksy, .h or .json file instead of standard output.")
@force_option
def command(language: str, edition: str | None, output: Path | None, force: bool) -> None:
    """Print the format as Kaitai Struct, a C header or JSON Schema.

    The first two describe the save's binary layout. The JSON Schema describes what `export` writes.

    \b
    Example:
      civtools schema c -o civ1_save.h
    """
    text = schema(language, edition=edition)
    if output:
        target = require_suffix(output, SUFFIXES[language])
        Printer().show(write_file(target, text.encode(), force=force))
    else:
        print_utf8(text)
