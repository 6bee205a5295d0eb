"""`civtools get`: the value at a path."""

from pathlib import Path

import click

from civtools.analysis.get import get
from civtools.cli.options import format_option, json_option, save_argument
from civtools.cli.views.get import show_value
from civtools.cli.views.plain import print_json


@click.command("get")
@save_argument
@click.argument("path")
@click.option("--raw", is_flag=True, help="Give the stored number, not its name.")
@format_option
@json_option
def command(file: Path, path: str, raw: bool, format: str | None, as_json: bool) -> None:
    """Print the value at a path, of a save or of another state.

    \b
    Example:
      civtools get DEMO.SVE civs.Greeks.treasury
    """
    value = get(file, path, raw=raw, format=format)
    if as_json:
        print_json(value)
    else:
        show_value(value)
