"""The `import` command: a save from its export."""

from pathlib import Path

import click

from civtools.cli.options import FILE, force_option, output_option
from civtools.cli.printer import Printer, reporting
from civtools.cli.saving import write_save
from civtools.editing.json_import import import_json
from civtools.output.document import Headline, Paragraph, code


@click.command("import")
@click.argument("file", metavar="X.json", type=FILE)
@output_option("OUT.SVE", "Write the save here, with its MAP, or as a .SAV.")
@force_option
@reporting()
def command(file: Path, output: Path | None, force: bool, printer: Printer) -> None:
    """Convert exported JSON back to a save.

    \b
    Example:
      civtools import demo.json -o CIVIL1.SVE
    """
    saved = write_save(import_json(file), output, in_place=False, force=force)
    if output or printer.format == "json":
        printer.show(saved)
    else:
        hint = Paragraph(f"The save was not written. Add -o {saved.example_name} to keep it.")
        printer.print([Headline([code(file), " is a valid export."]), hint])
