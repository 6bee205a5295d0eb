"""The `export` command: a pair as readable JSON."""

from pathlib import Path

import click

from civtools.analysis.export.export import export_json
from civtools.cli.options import force_option, json_option, output_option, save_argument
from civtools.cli.views.plain import show
from civtools.common.files import require_suffix
from civtools.storage.written import write_file


@click.command("export")
@save_argument
@output_option("X.json", "Write here, not to standard output.")
@force_option
@json_option
def command(file: Path, output: Path | None, force: bool, as_json: bool) -> None:
    """Write a whole pair as readable JSON. `import` gives back the same bytes.

    \b
    Example:
      civtools export DEMO.SVE -o demo.json
    """
    text = export_json(file)
    if output:
        show(write_file(require_suffix(output, ".json"), text.encode(), force=force), as_json)
    else:
        click.echo(text, nl=False)
