"""The `textconv` command: a save file as text for `git diff`."""

from pathlib import Path

import click

from civtools.analysis.textconv import textconv
from civtools.cli.options import FILE
from civtools.cli.printer import print_utf8


@click.command("textconv")
@click.argument("file", type=FILE)
def command(file: Path) -> None:
    """Print an SVE or a MAP as text, for `git diff`.

    \b
    Example:
      civtools textconv DEMO.SVE
    """
    print_utf8(textconv(file))
