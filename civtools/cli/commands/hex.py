"""The `hex` command: bytes with their fields."""

from pathlib import Path

import click

from civtools.analysis.hex import hex
from civtools.cli.options import json_option, save_argument
from civtools.cli.views.plain import show


@click.command("hex")
@save_argument
@click.argument("place", metavar="[PATH|OFFSET]", required=False)
@json_option
def command(file: Path, place: str | None, as_json: bool) -> None:
    """Show bytes with their fields. An offset is decimal, or hex after 0x.

    \b
    Example:
      civtools hex DEMO.SVE 0x0144
    """
    show(hex(file, place), as_json)
