"""Finding the table in a CSV file, and telling which section of `inspect` it is."""

import csv
import io
from typing import NamedTuple

from civtools.analysis.inspect.rows import ROW_TYPES
from civtools.common.errors import CivError
from civtools.common.naming import is_misspelling, normalize_name, unknown_name
from civtools.common.wording import join_and
from civtools.editing.sheets.editable import EDITABLE_TABLES, EditableTable
from civtools.editing.sheets.writing import columns_of


class SheetLine(NamedTuple):
    """A line of a CSV file, with its number for messages."""

    number: int
    cells: list[str]


class ParsedTable(NamedTuple):
    """A table as a file has it. A column that has no name there is "" in `columns`.

    `ignored` has the names of the user's own columns, such as notes, by their position.
    """

    kind: EditableTable
    columns: list[str]
    lines: list[SheetLine]
    ignored: dict[int, str]


def parse_table(text: str) -> ParsedTable:
    """Read a table that may have any separator, a title, and empty rows or columns."""
    header, *lines = _lines_from_header(text)
    names = [normalize_name(cell) for cell in header.cells]
    kind = _kind_of_table([name for name in names if name])
    known = _columns_by_folded_name(kind)
    ignored = {
        index: header.cells[index].strip()
        for index, name in enumerate(names)
        if name and name not in known
    }
    return ParsedTable(kind, [known.get(name, "") for name in names], lines, ignored)


def _columns_by_folded_name(table: EditableTable) -> dict[str, str]:
    return {normalize_name(name): name for name in columns_of(ROW_TYPES[table.section])}


def _lines_from_header(text: str) -> list[SheetLine]:
    """Skip to the header: the first line with two known names, under any separator."""
    known: set[str] = set()
    for table in EDITABLE_TABLES:
        known.update(_columns_by_folded_name(table))
    for separator in ",;\t":
        lines = _filled_lines(text, separator)
        for index, line in enumerate(lines):
            names = {normalize_name(cell) for cell in line.cells}
            if len(names & known) >= 2:
                return lines[index:]
    raise CivError("it has no line with the names of a table's columns", "bad-format")


def _filled_lines(text: str, separator: str) -> list[SheetLine]:
    """List the lines that are not empty. A text that is no CSV under this separator has none."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        return [SheetLine(reader.line_num, cells) for cells in reader if "".join(cells).strip()]
    except csv.Error:
        return []


def _kind_of_table(names: list[str]) -> EditableTable:
    """Find the one table that has columns of these folded names, with a key among them."""
    for name in names:
        if names.count(name) > 1:
            raise CivError(f"the column {name} stands twice", "bad-format")

    closest = max(EDITABLE_TABLES, key=lambda table: _count_known(table, names))
    known = _columns_by_folded_name(closest)
    for name in names:
        # A misspelled name, or a column of another table, was meant to set something.
        if name not in known and (is_misspelling(name, known) or _is_a_column(name)):
            raise unknown_name("column", name, known.values())
    names = [name for name in names if name in known]

    fitting = [
        table
        for table in EDITABLE_TABLES
        if _count_known(table, names) == len(names) and _has_key(table, names)
    ]
    if not fitting:
        cause = f"it needs the columns {join_and(closest.keys[0])}, to tell its rows"
        raise CivError(cause, "bad-format")
    if len(fitting) > 1:
        kinds = join_and((table.section for table in fitting), "or")
        cause = f"it may be a table of {kinds}; keep a column that only one has"
        raise CivError(cause, "bad-format")
    return fitting[0]


def _is_a_column(name: str) -> bool:
    return any(name in _columns_by_folded_name(table) for table in EDITABLE_TABLES)


def _count_known(table: EditableTable, names: list[str]) -> int:
    return len(_columns_by_folded_name(table).keys() & names)


def _has_key(table: EditableTable, names: list[str]) -> bool:
    return any(set(names).issuperset(map(normalize_name, key)) for key in table.keys)
