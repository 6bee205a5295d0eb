"""The `forecast` command."""

from pathlib import Path

import click

from civtools.analysis.forecast.forecast import Forecasts, forecast
from civtools.analysis.forecast.view import capitals_table, forecasts_document, targets_table
from civtools.cli.options import save_argument
from civtools.cli.printer import Printer, reporting
from civtools.common.shells import command_line
from civtools.output.document import Document, Notice, Table, code


@click.command("forecast")
@save_argument
@click.argument("subject", metavar="[CIV|CITY]", required=False)
@reporting(csv=True)
def command(file: Path, subject: str | None, printer: Printer) -> None:
    """List the capitals: whether each would split, and what takes it.

    Name a capital or its civ to see why, and what would change the answer.

    \b
    Example:
      civtools forecast DEMO.SVE
      civtools forecast DEMO.SVE Athens
    """
    forecasts = forecast(file, subject)
    if printer.format == "json":
        printer.show(forecasts)
    elif printer.format == "csv":
        results, targets = capitals_table(forecasts), targets_table(forecasts)
        rows = [[*left, *right[1:]] for left, right in zip(results.rows, targets.rows, strict=True)]
        printer.print([Table([*results.columns, *targets.columns[1:]], rows)])
    else:
        printer.print(_with_commands(forecasts, file, printer))


def _with_commands(forecasts: Forecasts, file: Path, printer: Printer) -> Document:
    """Yield the forecast, with the commands that force a split and that show the reasons."""
    yield from forecasts_document(
        forecasts, lambda edits: command_line("civtools", "patch", file, *edits, "--in-place")
    )
    hides_reasons = printer.format == "terminal" and not printer.show_all
    if forecasts and forecasts.subject is None and hides_reasons:
        example = max(forecasts, key=lambda each: each.now.splits).city
        line = command_line("civtools", "forecast", file, example)
        yield Notice(["To see why, name a capital: ", code(line)], "muted")
