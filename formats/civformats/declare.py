"""The field types that layouts are built from.

construct's own `PaddedString`, `FlagsEnum` and `Flag` rewrite bytes that they do not understand.
These types preserve every bit, record what a field means, and can read or write one field in place.
"""

import unicodedata
from collections.abc import Mapping
from functools import cache
from struct import unpack_from
from typing import Any, Literal, NamedTuple

from construct import Array, Bytes, BytesInteger, Struct

from civformats.errors import FormatError


class Part(NamedTuple):
    """Some bits of a number. Without a `value_type`, it is a flag."""

    mask: int
    value_type: str = ""

    @property
    def shift(self) -> int:
        return (self.mask & -self.mask).bit_length() - 1

    def take(self, number: int) -> int:
        """Return this part of a number."""
        return (number & self.mask) >> self.shift

    def put(self, number: int, value: int) -> int:
        """Return a number with this part replaced."""
        if (value << self.shift) & ~self.mask:
            raise FormatError(f"{value} does not fit in the bits {self.mask:#x}")
        return number & ~self.mask | value << self.shift


Parts = Mapping[str | int, Part]


def is_padding(data: bytes) -> bool:
    """Return whether bytes are padding from DOS tools or file transfers: zeros and Ctrl-Z."""
    return not data.strip(b"\0\x1a")


class Number(BytesInteger):  # type: ignore[misc]
    """An integer. `value_type` names its range and values, and `index_type` those of its parts."""

    def __init__(
        self,
        size: int,
        value_type: str = "",
        *,
        signed: bool = False,
        order: Literal["little", "big"] = "little",
        parts: Parts | None = None,
        index_type: str = "",
    ) -> None:
        super().__init__(size, signed=signed, swapped=order == "little")
        self.size = size
        self.value_type = value_type
        self.order = order
        # The format for `struct`, which is the fastest way to read the usual sizes.
        letter = {1: "B", 2: "H", 4: "I"}.get(size, "")
        self.code = ("<" if order == "little" else ">") + (letter.lower() if signed else letter)
        self.index_type = index_type
        self.lowest = -(1 << 8 * size - 1) if signed else 0
        self.highest = self.lowest + (1 << 8 * size) - 1
        self.parts = dict(parts or {})
        known = sum(part.mask for part in self.parts.values())
        unknown = [bit for bit in range(8 * size) if parts and not known >> bit & 1]
        self.unknown_bits = {f"bit{bit}": Part(1 << bit) for bit in unknown}
        self.parts.update(self.unknown_bits.items())
        self.all_flags = not any(part.value_type for part in self.parts.values())

    def read(self, buffer: bytes | bytearray, offset: int) -> int:
        return int.from_bytes(buffer[offset : offset + self.size], self.order, signed=self.signed)

    def write(self, buffer: bytearray, offset: int, value: int) -> None:
        if not self.lowest <= value <= self.highest:
            raise FormatError(
                f"{value} does not fit: the field holds {self.lowest}..{self.highest}"
            )
        if self.size == 1:
            buffer[offset] = value & 0xFF
        else:
            data = value.to_bytes(self.size, self.order, signed=self.signed)
            buffer[offset : offset + self.size] = data

    def wrap(self, value: int) -> int:
        """Return a value after overflow in this field."""
        return (value - self.lowest) % (1 << 8 * self.size) + self.lowest


class Text(Bytes):  # type: ignore[misc]
    """A string that ends at the first NUL. Padding and the bytes after the NUL are preserved."""

    def __init__(self, size: int, code_page: str) -> None:
        super().__init__(size)
        self.code_page = code_page
        self.size = size

    def read(self, buffer: bytes | bytearray, offset: int) -> str:
        encoded = buffer[offset : offset + self.size].partition(b"\0")[0]
        # Windows-1252 has no character for five bytes.
        return encoded.decode(self.code_page, "replace").rstrip(" ")

    def write(self, buffer: bytearray, offset: int, text: str) -> None:
        if not isinstance(text, str):
            raise FormatError(f"expected a string, not {repr(text)[:80]}")
        # macOS passes an accent as a separate character.
        text = unicodedata.normalize("NFC", text)
        try:
            encoded = text.encode(self.code_page)
        except UnicodeEncodeError as error:
            raise FormatError(
                f"this edition of the game has no character {text[error.start]!r}"
            ) from None
        if b"\0" in encoded:
            raise FormatError("text cannot contain a NUL character")
        if len(encoded) >= self.size:
            raise FormatError(f"{text!r} is too long: the field holds {self.size - 1} characters")
        buffer[offset : offset + len(encoded) + 1] = encoded + b"\0"


class SkippedText(Text):
    """The place of a name in the DOS layout, which the Windows game neither saves nor loads."""

    def read(self, buffer: bytes | bytearray, offset: int) -> str:
        return ""

    def write(self, buffer: bytearray, offset: int, text: str) -> None:
        raise FormatError("the Windows game does not store this name, so it cannot be changed")


class Table(Array):  # type: ignore[misc]
    """An array. `index_type` names what its index refers to."""

    def __init__(self, count: int, item: Any, index_type: str = "") -> None:
        super().__init__(count, item)
        self.item = item
        self.index_type = index_type
        self.size: int = count * item.size
        # The format for `struct`, if it can read all items at once.
        letter = item.code[1:] if isinstance(item, Number) else ""
        self._code = letter and f"{item.code[0]}{count}{letter}"

    def read(self, buffer: bytes | bytearray, offset: int) -> list[Any]:
        if self._code:
            return list(unpack_from(self._code, buffer, offset))
        return [
            self.item.read(buffer, at) for at in range(offset, offset + self.size, self.item.size)
        ]


class Member(NamedTuple):
    """A field of a record, with its offset and description."""

    offset: int
    field: Any
    doc: str


class Record(Struct):  # type: ignore[misc]
    """A fixed-size struct that knows the offset of each of its fields."""

    def __init__(self, *fields: Any) -> None:
        super().__init__(*fields)
        self.members: dict[str, Member] = {}
        self.size = 0
        for named in fields:
            field = named
            while not isinstance(field, Number | Text | Table | Record):
                field = field.subcon
            self.members[named.name] = Member(self.size, field, named.docs)
            self.size += field.size


@cache
def i16(value_type: str = "") -> Number:
    return Number(2, value_type, signed=True)


@cache
def i8(value_type: str = "") -> Number:
    return Number(1, value_type, signed=True)


@cache
def u8(value_type: str = "") -> Number:
    return Number(1, value_type)


def flags(size: int, names: str) -> Number:
    """Declare named flags from bit 0 upward."""
    return Number(size, parts={name: Part(1 << bit) for bit, name in enumerate(names.split())})


def flag_per(index_type: str, ids: range, size: int) -> Number:
    """Declare a flag for each id, from bit 0 upward."""
    return Number(
        size, parts={key: Part(1 << bit) for bit, key in enumerate(ids)}, index_type=index_type
    )
