from pathlib import Path

import click

from civtools.cli.options import (
    FILE,
    announce,
    force_option,
    json_option,
    keep,
    output_option,
    print_json,
    save_argument,
)
from civtools.cli.views.screen import Screen
from civtools.common import limits
from civtools.common.errors import concerning
from civtools.common.files import read_file, require_suffix, write_file
from civtools.jobs.export.export import export_json
from civtools.jobs.import_ import import_json
from civtools.jobs.textconv import list_file
from civtools.model.loading import load


@click.command("export")
@save_argument
@output_option("X.json", "Write here, not to standard output.")
@force_option
@json_option
def export_command(file: Path, output: Path | None, force: bool, as_json: bool) -> None:
    """Write a whole pair as readable JSON. `import` gives back the same bytes.

    \b
    Example:
      civtools export DEMO.SVE -o demo.json
    """
    text = export_json(load(file))
    if output is None:
        click.echo(text, nl=False)
        return
    write_file(require_suffix(output, ".json"), text.encode(), force=force)
    announce(output, as_json)


@click.command("import")
@click.argument("file", metavar="X.json", type=FILE)
@output_option("OUT.SVE", "Write the save here, with its MAP.")
@force_option
@json_option
def import_command(file: Path, output: Path | None, force: bool, as_json: bool) -> None:
    """Turn exported JSON, edited or not, back into a save.

    \b
    Example:
      civtools import demo.json -o BACK.SVE
    """
    with concerning(file):
        save = import_json(read_file(file, limits.EXPORT_BYTES))
    outcome = keep(save, output, in_place=False, force=force)
    if as_json:
        print_json(outcome._asdict())
    else:
        Screen().say_all(
            outcome.lines if output else [f"{file} is sound. Add -o OUT.SVE to write it."]
        )


@click.command("textconv")
@click.argument("file", type=FILE)
def textconv_command(file: Path) -> None:
    """List one SVE or MAP as lines of text, for `git diff`.

    \b
    Example:
      civtools textconv DEMO.SVE
    """
    click.echo("\n".join(list_file(file)))
