"""The `import` command: a save from its export."""

from pathlib import Path

import click

from civtools.analysis.check.view import finding_blocks
from civtools.cli.options import FILE, force_option, output_option
from civtools.cli.printer import Printer, reporting
from civtools.cli.saving import write_save
from civtools.common.wording import pluralize
from civtools.editing.json_import import import_json
from civtools.output.document import Document, Headline, Notice, Paragraph, code
from civtools.save import Save
from civtools.validation.verify import find_faults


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
    save = import_json(file)
    saved = write_save(save, output, in_place=False, force=force)
    if printer.format == "json":
        printer.show(saved)
    elif output:
        printer.print([*_damage_in(save), *saved.to_document()])
    else:
        hint = Paragraph(f"The save was not written. Add -o {saved.example_name} to keep it.")
        printer.print([Headline([code(file), " is a valid export."]), *_damage_in(save), hint])


def _damage_in(save: Save) -> Document:
    """Yield a save's errors. They cannot be refused, because a damaged save can be exported too."""
    if errors := [finding for finding in find_faults(save) if finding.severity == "error"]:
        yield Notice(f"The imported save is damaged ({pluralize(len(errors), 'error')}).", "error")
        yield from finding_blocks(errors)
