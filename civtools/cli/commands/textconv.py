from pathlib import Path

import click

from civtools.analysis.textconv import textconv
from civtools.cli.options import FILE
from civtools.cli.views.plain import print_utf8


@click.command("textconv")
@click.argument("file", type=FILE)
def command(file: Path) -> None:
    """List one SVE or MAP as lines of text, for `git diff`.

    \b
    Example:
      civtools textconv DEMO.SVE
    """
    print_utf8(textconv(file))
