from pathlib import Path

import click

from civtools.cli.options import FILE, force_option, json_option
from civtools.cli.views.plain import show
from civtools.common.wording import printable
from civtools.editing.samples import samples


@click.command("samples")
@click.argument("folder", type=FILE, default="civtools-samples")
@force_option
@json_option
def command(folder: Path, force: bool, as_json: bool) -> None:
    """Copy the sample game and the lockstep demo into a folder.

    \b
    Example:
      civtools samples demo
    """
    written = samples(folder, force=force)
    show(written, as_json)
    if not as_json:
        click.echo(printable(f"Try: civtools replay {written.files[0]} --city Athens"))
