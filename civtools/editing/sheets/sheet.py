"""An edited CSV table as a list of edits."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest

from civtools.analysis.inspect.columns import Entry
from civtools.analysis.inspect.tables import all_wonder_entries
from civtools.common.errors import MISSING, CivError, FileName, UnknownNameError, error_context
from civtools.common.name_match import as_flag, as_integer, normalize_name
from civtools.common.results import cell_text
from civtools.common.wording import join_and, printable
from civtools.editing.sheets.parser import Assignment, EditableTable, ParsedTable, parse_table
from civtools.output.csv import FORMULA_STARTS
from civtools.save import Save

# Groups of three digits with a comma, a space or an apostrophe between them, and a zero fraction.
_FORMATTED_NUMBER = re.compile(r"(?P<whole>-?[0-9]{1,3}([,'\s][0-9]{3})+|-?[0-9]+)([.,]00?)?")
# The text of each cell of a line, by column.
Row = dict[str, str]
# The edits of each line, by its number.
Lines = dict[int, list[Assignment]]
# A line number and a column.
_Cell = tuple[int, str]


class Sheet:
    """A table from a spreadsheet. It may have any separator, a title, and empty rows or columns."""

    def __init__(self, text: str, file: FileName) -> None:
        self.file = file
        with error_context(file):
            self._table = parse_table(text)
        kind = self._table.kind
        self._editable = {key for key in kind.columns if kind.definition[key].is_editable}
        self._derived = {key for key in kind.columns if kind.definition[key].is_derived}

    def edits_for(
        self,
        save: Save,
        apply: Callable[[Lines], Save],
        on_missing: Callable[[int, CivError], None] | None = None,
    ) -> tuple[Lines, list[str]]:
        """Return a path and a value for each cell that differs from the save, and some notes.

        `apply` returns a copy of the save with some edits applied. A line that matches no row of
        the save is an error, unless there is an `on_missing` to call with it.
        """
        changes, differing = self._compare(save, on_missing)
        notes = []
        if self._table.ignored:
            notes.append(f"Ignored unknown columns: {join_and(self._table.ignored.values())}.")
        outdated = sorted({column for _, column in differing} & self._derived)
        if outdated:
            notes.append(f"Ignored calculated columns that differ: {join_and(outdated)}.")
            # The table was applied before, and the side effects of those edits must be kept.
            for number in self._conflicting_lines(changes, differing, apply):
                del changes[number]
                notes.append(
                    f"Skipped line {number}, which conflicts with other cells of this outdated "
                    "table. To change that line, export the table again."
                )
        return changes, notes

    def _conflicting_lines(
        self, changes: Lines, differing: set[_Cell], apply: Callable[[Lines], Save]
    ) -> list[int]:
        """Return the lines whose edits would change a cell that already matches the save."""

        def conflicts(lines: Lines) -> bool:
            _, after = self._compare(apply(lines), on_missing=lambda *_: None)
            return any(column in self._editable for _, column in after - differing)

        if not changes or not conflicts(changes):
            return []
        return [number for number, edits in changes.items() if conflicts({number: edits})]

    def _compare(
        self, save: Save, on_missing: Callable[[int, CivError], None] | None
    ) -> tuple[Lines, set[_Cell]]:
        """Return the edits by line number, and the cells that differ from the save."""
        kind = self._table.kind
        key = next(key for key in kind.keys if set(self._table.columns).issuperset(key))
        present = _present_rows(save, kind)
        numeric = _numeric_columns(present.values())
        seen: list[Row] = []
        rows: list[Row] = []
        changes: Lines = {}
        differing: set[_Cell] = set()
        for line in self._table.lines:
            with error_context(self.file, detail=f"line {line.number}"):
                row = _as_row(self._table, line.cells)
                row |= {name: _plain_number(row[name]) for name in numeric & row.keys()}
                try:
                    entry = _matching_entry(present, key, row)
                except UnknownNameError as error:
                    if on_missing is None or error.subcode != MISSING:
                        raise
                    on_missing(line.number, error)
                    continue
                if entry is None:
                    continue
                old = present[entry]
                if old in seen:
                    raise CivError(
                        f"an earlier line describes the same {kind.definition.noun}", "bad-value"
                    )
                seen.append(old)
                rows.append(row)
                for column, cell in row.items():
                    if column not in key and not _is_same(column, old[column], cell):
                        differing.add((line.number, column))
                        if edits := self._cell_edits(entry, old, row, column):
                            changes.setdefault(line.number, []).extend(edits)
        with error_context(self.file):
            _require_one_human(seen, rows)
        return changes, differing

    def _cell_edits(self, entry: Entry, old: Row, row: Row, column: str) -> list[Assignment]:
        if column in self._editable:
            return self._table.kind.definition[column].assignments(entry, old | row)
        if column in self._derived and not self._editable.isdisjoint(row):
            return []
        raise CivError(
            f"{column} is {row[column]!r} here and {old[column]!r} in the save, but it is "
            "read-only. Restore the value, or delete that column",
            "bad-value",
        )


def _numeric_columns(rows: Iterable[Row]) -> set[str]:
    """Return the columns that have only whole numbers in the save."""
    filled = [(column, cell) for row in rows for column, cell in row.items() if cell]
    with_text = {column for column, cell in filled if as_integer(cell) is None}
    return {column for column, _ in filled} - with_text


def _plain_number(cell: str) -> str:
    """Remove the formatting of a whole number, as in `1,715` and `3.0`."""
    match = _FORMATTED_NUMBER.fullmatch(cell)
    if not match:
        return cell
    return re.sub(r"[^-0-9]", "", match["whole"])


def _require_one_human(old_rows: list[Row], new_rows: list[Row]) -> None:
    """Reject a `human` column that gives the player no civ, or more than one."""
    if not new_rows or "human" not in new_rows[0]:
        return
    pairs = zip(old_rows, new_rows, strict=True)
    humans = [old["name"] for old, new in pairs if as_flag(new["human"])]
    if len(humans) > 1:
        cause = f"only one civ can be human, but human is yes for the {join_and(humans)}"
        raise CivError(cause, "bad-value")
    if not humans and any(as_flag(old["human"]) for old in old_rows):
        raise CivError("one civ must be human, but no row has human set to yes", "bad-value")


def _is_same(column: str, old: str, cell: str) -> bool:
    if old in ("yes", "no"):
        return as_flag(cell) == as_flag(old)
    if column in ("name", "leader"):
        return cell == old
    return cell.casefold() == old.casefold()


def _present_rows(save: Save, kind: EditableTable) -> dict[Entry, Row]:
    """Return the save's rows as text. Unbuilt wonders are included, so that they can be added."""
    table = kind.definition
    if kind.section == "economy":
        save.require_map()
    entries = all_wonder_entries(save) if kind.section == "wonders" else table.entries(save)
    columns = [table[key] for key in kind.columns]
    return {
        entry: {column.key: printable(cell_text(column.value(entry))) for column in columns}
        for entry in entries
    }


