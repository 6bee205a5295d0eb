"""The `diff` command."""

import sys
from pathlib import Path
from typing import Any

import click

from civtools.analysis.diff.diff import diff
from civtools.changes.view import comparison_blocks
from civtools.cli.compare_options import state_options
from civtools.cli.options import DIFFERENT, FILE
from civtools.cli.printer import Printer, print_json, reporting


@click.command("diff")
@click.argument("a", type=FILE)
@click.argument("b", type=FILE)
@state_options
@reporting()
def command(a: Path, b: Path, keywords: dict[str, Any], printer: Printer) -> None:
    """Show what differs between two saves or other states.

    \b
    Example:
      civtools diff DEMO.SVE CIVIL2.SVE
    """
    result = diff(a, b, **keywords)
    if printer.format == "json":
        print_json(result.to_json(printer.show_all))
    else:
        printer.print(comparison_blocks(a, b, result))
    if not result.equal:
        sys.exit(DIFFERENT)
