"""Printing or writing a result's rows as CSV, with the columns that `patch` can read back."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from civtools.cli.options import F, force_option, output_option
from civtools.cli.printer import Printer, with_byte_order_mark
from civtools.common.files import require_suffix
from civtools.output.csv import render_csv
from civtools.output.document import Table
from civtools.storage.written import write_file


def csv_file_options(command: F) -> F:
    """Add `-o X.csv` and `--force`."""
    return output_option("X.csv", "Write the table to this CSV file.")(force_option(command))


def show_csv(
    printer: Printer, rows: Sequence[Any], row_type: type[Any], output: Path | None, force: bool
) -> None:
    """Write rows to a CSV file and report that, or print them if there is no file."""
    from civtools.editing.sheets.writer import csv_table

    show_table_as_csv(printer, csv_table(rows, row_type), output, force)


def show_table_as_csv(printer: Printer, table: Table, output: Path | None, force: bool) -> None:
    """Write a table to a CSV file and report that, or print it if there is no file."""
    if output is None:
        printer.print([table])
        return
    data = with_byte_order_mark(render_csv([table])).encode()
    written = write_file(require_suffix(output, ".csv"), data, force=force)
    (Printer() if printer.format == "csv" else printer).show(written)