def _as_row(table: ParsedTable, cells: list[str]) -> Row:
    row = {}
    pairs = zip_longest(table.columns, map(str.strip, cells), fillvalue="")
    for index, (column, cell) in enumerate(pairs):
        if column:
            row[column] = _unescaped(cell)
        elif cell and index not in table.ignored:
            raise CivError(f"{cell[:80]!r} is in a column without a name", "bad-syntax")
    return row


def _unescaped(cell: str) -> str:
    """Remove the apostrophe that stops a spreadsheet from evaluating a cell as a formula."""
    text = cell.removeprefix("'")
    if text.startswith(FORMULA_STARTS):
        return text
    return cell


def _matching_entry(present: dict[Entry, Row], key: Sequence[str], row: Row) -> Entry | None:
    """Return the save's entry for a line, or None for a unit that is already removed."""
    wanted_cells = _key_cells(row, key)
    found = [entry for entry, old in present.items() if _key_cells(old, key) == wanted_cells]
    if len(found) == 1:
        return found[0]
    if not found and normalize_name(row.get("type", "")) == "none":
        return None
    wanted = join_and(f"{column} {row[column][:80]!r}" for column in key)
    if found:
        raise UnknownNameError(f"the save has more than one row with {wanted}")
    raise UnknownNameError(f"the save has no row with {wanted}", subcode=MISSING)


def _key_cells(row: Row, key: Sequence[str]) -> list[str]:
    return [normalize_name(row[column]) for column in key]
