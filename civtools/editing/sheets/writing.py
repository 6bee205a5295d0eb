"""A table as CSV."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

from civtools.common.results import cell_text
from civtools.common.wording import printable

# A spreadsheet would run a cell that starts so. It takes a leading apostrophe to mean "text".
FORMULA_STARTS = ("=", "+", "-", "@", "'")
# A new `owner` would contradict this column.
_LEFT_OUT = ("owner_slot",)


def to_csv(rows: Sequence[Any], kind: type[Any] | None = None) -> str:
    """Write named tuples as CSV. Without rows, `kind` gives the header."""
    header = columns_of(kind or type(rows[0]))
    lines = [cells_of(row).values() for row in rows]
    return lines_to_csv([header, *lines])


def lines_to_csv(lines: Iterable[Iterable[object]]) -> str:
    """Write lines of cells as CSV that is safe to open in a spreadsheet."""
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    for line in lines:
        writer.writerow(_escaped(value) for value in line)
    return file.getvalue()


def columns_of(kind: type[Any]) -> list[str]:
    """Name the columns for a type of row.

    A position gets two, as a spreadsheet would take `18,20` for the number 18.2.
    """
    columns = []
    for name in kind._fields:
        if name == "position":
            columns += ["x", "y"]
        elif name not in _LEFT_OUT:
            columns.append(name)
    return columns


def cells_of(row: Any) -> dict[str, Any]:
    """Give a row's value for each of its columns."""
    values = row._asdict()
    if "position" in values:
        values["x"] = row.position.x
        values["y"] = row.position.y
    return {column: values[column] for column in columns_of(type(row))}


def _escaped(value: object) -> str:
    """Write a cell so that a spreadsheet does not take it for a formula."""
    text = printable(cell_text(value))
    if not isinstance(value, int) and text.startswith(FORMULA_STARTS):
        return f"'{text}"
    return text
