"""The `convert` command."""

from pathlib import Path

import click

from civtools.cli.options import FILE, force_option, output_option
from civtools.cli.printer import Printer, reporting
from civtools.cli.saving import platform_named_by, write_save
from civtools.common.errors import CivError
from civtools.editing.convert import convert


@click.command("convert")
@click.argument("file", metavar="SAVE", type=FILE)
@output_option("OUT", "Write the result here: a .SAV for Windows, or an .SVE for DOS.", True)
@force_option
@reporting()
def command(file: Path, output: Path, force: bool, printer: Printer) -> None:
    """Convert a save between the DOS and Windows games.

    A French save that is written as an .SVE gets the English layout.

    \b
    Example:
      civtools convert DEMO.SVE -o ROME.SAV
    """
    platform = platform_named_by(output)
    if platform is None:
        cause = "the output's name must end in .SAV for Windows, or in .SVE for DOS"
        raise CivError(cause, "bad-name", file=output)
    converted = convert(file, platform)
    printer.show(converted, write_save(converted.after, output, in_place=False, force=force))
