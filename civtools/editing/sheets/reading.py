"""A table that comes back from a spreadsheet, as edits."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest

from civtools.analysis.inspect.inspect import Inspection
from civtools.analysis.inspect.rows import ROW_TYPES, Section, WonderRow
from civtools.common.errors import CivError, FileName, UnknownNameError, concerning
from civtools.common.naming import as_flag, fold, unknown_name
from civtools.common.results import cell_text
from civtools.common.wording import listed, printable
from civtools.editing.sheets.editable import EDITABLES, Assignment, Editable, Row
from civtools.editing.sheets.writing import FORMULA_STARTS, cells_of, columns_of
from civtools.model import tables
from civtools.model.save import Save

_COLUMNS = {
    table.section: {fold(name): name for name in columns_of(ROW_TYPES[table.section])}
    for table in EDITABLES
}


class Sheet:
    """A table as a spreadsheet saved it: with any separator, a title, and empty rows or columns."""

    def __init__(self, text: str, file: FileName) -> None:
        self.file = file
        with concerning(file):
            self._header, self._lines = _find_header(text)
            self._table = _table_for(self._header)

    def differences(self, save: Save) -> Iterator[Assignment]:
        """Give a path and a value for each cell that is not as the save has it."""
        table, known = self._table, _COLUMNS[self._table.section]
        columns = [known.get(name, "") for name in self._header]
        key = next(key for key in table.keys if {*key} <= {*columns})
        present = _present_rows(save, table.section)
        seen: list[Row] = []
        for number, cells in self._lines:
            with concerning(self.file, detail=f"line {number}"):
                row = _row(columns, cells)
                old = _match(present, key, row)
                if any(old is each for each in seen):
                    raise CivError("an earlier line is about the same thing", "bad-value")
                seen.append(old)
                changes = list(self._row_changes(old, row, key))
            yield from changes

    def _row_changes(self, old: Row, row: Row, key: Sequence[str]) -> Iterator[Assignment]:
        for column, cell in row.items():
            if column in key or _is_same(column, old[column], cell):
                continue
            if column not in self._table.editable.split():
                raise CivError(
                    f"{column} is {cell!r} here and {old[column]!r} in the save. "
                    "It cannot be set: put it back, or delete that column",
                    "bad-value",
                )
            yield from self._table.edits(old, old | row, column)


def _is_same(column: str, old: str, cell: str) -> bool:
    if old in ("yes", "no"):
        return as_flag(cell) == as_flag(old)
    return cell == old if column in ("name", "leader") else cell.casefold() == old.casefold()


def _present_rows(save: Save, section: Section) -> list[Row]:
    records = Inspection(save, section).rows
    if section == "wonders":
        unbuilt = {*tables.WONDERS.values()} - {record.wonder for record in records}
        records += [WonderRow(name, "not built", None) for name in unbuilt]
    return [
        {name: printable(cell_text(value)) for name, value in cells_of(each).items()}
        for each in records
    ]


def _row(columns: list[str], cells: list[str]) -> Row:
    row = {}
    for column, cell in zip_longest(columns, map(str.strip, cells), fillvalue=""):
        if column:
            is_guarded = cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS)
            row[column] = cell[is_guarded:]
        elif cell:
            raise CivError(f"{cell[:80]!r} stands under no column's name", "bad-syntax")
    return row


def _match(present: list[Row], key: Sequence[str], row: Row) -> Row:
    found = [old for old in present if all(fold(old[name]) == fold(row[name]) for name in key)]
    if len(found) != 1:
        wanted = listed(f"{name} {row[name][:80]!r}" for name in key)
        raise UnknownNameError(
            f"the save has {'more than one' if found else 'no'} row with {wanted}"
        )
    return found[0]


def _find_header(text: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header is the first line with two known names, under whichever separator gives it."""
    known = {name for columns in _COLUMNS.values() for name in columns}
    for separator in ",;\t":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True
        )
        with suppress(csv.Error):
            lines = [(reader.line_num, cells) for cells in reader if "".join(cells).strip()]
            for index, (_, cells) in enumerate(lines):
                if len(known.intersection(map(fold, cells))) >= 2:
                    return list(map(fold, cells)), lines[index + 1 :]
    raise CivError("it has no line with the names of a table's columns", "bad-format")


def _table_for(header: list[str]) -> Editable:
    names = [name for name in header if name]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise CivError(f"the column {repeated[0]} stands twice", "bad-format")
    closest = max(EDITABLES, key=lambda table: len(_COLUMNS[table.section].keys() & names))
    for name in names:
        if name not in _COLUMNS[closest.section]:
            raise unknown_name("column", name, _COLUMNS[closest.section].values())
    fitting = [
        table
        for table in EDITABLES
        if _COLUMNS[table.section].keys() >= {*names}
        and any({*map(fold, key)} <= {*names} for key in table.keys)
    ]
    if not fitting:
        raise CivError(
            f"it needs the columns {listed(closest.keys[0])}, to tell its rows", "bad-format"
        )
    if fitting[1:]:
        kinds = listed((table.section for table in fitting), "or")
        raise CivError(
            f"it may be a table of {kinds}; keep a column that only one has", "bad-format"
        )
    return fitting[0]
