"""The parts of a table definition: its entries, and the columns that read and set their values."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from civtools.common.name_match import normalize_name, unknown_name
from civtools.common.results import cell_text
from civtools.model.geometry import Position
from civtools.model.names import Names
from civtools.output.document import Fields, Span, Table, Text
from civtools.rules.economy.economy import Figures, figures_of
from civtools.save import Save

T = TypeVar("T")

# A row as a spreadsheet has it: the text of each cell, by the key of its column.
Cells = Mapping[str, str]


@dataclass(eq=False)
class Entry:
    """What one row of a table describes.

    record: the city, unit, civ or other thing that the columns read.
    address: the steps of its path, such as `("cities", 12)`.
    civ: the slot of the civ that it belongs to.
    position: where it is on the map.
    has_fields: False for a packed defender, whose values have no paths of their own.
    """

    record: Any
    names: Names
    address: tuple[str | int, ...] = ()
    civ: int | None = None
    position: Position | None = None
    has_fields: bool = True

    @property
    def path(self) -> str:
        """The path of the record, such as `cities.12`."""
        return ".".join(map(str, self.address))

    @cached_property
    def figures(self) -> Figures | None:
        """A city's yields, or None if it is damaged or the MAP is missing."""
        return figures_of(self.record)

    @cached_property
    def city_figures(self) -> list[Figures | None]:
        """The yields of each of a civ's cities."""
        return [figures_of(city) for city in self.record.cities]

    def name(self, value_type: str, number: int) -> str:
        """Return the name of a number, or the number with a question mark if it has none."""
        return self.names[value_type].names.get(number) or f"{number}?"


@dataclass(frozen=True)
class Column:
    """One column of a table.

    key: its name in code, JSON and CSV.
    read: returns an entry's value. By default, that is the record's attribute named `key`.
    field: the path that sets the value, relative to the entry's path.
    edits: returns the paths and values that apply a spreadsheet cell, if `field` is not enough.
    show: returns the cell for a document, if the value is not enough.
    is_derived: it is calculated from columns that can be set, so an edit makes it out of date.
    """

    key: str
    title: str
    read: Callable[[Entry], Any] | None = None
    field: str = ""
    edits: Callable[[Entry, Cells, str], Iterable[tuple[str, Any]]] | None = None
    show: Callable[[Entry], Text] | None = None
    is_derived: bool = False

    def value(self, entry: Entry) -> Any:
        """Return an entry's value: a str, int, bool, `Position`, list of str, or None."""
        return self.read(entry) if self.read else getattr(entry.record, self.key)

    def cell(self, entry: Entry) -> Text:
        """Return an entry's cell for a document."""
        if self.show:
            return self.show(entry)
        value = self.value(entry)
        if isinstance(value, Position):
            return Span(str(value), places=[value] if value.on_map else [])
        return plain_cell(value)

    def path(self, entry: Entry) -> str:
        """Return the path that sets an entry's value, or "" if there is none."""
        return f"{entry.path}.{self.field}" if self.field and entry.has_fields else ""

    @property
    def is_editable(self) -> bool:
        """Whether `assignments` can set this column."""
        return bool(self.field or self.edits)

    def assignments(self, entry: Entry, cells: Cells) -> list[tuple[str, Any]]:
        """Return the paths and values that set this column to its text in `cells`."""
        if self.edits:
            return list(self.edits(entry, cells, self.key))
        return [(self.path(entry), cells[self.key])]

    def sort(self, entries: Iterable[Entry], descending: bool = False) -> list[Entry]:
        """Return entries in the order of this column. Empty cells always come last."""
        return sorted_by_value({entry: self.value(entry) for entry in entries}, descending)


@dataclass(frozen=True)
class TableDefinition:
    """A table and all its columns. Each use of it picks some columns by key.

    noun: what one row describes.
    entries: returns the entries of a save.
    row_type: the named tuple that the library and JSON use. Its fields are keys of columns.
    """

    title: str
    noun: str
    entries: Callable[[Save], list[Entry]]
    columns: Sequence[Column]
    row_type: Any = None

    def __getitem__(self, key: str) -> Column:
        return self._columns_by_key[key]

    @cached_property
    def _columns_by_key(self) -> dict[str, Column]:
        return {column.key: column for column in self.columns}

    def find(self, name: str) -> Column:
        """Return the column that a user means by a title, a key, or the start of just one."""
        names = self._columns_by_key | {column.title.lower(): column for column in self.columns}
        columns = {normalize_name(each): column for each, column in names.items()}
        wanted = normalize_name(name)
        if wanted in columns:
            return columns[wanted]
        matches = {column for each, column in columns.items() if each.startswith(wanted)}
        if len(matches) != 1:
            raise unknown_name("column", name, names)
        return matches.pop()

    def rows(self, entries: Iterable[Entry]) -> list[Any]:
        """Return entries as named tuples of `row_type`."""
        columns = [self[key] for key in self.row_type._fields]
        return [self.row_type(*(column.value(entry) for column in columns)) for entry in entries]

    def to_table(self, entries: Iterable[Entry], keys: Iterable[str]) -> Table:
        """Return some columns of entries as a block of a document."""
        columns = [self[key] for key in keys]
        rows = [[column.cell(entry) for column in columns] for entry in entries]
        return Table([column.title for column in columns], rows)

    def to_fields(self, entry: Entry, keys: Iterable[str]) -> Fields:
        """Return some columns of one entry as labelled values, omitting the empty ones."""
        cells = [(self[key].title, self[key].cell(entry)) for key in keys]
        return Fields([(title, cell) for title, cell in cells if cell not in (None, "")])


def plain_cell(value: object) -> Text:
    """Return a value as a cell. Numbers stay numbers, so that renderers can align them."""
    return value if isinstance(value, int) else cell_text(value)


def sorted_by_value(values: Mapping[T, Any], descending: bool) -> list[T]:
    """Return a mapping's keys in the order of their values. None always comes last."""
    filled = [key for key, value in values.items() if value is not None]
    filled.sort(key=lambda key: _sort_key(values[key]), reverse=descending)
    return filled + [key for key, value in values.items() if value is None]


def _sort_key(value: Any) -> tuple[Any, ...]:
    """Return a key for any value. A field has a number in place of a name that is not valid."""
    if isinstance(value, str):
        return 1, value.casefold()
    if isinstance(value, list | dict):
        return 2, len(value), str(value)
    return 0, value
