"""A table that comes back from a spreadsheet, as edits."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, zip_longest

from civtools.analysis.inspect.inspect import Inspection
from civtools.analysis.inspect.names import Section
from civtools.analysis.inspect.rows import WonderRow
from civtools.common.errors import CivError, FileName, UnknownNameError, error_context
from civtools.common.naming import as_flag, as_integer, normalize_name
from civtools.common.results import cell_text
from civtools.common.wording import join_and, printable
from civtools.editing.sheets.editable import Assignment, Row
from civtools.editing.sheets.parsing import ParsedTable, parse_table
from civtools.editing.sheets.writing import FORMULA_STARTS, cells_of
from civtools.model import tables
from civtools.save import Save

# Groups of three digits with a comma, a space or an apostrophe between them, and a zero fraction.
_FORMATTED_NUMBER = re.compile(r"(?P<whole>-?[0-9]{1,3}([,'\s][0-9]{3})+|-?[0-9]+)([.,]00?)?")
# The number of a line, and the name of a column.
_Cell = tuple[int, str]


class Sheet:
    """A table as a spreadsheet saved it: with any separator, a title, and empty rows or columns."""

    def __init__(self, text: str, file: FileName) -> None:
        self.file = file
        with error_context(file):
            self._table = parse_table(text)

    def edits_for(
        self, save: Save, apply: Callable[[list[Assignment]], Save]
    ) -> tuple[list[Assignment], list[str]]:
        """Return a path and a value for each cell that differs from the save, and some notes.

        `apply` makes edits on a copy of the save.
        """
        changes, differing = self._compare(save)
        notes = []
        if self._table.ignored:
            notes.append(f"Ignored unknown columns: {join_and(self._table.ignored.values())}.")
        outdated = sorted({column for _, column in differing} & {*self._table.kind.derived})
        if outdated:
            notes.append(f"Ignored calculated columns that differ: {join_and(outdated)}.")
            # The table has been applied before. What the edits changed along with them must stay.
            for number in self._conflicting_lines(changes, differing, apply):
                del changes[number]
                notes.append(
                    f"Skipped line {number}, which conflicts with other cells of this outdated "
                    "table. To change that line, export the table again."
                )
        return list(chain.from_iterable(changes.values())), notes

    def _conflicting_lines(
        self,
        changes: dict[int, list[Assignment]],
        differing: set[_Cell],
        apply: Callable[[list[Assignment]], Save],
    ) -> list[int]:
        """Return the lines whose edits would change a cell that already matches the save."""

        def conflicts(edits: Iterable[Assignment]) -> bool:
            _, after = self._compare(apply(list(edits)))
            return any(column in self._table.kind.settable for _, column in after - differing)

        if not changes or not conflicts(chain.from_iterable(changes.values())):
            return []
        return [number for number, edits in changes.items() if conflicts(edits)]

    def _compare(self, save: Save) -> tuple[dict[int, list[Assignment]], set[_Cell]]:
        """Return the edits by line number, and the cells that differ from the save."""
        kind = self._table.kind
        key = next(key for key in kind.keys if set(self._table.columns).issuperset(key))
        present = _present_rows(save, kind.section)
        numeric = _numeric_columns(present)
        seen: list[Row] = []
        rows: list[Row] = []
        changes: dict[int, list[Assignment]] = {}
        differing: set[_Cell] = set()
        for line in self._table.lines:
            with error_context(self.file, detail=f"line {line.number}"):
                row = _as_row(self._table, line.cells)
                row |= {name: _plain_number(row[name]) for name in numeric & row.keys()}
                old = _matching_row(present, key, row)
                if old is None:
                    continue
                if old in seen:
                    raise CivError("an earlier line is about the same thing", "bad-value")
                seen.append(old)
                rows.append(row)
                for column, cell in row.items():
                    if column not in key and not _is_same(column, old[column], cell):
                        differing.add((line.number, column))
                        if edits := self._cell_edits(old, row, column):
                            changes.setdefault(line.number, []).extend(edits)
        with error_context(self.file):
            _require_one_human(seen, rows)
        return changes, differing

    def _cell_edits(self, old: Row, row: Row, column: str) -> list[Assignment]:
        kind = self._table.kind
        if column in kind.settable:
            return list(kind.edits(old, old | row, column))
        if column in kind.derived and not set(kind.settable).isdisjoint(row):
            return []
        raise CivError(
            f"{column} is {row[column]!r} here and {old[column]!r} in the save. "
            "It cannot be set: put it back, or delete that column",
            "bad-value",
        )


def _numeric_columns(rows: list[Row]) -> set[str]:
    """Find the columns that hold nothing but whole numbers in the save."""
    filled = [(column, cell) for row in rows for column, cell in row.items() if cell]
    with_text = {column for column, cell in filled if as_integer(cell) is None}
    return {column for column, _ in filled} - with_text


def _plain_number(cell: str) -> str:
    """Take off what a spreadsheet adds to a whole number, as in `1,715` and `3.0`."""
    match = _FORMATTED_NUMBER.fullmatch(cell)
    if not match:
        return cell
    return re.sub(r"[^-0-9]", "", match["whole"])


def _require_one_human(old_rows: list[Row], new_rows: list[Row]) -> None:
    """Refuse a column `human` that leaves the human with no civ, or with two."""
    if not new_rows or "human" not in new_rows[0]:
        return
    pairs = zip(old_rows, new_rows, strict=True)
    humans = [old["name"] for old, new in pairs if as_flag(new["human"])]
    if len(humans) > 1:
        raise CivError(f"human is yes for the {join_and(humans)}, and only one can be", "bad-value")
    if not humans and any(as_flag(old["human"]) for old in old_rows):
        raise CivError("human is yes for no civ, and it must be for one", "bad-value")


def _is_same(column: str, old: str, cell: str) -> bool:
    if old in ("yes", "no"):
        return as_flag(cell) == as_flag(old)
    if column in ("name", "leader"):
        return cell == old
    return cell.casefold() == old.casefold()


def _present_rows(save: Save, section: Section) -> list[Row]:
    """Give a section's rows as texts, with a row for each wonder that could yet be built."""
    records = Inspection(save, section).rows
    if section == "wonders":
        built = {record.wonder for record in records}
        for name in tables.WONDERS.values():
            if name not in built:
                records.append(WonderRow(name, "not built", None))
    rows = []
    for record in records:
        cells = cells_of(record)
        rows.append({column: printable(cell_text(value)) for column, value in cells.items()})
    return rows


