"""Typed attributes over the loaded bytes. Nothing is decoded in advance, so nothing can be lost."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from struct import unpack_from
from typing import Any, Generic, TypeVar

from civformats.declare import Member
from civtools.common.name_match import as_flag
from civtools.model.buffers import SaveBytes, put
from civtools.model.flags import bits_of
from civtools.model.geometry import Position
from civtools.model.ids import GameId
from civtools.model.names import Named, number_of

T = TypeVar("T")
IdT = TypeVar("IdT", bound=GameId)


class RecordView:
    """A record. Its attributes get their offset and type from the layout, by name.

    Two views are equal if they show the same record of equal saves.
    """

    __slots__ = ("_base", "_buffer", "_members", "save")

    def __init__(
        self,
        save: SaveBytes,
        members: Mapping[str, Member],
        base: int,
        buffer: bytearray | None = None,
    ) -> None:
        self.save = save
        self._members = members
        self._base = base
        self._buffer = save.sve if buffer is None else buffer

    @property
    def offset(self) -> int:
        """The offset of its first field."""
        return self._base + next(iter(self._members.values())).offset

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RecordView) or type(other) is not type(self):
            return NotImplemented
        return self.offset == other.offset and self.save == other.save

    def __hash__(self) -> int:
        return hash(self.offset)

    def bytes_of(self, field: str) -> bytes:
        """Return the bytes that store a field."""
        offset, declared, _ = self._members[field]
        return bytes(self._buffer[self._base + offset : self._base + offset + declared.size])

    def add(self, field: str, amount: int) -> None:
        """Add to a number, wrapping around on overflow as the game does."""
        setattr(self, field, self._members[field].field.wrap(getattr(self, field) + amount))


class _Attribute:
    def __init__(self, field: str = "") -> None:
        self.field = field

    def __set_name__(self, owner: type[RecordView], name: str) -> None:
        self.name = name
        self.field = self.field or name


class Int(_Attribute):
    """A number, which can also be set by its name."""

    def __get__(self, view: RecordView, owner: object = None) -> int:
        member = view._members[self.field]
        # This is the hottest path, and `unpack_from` is twice as fast as `field.read`.
        value: int = unpack_from(member.field.code, view._buffer, view._base + member.offset)[0]
        return value

    def __set__(self, view: RecordView, value: Named | Iterable[str]) -> None:
        offset, field, _ = view._members[self.field]
        if type(value) is int:
            number = value
        elif field.parts:
            number = bits_of(view.save, field, value)
        else:
            number = number_of(view.save, field.value_type, value)
        put(field, view._buffer, view._base + offset, number)


class Id(Int, Generic[IdT]):
    """A number that is read as a member of its enum."""

    def __init__(self, kind: type[IdT]) -> None:
        super().__init__()
        self._of = cache(kind.of)

    def __get__(self, view: RecordView, owner: object = None) -> IdT:
        member = view._members[self.field]
        return self._of(unpack_from(member.field.code, view._buffer, view._base + member.offset)[0])


class Str(_Attribute):
    """A string."""

    def __get__(self, view: RecordView, owner: object = None) -> str:
        offset, field, _ = view._members[self.field]
        return str(field.read(view._buffer, view._base + offset))

    def __set__(self, view: RecordView, value: str) -> None:
        offset, field, _ = view._members[self.field]
        put(field, view._buffer, view._base + offset, value)


class Bits(_Attribute):
    """A named part of the number `field`."""

    def __init__(self, field: str, part: str = "") -> None:
        super().__init__(field)
        self.part = part

    def __set_name__(self, owner: type[RecordView], name: str) -> None:
        super().__set_name__(owner, name)
        self.part = self.part or name

    def __get__(self, view: RecordView, owner: object = None) -> int:
        offset, number, _ = view._members[self.field]
        whole = number.read(view._buffer, view._base + offset)
        return int(number.parts[self.part].take(whole))

    def __set__(self, view: RecordView, value: Named) -> None:
        offset, number, _ = view._members[self.field]
        part = number.parts[self.part]
        bits = number_of(view.save, part.value_type, value)
        put(number, view._buffer, view._base + offset, bits, part)


class Flag(Bits):
    """One bit of the number `field`."""

    def __get__(self, view: RecordView, owner: object = None) -> bool:
        member = view._members[self.field]
        whole = unpack_from(member.field.code, view._buffer, view._base + member.offset)[0]
        return bool(whole & member.field.parts[self.part].mask)

    def __set__(self, view: RecordView, value: Named) -> None:
        member = view._members[self.field]
        offset, mask = view._base + member.offset, member.field.parts[self.part].mask
        whole = unpack_from(member.field.code, view._buffer, offset)[0]
        is_set = value if type(value) is bool else as_flag(value)
        member.field.write(view._buffer, offset, whole | mask if is_set else whole & ~mask)


class Nested(_Attribute, Generic[T]):
    """A field that is read as a collection. Assigning to it replaces all of its items."""

    def __init__(self, show: Callable[[Any, Any, int], T]) -> None:
        super().__init__()
        self.show = show

    def __get__(self, view: RecordView, owner: object = None) -> T:
        offset, field, _ = view._members[self.field]
        return self.show(view.save, field, view._base + offset)

    def __set__(self, view: RecordView, items: Iterable[Any]) -> None:
        shown: Any = self.__get__(view)
        if not hasattr(shown, "assign"):
            raise AttributeError(f"{self.name} cannot be replaced; set its items instead")
        shown.assign(items)


# Looking a position up is faster than creating it.
_position = cache(Position)


class Place:
    """The fields `x` and `y` as one position."""

    def __get__(self, view: RecordView, owner: object = None) -> Position:
        members, at = view._members, view._base
        return _position(
            view._buffer[at + members["x"].offset], view._buffer[at + members["y"].offset]
        )

    def __set__(self, view: RecordView, place: tuple[int, int] | str) -> None:
        for name, number in zip("xy", Position.of(place), strict=True):
            setattr(view, name, number)
