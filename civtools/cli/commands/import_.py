"""The `import` command: a save from its export."""

from pathlib import Path

import click

from civtools.cli.options import FILE, force_option, json_option, keep, output_option
from civtools.cli.views.edit import show_written
from civtools.cli.views.plain import print_results
from civtools.cli.views.screen import Screen
from civtools.editing.json_import import import_json


@click.command("import")
@click.argument("file", metavar="X.json", type=FILE)
@output_option("OUT.SVE", "Write the save here, with its MAP.")
@force_option
@json_option
def command(file: Path, output: Path | None, force: bool, as_json: bool) -> None:
    """Turn exported JSON, edited or not, back into a save.

    \b
    Example:
      civtools import demo.json -o CIVIL1.SVE
    """
    written = keep(import_json(file), output, in_place=False, force=force)
    if as_json:
        print_results(written)
    elif output:
        show_written(Screen(), written)
    else:
        Screen().say(f"{file} is sound. Add -o CIVIL1.SVE to write it.")
