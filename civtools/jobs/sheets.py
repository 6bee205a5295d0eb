"""The tables of `inspect` as CSV, and a spreadsheet's changes to them as edits."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Any, NamedTuple

from civtools.common.errors import CivError, FileName, UnknownNameError, concerning
from civtools.common.naming import as_flag, fold, unknown_name
from civtools.common.results import cell_text
from civtools.common.wording import listed, printable
from civtools.jobs.inspect import ROW_TYPES, Inspection, Section, WonderRow
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.save import Save
from civtools.model.vocabulary import Vocabulary

Row = dict[str, str]
Assignment = tuple[str, Any]

# A spreadsheet would run a cell that starts so. It takes a leading apostrophe to mean "text".
_FORMULA_STARTS = ("=", "+", "-", "@", "'")
# A new `owner` would contradict this column.
_LEFT_OUT = ("owner_slot",)
_UNIT_FLAGS = ("veteran", "fortified", "sentry")


def _cells(record: Any) -> dict[str, Any]:
    """A position gets two columns, as a spreadsheet would take `18,20` for the number 18.2."""
    cells: dict[str, Any] = {}
    for name, value in record._asdict().items():
        cells |= value._asdict() if name == "position" else {name: value}
    return {name: value for name, value in cells.items() if name not in _LEFT_OUT}


def _guarded(value: object) -> str:
    text = printable(cell_text(value))
    return f"'{text}" if not isinstance(value, int) and text.startswith(_FORMULA_STARTS) else text


def to_csv(rows: Sequence[Any], kind: type[Any] | None = None) -> str:
    """Write named tuples as CSV. Without rows, `kind` gives the header."""
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(_columns(kind or type(rows[0])))
    writer.writerows(map(_guarded, _cells(row).values()) for row in rows)
    return file.getvalue()


def _columns(kind: type[Any]) -> list[str]:
    return list(_cells(kind(*(Position(0, 0) for _ in kind._fields))))


def _items(cell: str) -> list[str]:
    return [item.strip() for item in cell.split(",") if item.strip()]


def _civ_edits(old: Row, column: str, cell: str) -> Iterator[Assignment]:
    civ = f"civs.{old['slot']}"
    if column == "vendettas":
        yield f"{civ}.diplomacy.*.vendetta", False
        yield from ((f"{civ}.diplomacy.{fold(other)}.vendetta", True) for other in _items(cell))
    elif column == "human":
        yield from [("game.human", old["slot"])] if as_flag(cell) else []
    elif column == "capital":
        yield f"{civ}.cities.{fold(cell)}.buildings.Palace", True
    else:
        yield f"{civ}.{column}", cell


def _city_edits(old: Row, column: str, cell: str) -> Iterator[Assignment]:
    city = f"cities.{old['slot']}"
    if column == "buildings":
        # Only what differs, as the column `capital` and a new owner also move the Palace.
        had, has = ({fold(each): each for each in _items(text)} for text in (old[column], cell))
        yield from (
            (f"{city}.buildings.{key}", key in has) for key in sorted(had.keys() ^ has.keys())
        )
    else:
        yield f"{city}.{'buildings.Palace' if column == 'capital' else column}", cell


def _unit_edits(old: Row, column: str, cell: str) -> Iterator[Assignment]:
    unit = f"civs.{old['civ_slot']}.units.{old['slot']}"
    if column != "status":
        yield f"{unit}.{column}", cell
        return
    words = list(map(fold, _items(cell)))
    yield from ((f"{unit}.{flag}", flag in words) for flag in _UNIT_FLAGS)
    yield f"{unit}.work", ",".join(word for word in words if word not in _UNIT_FLAGS) or "none"


def _diplomacy_edits(old: Row, column: str, cell: str) -> Iterator[Assignment]:
    relation = f"civs.{old['civ_slot']}.diplomacy.{old['toward_slot']}"
    if column != "state":
        yield f"{relation}.{column}", cell
        return
    state = Vocabulary("state", {0: "no contact", 1: "war", 2: "peace"}).find(cell)
    yield f"{relation}.contact", state > 0
    yield f"{relation}.peace", state > 1


def _advances_edits(old: Row, column: str, cell: str) -> Iterator[Assignment]:
    yield f"civs.{old['civ_slot']}.advances", _items(cell)


def _wonder_edits(old: Row, column: str, cell: str) -> Iterator[Assignment]:
    yield f"wonders.{fold(old['wonder'])}", cell


class _Table(NamedTuple):
    section: Section
    # The sets of columns that tell which row is meant, best first.
    keys: tuple[tuple[str, ...], ...]
    editable: str
    edits: Callable[[Row, str, str], Iterator[Assignment]]


_BY_SLOT = (("slot",), ("name",))
_TABLES = (
    _Table(
        "civs",
        _BY_SLOT,
        "name leader human rank treasury government capital start_x vendettas",
        _civ_edits,
    ),
    _Table(
        "cities", _BY_SLOT, "name owner x y size capital production buildings disorder", _city_edits
    ),
    _Table("units", (("civ_slot", "slot"), ("civ", "slot")), "type x y home status", _unit_edits),
    _Table(
        "diplomacy",
        (("civ_slot", "toward_slot"), ("civ", "toward")),
        "state vendetta embassy",
        _diplomacy_edits,
    ),
    _Table("advances", (("civ_slot",), ("civ",)), "advances", _advances_edits),
    _Table("wonders", (("wonder",),), "city", _wonder_edits),
)
_COLUMNS = {
    table.section: {fold(name): name for name in _columns(ROW_TYPES[table.section])}
    for table in _TABLES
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
            yield from self._table.edits(old, column, cell)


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
        {name: printable(cell_text(value)) for name, value in _cells(each).items()}
        for each in records
    ]


def _row(columns: list[str], cells: list[str]) -> Row:
    row = {}
    for column, cell in zip_longest(columns, map(str.strip, cells), fillvalue=""):
        if column:
            is_guarded = cell.startswith("'") and cell[1:].startswith(_FORMULA_STARTS)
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


def _table_for(header: list[str]) -> _Table:
    names = [name for name in header if name]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise CivError(f"the column {repeated[0]} stands twice", "bad-format")
    closest = max(_TABLES, key=lambda table: len(_COLUMNS[table.section].keys() & names))
    for name in names:
        if name not in _COLUMNS[closest.section]:
            raise unknown_name("column", name, _COLUMNS[closest.section].values())
    fitting = [
        table
        for table in _TABLES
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
