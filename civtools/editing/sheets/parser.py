"""Finding the table in a CSV file, and recognizing which section of `inspect` it is."""

import csv
import io
from typing import Any, NamedTuple

from civtools.analysis.inspect.columns import TableDefinition
from civtools.analysis.inspect.sections import Section
from civtools.analysis.inspect.tables import TABLES
from civtools.common.errors import CivError
from civtools.common.name_match import is_misspelling, normalize_name, unknown_name
from civtools.common.wording import join_and
from civtools.editing.sheets.writer import csv_columns

# A path and its new value.
Assignment = tuple[str, Any]


class EditableTable(NamedTuple):
    """A section that can be edited in a spreadsheet.

    keys: the sets of columns that can identify a row, in order of preference.
    """

    section: Section
    keys: list[tuple[str, ...]]

    @property
    def definition(self) -> TableDefinition:
        """The section's entries and columns."""
        return TABLES[self.section]

    @property
    def columns(self) -> list[str]:
        """The columns that its CSV file has."""
        return csv_columns(self.definition.row_type)


EDITABLE_TABLES = (
    EditableTable("civs", [("slot",), ("name",)]),
    EditableTable("cities", [("slot",), ("name",)]),
    EditableTable("units", [("path",), ("civ_slot", "slot"), ("civ", "slot")]),
    EditableTable("diplomacy", [("civ_slot", "toward_slot"), ("civ", "toward")]),
    EditableTable("advances", [("civ_slot",), ("civ",)]),
    EditableTable("economy", [("civ_slot",), ("civ",)]),
    EditableTable("spaceships", [("civ_slot",), ("civ",)]),
    EditableTable("wonders", [("wonder",)]),
    EditableTable("unit_types", [("slot",), ("name",)]),
)


class SheetLine(NamedTuple):
    """A line of a CSV file, with its number for messages."""

    number: int
    cells: list[str]


class ParsedTable(NamedTuple):
    """The table in a CSV file. An unnamed or unknown column is "" in `columns`.

    `ignored` has the names of the user's own columns, such as notes, by index.
    """

    kind: EditableTable
    columns: list[str]
    lines: list[SheetLine]
    ignored: dict[int, str]


def parse_table(text: str) -> ParsedTable:
    """Parse a table that may have any separator, a title, and empty rows or columns."""
    header, *lines = _lines_from_header(text)
    names = [normalize_name(cell) for cell in header.cells]
    kind = _kind_of_table([name for name in names if name])
    known = _columns_by_normalized_name(kind)
    ignored = {
        index: header.cells[index].strip()
        for index, name in enumerate(names)
        if name and name not in known
    }
    return ParsedTable(kind, [known.get(name, "") for name in names], lines, ignored)


def _columns_by_normalized_name(table: EditableTable) -> dict[str, str]:
    return {normalize_name(name): name for name in table.columns}


def _lines_from_header(text: str) -> list[SheetLine]:
    """Return the lines from the header on: the first line with two known column names."""
    known: set[str] = set()
    for table in EDITABLE_TABLES:
        known.update(_columns_by_normalized_name(table))
    for separator in ",;\t":
        lines = _filled_lines(text, separator)
        for index, line in enumerate(lines):
            names = {normalize_name(cell) for cell in line.cells}
            if len(names & known) >= 2:
                return lines[index:]
    raise CivError("no header line with known column names was found", "bad-format")


def _filled_lines(text: str, separator: str) -> list[SheetLine]:
    """Return the non-empty lines, or none if the text is not valid CSV with this separator."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        return [SheetLine(reader.line_num, cells) for cells in reader if "".join(cells).strip()]
    except csv.Error:
        return []


def _kind_of_table(names: list[str]) -> EditableTable:
    """Return the one table that has these columns, including some that identify its rows."""
    for name in names:
        if names.count(name) > 1:
            raise CivError(f"the column {name} appears twice", "bad-format")

    closest = max(EDITABLE_TABLES, key=lambda table: _count_known(table, names))
    known = _columns_by_normalized_name(closest)
    for name in names:
        # A misspelled name, or a column of another table, was probably meant as an edit.
        if name not in known and (is_misspelling(name, known) or _is_a_column(name)):
            raise unknown_name("column", name, known.values())
    names = [name for name in names if name in known]

    fitting = [
        table
        for table in EDITABLE_TABLES
        if _count_known(table, names) == len(names) and _has_key(table, names)
    ]
    if not fitting:
        cause = "the rows cannot be identified"
        raise CivError(cause, "bad-format", hint=f"add a column for {join_and(closest.keys[0])}")
    if len(fitting) > 1:
        kinds = join_and((table.section for table in fitting), "or")
        cause = f"this could be a table of {kinds}"
        raise CivError(cause, "bad-format", hint="keep a column that only one of them has")
    return fitting[0]


def _is_a_column(name: str) -> bool:
    return any(name in _columns_by_normalized_name(table) for table in EDITABLE_TABLES)


def _count_known(table: EditableTable, names: list[str]) -> int:
    return len(_columns_by_normalized_name(table).keys() & names)


def _has_key(table: EditableTable, names: list[str]) -> bool:
    return any(set(names).issuperset(map(normalize_name, key)) for key in table.keys)
