"""The `diff` command."""

import sys
from itertools import chain
from pathlib import Path
from typing import Any

import click

from civtools.analysis.diff.diff import diff
from civtools.cli.compare_options import state_options
from civtools.cli.options import DIFFERENT, FILE
from civtools.cli.printer import Printer, print_json, reporting
from civtools.common.wording import pluralize
from civtools.output.document import Headline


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
        answer = "are the same." if result.equal else f"differ: {pluralize(result.size, 'change')}"
        printer.print(chain([Headline(f"{a} and {b} {answer}")], result.to_document()))
    if not result.equal:
        sys.exit(DIFFERENT)
