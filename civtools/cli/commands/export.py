"""The `export` command: a save as readable JSON."""

from pathlib import Path

import click

from civtools.analysis.export.export import export_json
from civtools.cli.options import force_option, output_option, save_argument
from civtools.cli.printer import Printer
from civtools.common.files import require_suffix
from civtools.storage.written import write_file


@click.command("export")
@save_argument
@output_option("X.json", "Write to this file instead of standard output.")
@force_option
@click.option("--json", "as_json", is_flag=True, help="With -o, report the written file as JSON.")
def command(file: Path, output: Path | None, force: bool, as_json: bool) -> None:
    """Convert a save to readable JSON.

    The JSON holds both the SVE and the MAP, and `import` restores them byte for byte.

    \b
    Example:
      civtools export DEMO.SVE -o demo.json
    """
    text = export_json(file)
    if output:
        written = write_file(require_suffix(output, ".json"), text.encode(), force=force)
        Printer("json" if as_json else "terminal").show(written)
    else:
        click.echo(text, nl=False)