def _as_row(table: ParsedTable, cells: list[str]) -> Row:
    row = {}
    pairs = zip_longest(table.columns, map(str.strip, cells), fillvalue="")
    for index, (column, cell) in enumerate(pairs):
        if column:
            row[column] = _unescaped(cell)
        elif cell and index not in table.ignored:
            raise CivError(f"{cell[:80]!r} stands under no column's name", "bad-syntax")
    return row


def _unescaped(cell: str) -> str:
    """Take off the apostrophe that keeps a spreadsheet from running a cell as a formula."""
    text = cell.removeprefix("'")
    if text.startswith(FORMULA_STARTS):
        return text
    return cell


def _matching_row(present: list[Row], key: Sequence[str], row: Row) -> Row | None:
    """Return the save's row for a line, or None for a unit that is already removed."""
    found = [old for old in present if _key_cells(old, key) == _key_cells(row, key)]
    if len(found) == 1:
        return found[0]
    if not found and normalize_name(row.get("type", "")) == "none":
        return None
    wanted = join_and(f"{column} {row[column][:80]!r}" for column in key)
    if found:
        raise UnknownNameError(f"the save has more than one row with {wanted}")
    raise UnknownNameError(f"the save has no row with {wanted}")


def _key_cells(row: Row, key: Sequence[str]) -> list[str]:
    return [normalize_name(row[column]) for column in key]
