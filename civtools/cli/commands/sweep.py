"""The `sweep` command."""

from pathlib import Path

import click

from civtools.cli.options import save_argument
from civtools.cli.printer import Printer, reporting
from civtools.cli.progress import long_work
from civtools.cli.reporting import rules_option
from civtools.editing.sweep.sweep import sweep
from civtools.editing.sweep.view import chances_table
from civtools.rules.simulation import Ruleset


@click.command("sweep")
@save_argument
@click.argument("city", metavar="CITY|CIV")
@click.option(
    "--vary",
    metavar="PATH=VALUES",
    multiple=True,
    required=True,
    help="A field, and its values as 1..12 or a,b,c. Repeat it for a grid.",
)
@click.option(
    "--by", metavar="CIV", default="human", help="The attacking civ. Default: the player."
)
@click.option("--raw", is_flag=True, help="Accept any value that fits, and change no other field.")
@rules_option
@reporting(csv=True)
def command(
    file: Path,
    city: str,
    vary: tuple[str, ...],
    by: str,
    raw: bool,
    rules: Ruleset,
    printer: Printer,
) -> None:
    """Vary some fields, and show how a capture's result changes.

    \b
    Example:
      civtools sweep DEMO.SVE Athens --vary Sparta.size=1..12
    """
    result = sweep(file, city, vary, by, raw=raw, rules=rules, **long_work("Sweeping"))
    if printer.format == "csv":
        printer.print([chances_table(result)])
    else:
        printer.show(result)
