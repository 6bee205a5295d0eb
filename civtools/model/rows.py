"""The arrays of a save, as sequences that can be indexed by name."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, Generic, TypeVar

from civformats.declare import Table
from civtools.common.arguments import convert_argument
from civtools.common.errors import CivError, OutOfRangeError
from civtools.common.name_match import as_integer
from civtools.model.buffers import SaveBytes, put
from civtools.model.names import Named, Names, number_of

T = TypeVar("T")


class Row(Generic[T]):
    """An array, indexed by number or by name. Negative indexes do not count from the end."""

    __slots__ = ("_offset", "_save", "_table")

    def __init__(self, save: SaveBytes, table: Table, offset: int) -> None:
        self._save, self._table, self._offset = save, table, offset

    def _item(self, index: int, offset: int) -> T:
        raise NotImplementedError

    def _index(self, key: Named) -> int:
        index_type = self._table.index_type
        index = number_of(self._save, index_type, key, "bad-argument")
        if not 0 <= index < self._table.count:
            raise OutOfRangeError(f"there is no {index_type.replace('_', ' ') or 'entry'} {index}")
        return index

    def _place(self, index: int) -> int:
        return int(self._offset + index * self._table.item.size)

    def __getitem__(self, key: Named) -> T:
        table = self._table
        index = key if type(key) is int and 0 <= key < table.count else self._index(key)
        return self._item(index, self._offset + index * table.item.size)

    def slots(self) -> Iterator[T]:
        """Iterate over every entry, including free slots."""
        return (self._item(index, self._place(index)) for index in range(self._table.count))

    def __iter__(self) -> Iterator[T]:
        return self.slots()

    def __reversed__(self) -> Iterator[T]:
        return reversed(list(self))

    def __len__(self) -> int:
        return int(self._table.count)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Row | list | tuple):
            return NotImplemented
        return list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))

    def fill_bytes(self, byte: int) -> None:
        """Set every byte of the array to one value."""
        size = self._table.size
        self._save.sve[self._offset : self._offset + size] = bytes([byte]) * size


class Values(Row[T]):
    """An array of numbers or strings."""

    __slots__ = ()

    def _item(self, index: int, offset: int) -> T:
        value: T = self._table.item.read(self._save.sve, offset)
        return value

    def _stored(self, value: object) -> object:
        return value

    def __setitem__(self, key: Named, value: Named) -> None:
        put(self._table.item, self._save.sve, self._place(self._index(key)), self._stored(value))

    def assign(self, values: Iterable[Named]) -> None:
        """Set all items. If any value is invalid, nothing changes."""
        values = convert_argument(values, Iterable[Any], "the new value")
        item, stored = self._table.item, [self._stored(value) for value in values]
        if len(stored) != len(self):
            raise CivError(f"expected {len(self)} items, not {len(stored)}", "bad-value")
        span = slice(self._offset, self._offset + self._table.size)
        data = self._save.sve[span]
        for index, value in enumerate(stored):
            put(item, data, index * item.size, value)
        self._save.sve[span] = data


class Numbers(Values[int]):
    """An array of numbers, which can also be set by name."""

    __slots__ = ()

    def _stored(self, value: object) -> int:
        return number_of(self._save, self._table.item.value_type, value)

    def __iter__(self) -> Iterator[int]:
        return iter(self._table.read(self._save.sve, self._offset))

    def __contains__(self, value: object) -> bool:
        return self._stored(value) in list(self)

    def add(self, key: Named, amount: int) -> None:
        """Add to a number, wrapping around on overflow as the game does."""
        item, offset = self._table.item, self._place(self._index(key))
        item.write(self._save.sve, offset, item.wrap(item.read(self._save.sve, offset) + amount))


class Grid(Row[Numbers]):
    """A two-dimensional array of numbers."""

    __slots__ = ()

    def _item(self, index: int, offset: int) -> Numbers:
        return Numbers(self._save, self._table.item, offset)


class Records(Row[T]):
    """An array of records. `in` accepts a record or its name."""

    __slots__ = ("_views",)

    def __init__(self, save: SaveBytes, table: Table, offset: int) -> None:
        super().__init__(save, table, offset)
        # A view holds no values, so it stays valid when its slot changes.
        self._views: dict[int, T] = {}

    def _new_view(self, index: int, offset: int) -> T:
        raise NotImplementedError

    def _item(self, index: int, offset: int) -> T:
        if index not in self._views:
            self._views[index] = self._new_view(index, offset)
        return self._views[index]

    def __getitem__(self, key: Named) -> T:
        if type(key) is int and key in self._views:
            return self._views[key]
        return super().__getitem__(key)

    def __contains__(self, record: object) -> bool:
        if isinstance(record, str):
            return Names(self._save)[self._table.index_type].knows(record)
        return any(record == each for each in self)

    def _slot_of(self, key: Named) -> int | None:
        """Return the slot for a name, a number or a record, or None if there is no such slot."""
        if type(key) is not int:
            if isinstance(key, str) and as_integer(key) is None and key not in self:
                return None
            key = number_of(self._save, self._table.index_type, key, "bad-argument")
        return key if 0 <= key < self._table.count else None


class Slots(Records[T]):
    """An array of records, some of which are free. Iteration lazily yields those in use."""

    __slots__ = ()
    free_marker: str

    def __iter__(self) -> Iterator[T]:
        record, sve, views = self._table.item, self._save.sve, self._views
        start = self._offset + record.members[self.free_marker].offset
        for index, marker in enumerate(range(start, start + self._table.size, record.size)):
            if sve[marker] != 0xFF:
                yield views.get(index) or self._item(index, self._place(index))

    def __len__(self) -> int:
        return int(self._table.count) - self.column(self.free_marker).count(0xFF)

    def column(self, field: str) -> bytearray:
        """Return a one-byte field of every slot."""
        record = self._table.item
        start = self._offset + record.members[field].offset
        return self._save.sve[start : self._offset + self._table.size : record.size]

    def fill_field(self, field: str, byte: int) -> None:
        """Set a one-byte field in every slot."""
        record = self._table.item
        start = self._offset + record.members[field].offset
        for offset in range(start, start + self._table.size, record.size):
            self._save.sve[offset] = byte

    def having(self, field: str, byte: int) -> list[T]:
        """Return the records in use whose field equals a byte, without decoding the others."""
        column, markers, found = self.column(field), self.column(self.free_marker), []
        index = column.find(byte) if 0 <= byte <= 0xFF else -1
        while index >= 0:
            if markers[index] != 0xFF:
                found.append(self._item(index, self._place(index)))
            index = column.find(byte, index + 1)
        return found

    def _at(self, x: int, y: int) -> Iterator[T]:
        """Yield the records in use whose `x` and `y`, which are adjacent, have these values."""
        if not (0 <= x <= 0xFF and 0 <= y <= 0xFF):
            return
        record, sve, place = self._table.item, self._save.sve, bytes((x, y))
        first, end = self._offset + record.members["x"].offset, self._offset + self._table.size
        marker = self._offset + record.members[self.free_marker].offset
        found = first - 1
        while (found := sve.find(place, found + 1, end)) >= 0:
            index, misalignment = divmod(found - first, record.size)
            if not misalignment and sve[marker + found - first] != 0xFF:
                yield self[index]

    def first_free(self) -> T | None:
        """Return the first free slot, or None."""
        index = self.column(self.free_marker).find(0xFF)
        return None if index < 0 else self[index]
