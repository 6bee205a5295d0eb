"""The `samples` command: copy the sample files."""

from pathlib import Path

import click

from civtools.cli.options import FILE, force_option
from civtools.cli.printer import Printer, reporting
from civtools.editing.samples import samples
from civtools.output.document import Notice, code


@click.command("samples")
@click.argument("folder", type=FILE, default="civtools-samples")
@force_option
@reporting()
def command(folder: Path, force: bool, printer: Printer) -> None:
    """Copy the sample game and the lockstep demo into a folder.

    The default folder is civtools-samples.

    \b
    Example:
      civtools samples demo
    """
    written = samples(folder, force=force)
    if printer.format == "json":
        printer.show(written)
    else:
        hint = Notice(["Try: ", code(f"civtools replay {written.files[0]} --city Athens")], "")
        printer.print([*written.to_document(), hint])
