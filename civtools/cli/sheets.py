"""Printing or writing a result's rows as CSV, with the columns that `patch` can read back."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

from civtools.cli.options import F, force_option, output_option
from civtools.cli.printer import Printer, print_utf8
from civtools.common.files import require_suffix
from civtools.storage.written import Written, write_file


def csv_file_options(command: F) -> F:
    """Add `-o X.csv` and `--force`."""
    return output_option("X.csv", "Write the table to this CSV file.")(force_option(command))


def show_csv(
    printer: Printer, rows: Sequence[Any], row_type: type[Any], output: Path | None, force: bool
) -> None:
    """Write rows to a CSV file and report that, or print them if there is no file."""
    from civtools.editing.sheets.writer import csv_table, to_csv

    if output is None:
        printer.print([csv_table(rows, row_type)])
        return
    written = write_csv(to_csv(rows, row_type), output, force)
    (Printer() if printer.format == "csv" else printer).show(written)


def write_csv(text: str, output: Path, force: bool) -> Written:
    """Write a CSV file."""
    return write_file(require_suffix(output, ".csv"), _with_mark(text).encode(), force=force)


def _with_mark(text: str) -> str:
    # Without a byte-order mark, Excel reads anything but ASCII in the system's code page.
    return text if text.isascii() else f"\ufeff{text}"


class SheetOptions(NamedTuple):
    """Whether a table is `wanted` as CSV, and the file to write it to, if any."""

    wanted: bool
    output: Path | None
    force: bool

    def deliver_text(self, text: str, as_json: bool) -> None:
        """Print or write CSV text."""
        if self.output:
            written = write_csv(text, self.output, self.force)
            Printer("json" if as_json else "terminal").show(written)
        elif as_json:
            raise click.UsageError("Give --csv or --json, not both.")
        else:
            print_utf8(_with_mark(text))
