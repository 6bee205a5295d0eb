"""The `get` command: the value at a path."""

from pathlib import Path

import click

from civtools.analysis.get import get, value_document, value_lines
from civtools.cli.options import format_option, save_argument
from civtools.cli.printer import Printer, print_json, reporting
from civtools.common.wording import printable


@click.command("get")
@save_argument
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--raw", is_flag=True, help="Print the stored number instead of its name.")
@format_option
@reporting()
def command(
    file: Path, paths: tuple[str, ...], raw: bool, format: str | None, printer: Printer
) -> None:
    """Print the value at a path in a save or a state file.

    With several paths, each value is labelled with its path.

    \b
    Example:
      civtools get DEMO.SVE civs.Greeks.treasury
    """
    value = get(file, paths if paths[1:] else paths[0], raw=raw, format=format)
    if printer.format == "json":
        print_json(value)
    elif printer.format == "terminal":
        # Scripts read this, so it has no headline or color, and keeps any trailing spaces.
        click.echo("\n".join(map(printable, value_lines(value))))
    else:
        printer.print(value_document(", ".join(paths), value))
