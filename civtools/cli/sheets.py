"""The options that turn a table into CSV."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import click

from civtools.cli.options import force_option, json_option, output_option
from civtools.cli.views.plain import print_utf8, show
from civtools.common.files import require_suffix
from civtools.storage.written import write_file

_BYTE_ORDER_MARK = "\ufeff"


class SheetOptions(NamedTuple):
    """Whether a table is `wanted` as CSV, and the file to write it to, if any."""

    wanted: bool
    output: Path | None
    force: bool

    def deliver(self, rows: Sequence[Any], kind: type[Any], as_json: bool) -> None:
        """Print or write rows of the type `kind` as CSV."""
        from civtools.editing.sheets.writing import to_csv

        self.deliver_text(to_csv(rows, kind), as_json)

    def deliver_text(self, text: str, as_json: bool) -> None:
        """Print or write a text that is CSV already."""
        # Without the mark, Excel takes anything but ASCII for the system's own code page.
        if not text.isascii():
            text = _BYTE_ORDER_MARK + text
        if self.output:
            require_suffix(self.output, ".csv")
            show(write_file(self.output, text.encode(), force=self.force), as_json)
        elif as_json:
            raise click.UsageError("Give --csv or --json, not both.")
        else:
            print_utf8(text)


def csv_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add `--csv`, `-o`, `--force` and `--json`. The command gets the first three as `sheet`."""

    @click.option("--csv", "as_csv", is_flag=True, help="Print the table for a spreadsheet.")
    @output_option("X.csv", "Write the table to this file, for a spreadsheet.")
    @force_option
    @json_option
    @wraps(command)
    def with_sheet(as_csv: bool, output: Path | None, force: bool, **parameters: Any) -> None:
        command(sheet=SheetOptions(as_csv or bool(output), output, force), **parameters)

    return with_sheet
