"""A table as CSV."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

from civtools.common.results import cell_text
from civtools.common.wording import printable
from civtools.model.geometry import Position

# A spreadsheet would run a cell that starts so. It takes a leading apostrophe to mean "text".
FORMULA_STARTS = ("=", "+", "-", "@", "'")
# A new `owner` would contradict this column.
_LEFT_OUT = ("owner_slot",)


def cells_of(record: Any) -> dict[str, Any]:
    """A position gets two columns, as a spreadsheet would take `18,20` for the number 18.2."""
    cells: dict[str, Any] = {}
    for name, value in record._asdict().items():
        cells |= value._asdict() if name == "position" else {name: value}
    return {name: value for name, value in cells.items() if name not in _LEFT_OUT}


def _guarded(value: object) -> str:
    text = printable(cell_text(value))
    return f"'{text}" if not isinstance(value, int) and text.startswith(FORMULA_STARTS) else text


def to_csv(rows: Sequence[Any], kind: type[Any] | None = None) -> str:
    """Write named tuples as CSV. Without rows, `kind` gives the header."""
    header = columns_of(kind or type(rows[0]))
    return lines_to_csv([header, *(cells_of(row).values() for row in rows)])


def lines_to_csv(lines: Iterable[Iterable[object]]) -> str:
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(map(_guarded, line) for line in lines)
    return file.getvalue()


def columns_of(kind: type[Any]) -> list[str]:
    return list(cells_of(kind(*(Position(0, 0) for _ in kind._fields))))
