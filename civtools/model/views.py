"""Typed attributes over the loaded bytes. Nothing is decoded ahead, so nothing can be lost."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from civformats.declare import Member, Number, Table
from civtools.common.errors import OutOfRangeError
from civtools.model.names import Names

if TYPE_CHECKING:
    from civtools.model.save import Save

T = TypeVar("T")


class View:
    """A record. Its attributes take their place and type from the layout, by name."""

    __slots__ = ("_base", "_buffer", "_members", "save")

    def __init__(
        self, save: Save, members: Mapping[str, Member], base: int, buffer: bytearray | None = None
    ) -> None:
        self.save = save
        self._members = members
        self._base = base
        self._buffer = save.sve if buffer is None else buffer

    def add(self, field: str, amount: int) -> None:
        """Add to a number as the game does: it wraps."""
        setattr(self, field, self._members[field].field.wrap(getattr(self, field) + amount))


class _Attribute:
    def __set_name__(self, owner: type[View], name: str) -> None:
        self.name = name


class Value(_Attribute, Generic[T]):
    """A number or a text."""

    def __get__(self, view: View, owner: object = None) -> T:
        offset, field, _ = view._members[self.name]
        value: T = field.read(view._buffer, view._base + offset)
        return value

    def __set__(self, view: View, value: T) -> None:
        offset, field, _ = view._members[self.name]
        field.write(view._buffer, view._base + offset, value)


Int = Value[int]
Str = Value[str]


class Bits(_Attribute):
    """A named part of the number `field`."""

    def __init__(self, field: str, part: str = "") -> None:
        self.field = field
        self.part = part

    def __get__(self, view: View, owner: object = None) -> int:
        offset, number, _ = view._members[self.field]
        whole = number.read(view._buffer, view._base + offset)
        return int(number.parts[self.part or self.name].take(whole))

    def __set__(self, view: View, value: int) -> None:
        offset, number, _ = view._members[self.field]
        offset += view._base
        whole = number.parts[self.part or self.name].put(number.read(view._buffer, offset), value)
        number.write(view._buffer, offset, whole)


class Flag(Bits):
    def __get__(self, view: View, owner: object = None) -> bool:
        return bool(super().__get__(view))


class Nested(_Attribute, Generic[T]):
    """A field that is shown through an object of its own."""

    def __init__(self, show: Callable[[Save, Any, int], T]) -> None:
        self.show = show

    def __get__(self, view: View, owner: object = None) -> T:
        offset, field, _ = view._members[self.name]
        return self.show(view.save, field, view._base + offset)


class FlagSet:
    """The flags of a field as a set of ids. Names work too: `"Palace" in city.buildings`."""

    __slots__ = ("_number", "_offset", "_save")

    def __init__(self, save: Save, number: Number, offset: int) -> None:
        self._save, self._number, self._offset = save, number, offset

    @property
    def bits(self) -> int:
        return self._number.read(self._save.sve, self._offset)

    @bits.setter
    def bits(self, value: int) -> None:
        self._number.write(self._save.sve, self._offset, value)

    def _mask(self, key: int | str) -> int:
        if key not in self._number.parts and isinstance(key, str):
            key = Names(self._save)[self._number.axis].find(key)
        if key not in self._number.parts:
            raise OutOfRangeError(f"there is no {self._number.axis} {key}")
        return self._number.parts[key].mask

    def __contains__(self, key: int | str) -> bool:
        return bool(self.bits & self._mask(key))

    def __iter__(self) -> Iterator[int]:
        bits = self.bits
        parts = self._number.parts.items()
        return (key for key, part in parts if isinstance(key, int) and bits & part.mask)

    def add(self, key: int | str) -> None:
        self.bits |= self._mask(key)

    def discard(self, key: int | str) -> None:
        self.bits &= ~self._mask(key)

    def become(self, keys: Iterable[int]) -> None:
        self.bits = sum({self._mask(key) for key in keys})


class Row(Generic[T]):
    """An array, indexed by number or by name. An index is never counted from the end."""

    __slots__ = ("_offset", "_save", "_table")

    def __init__(self, save: Save, table: Table, offset: int) -> None:
        self._save, self._table, self._offset = save, table, offset

    def _item(self, index: int, offset: int) -> T:
        raise NotImplementedError

    def _index(self, key: int | str) -> int:
        axis = self._table.axis
        index = Names(self._save)[axis].find(key) if isinstance(key, str) else key
        if not 0 <= index < self._table.count:
            raise OutOfRangeError(f"there is no {axis.replace('_', ' ') or 'entry'} {index}")
        return index

    def _place(self, index: int) -> int:
        return int(self._offset + index * self._table.item.size)

    def __getitem__(self, key: int | str) -> T:
        index = self._index(key)
        return self._item(index, self._place(index))

    def slots(self) -> Iterator[T]:
        """Every entry, free slots included."""
        return (self._item(index, self._place(index)) for index in range(self._table.count))

    def __iter__(self) -> Iterator[T]:
        return self.slots()

    def fill_bytes(self, byte: int) -> None:
        size = self._table.size
        self._save.sve[self._offset : self._offset + size] = bytes([byte]) * size


class Numbers(Row[int]):
    __slots__ = ()

    def _item(self, index: int, offset: int) -> int:
        return int(self._table.item.read(self._save.sve, offset))

    def __setitem__(self, key: int | str, value: int) -> None:
        self._table.item.write(self._save.sve, self._place(self._index(key)), value)

    def add(self, key: int | str, amount: int) -> None:
        """Add to a number as the game does: it wraps."""
        self[key] = self._table.item.wrap(self[key] + amount)


class Grid(Row[Numbers]):
    __slots__ = ()

    def _item(self, index: int, offset: int) -> Numbers:
        return Numbers(self._save, self._table.item, offset)


class Texts(Row[str]):
    __slots__ = ()

    def _item(self, index: int, offset: int) -> str:
        return str(self._table.item.read(self._save.sve, offset))

    def __setitem__(self, key: int | str, text: str) -> None:
        self._table.item.write(self._save.sve, self._place(self._index(key)), text)


class Slots(Row[T]):
    """Records of which some are free. Iteration gives those in use, as it reaches them."""

    __slots__ = ()
    free_marker: str

    def __iter__(self) -> Iterator[T]:
        record, sve = self._table.item, self._save.sve
        marker = record.members[self.free_marker].offset
        for index, offset in enumerate(
            range(self._offset, self._offset + self._table.size, record.size)
        ):
            if sve[offset + marker] != 0xFF:
                yield self._item(index, offset)

    def __len__(self) -> int:
        return sum(1 for _ in self)
