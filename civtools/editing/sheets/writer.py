"""Rows as CSV."""

from collections.abc import Sequence
from typing import Any

from civtools.analysis.inspect.columns import plain_cell
from civtools.common.errors import CivError
from civtools.output.csv import render_csv
from civtools.output.document import Table

# This column would contradict an edited `owner`.
_OMITTED = ("owner_slot",)


def to_csv(rows: Sequence[Any], kind: type[Any] | None = None) -> str:
    """Return named tuples as CSV. If there are no rows, their type `kind` provides the header."""
    kind = kind or (type(rows[0]) if rows else None)
    if kind is None or not hasattr(kind, "_fields") or any(type(row) is not kind for row in rows):
        raise CivError("to_csv takes the rows of one table, or their type too", "bad-argument")
    return render_csv([csv_table(rows, kind)])


def csv_table(rows: Sequence[Any], row_type: type[Any]) -> Table:
    """Return named tuples as a table with the columns of their CSV file."""
    keys = csv_columns(row_type)
    return Table(keys, [[plain_cell(_value(row, key)) for key in keys] for row in rows])


def csv_columns(row_type: type[Any]) -> list[str]:
    """Return the CSV columns for a type of row.

    A position becomes `x` and `y`, because a spreadsheet would read `18,20` as the number 18.2.
    """
    columns = []
    for name in row_type._fields:
        if name == "position":
            columns += ["x", "y"]
        elif name not in _OMITTED:
            columns.append(name)
    return columns


def _value(row: Any, key: str) -> Any:
    return getattr(row if key in row._fields else row.position, key)
