"""The flags of a field as a set."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, MutableSet
from functools import cache
from typing import Any, TypeVar

from civformats.declare import Number
from civtools.common.errors import OutOfRangeError
from civtools.common.name_match import as_integer, normalize_name, unknown_name
from civtools.model.buffers import SaveBytes, put
from civtools.model.ids import GameId
from civtools.model.names import ID_KINDS, Named, Names, number_of
from civtools.model.prerequisites import PREREQUISITES

K = TypeVar("K", bound=int | str)


class FlagSet(MutableSet[K]):
    """The flags that are set: ids as in `city.buildings`, or names as in `game.options`.

    An id can be given by name, as in `"Palace" in city.buildings`. An unknown name raises an error,
    so that a typo is never mistaken for a flag that is not set.
    """

    __slots__ = ("_number", "_offset", "_save")

    def __init__(self, save: SaveBytes, number: Number, offset: int) -> None:
        self._save, self._number, self._offset = save, number, offset

    @property
    def bits(self) -> int:
        return self._number.read(self._save.sve, self._offset)

    @bits.setter
    def bits(self, value: int) -> None:
        put(self._number, self._save.sve, self._offset, number_of(self._save, "", value))

    def _store(self, bits: int) -> None:
        self._number.write(self._save.sve, self._offset, bits)

    def _mask(self, key: object) -> int:
        return _mask(self._save, self._number, key)

    def _mask_of_all(self, keys: Iterable[object]) -> int:
        return bits_of(self._save, self._number, keys)

    def __contains__(self, key: object) -> bool:
        return bool(self.bits & _mask(self._save, self._number, key))

    def __iter__(self) -> Iterator[K]:
        bits = self.bits
        return (key for key, mask in _masks(self._number).items() if bits & mask)

    def __len__(self) -> int:
        return (self.bits & _all_flags(self._number)).bit_count()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, FlagSet | set | frozenset):
            return NotImplemented
        return self._mask_of_all(self) == self._mask_of_all(other)

    def _names(self) -> list[str | int]:
        words = Names(self._save)[self._number.index_type]
        return [key if isinstance(key, str) else words.word(key) for key in self]

    def __repr__(self) -> str:
        return f"{{{', '.join(map(repr, self._names()))}}}"

    def __str__(self) -> str:
        return ", ".join(map(str, self._names())) or "none"

    @classmethod
    def _from_iterable(cls, keys: Iterable[Any]) -> set[Any]:
        return set(keys)

    def add(self, key: Named) -> None:
        self._store(self.bits | _mask(self._save, self._number, key))

    def discard(self, key: Named) -> None:
        self._store(self.bits & ~self._mask(key))

    def update(self, keys: Iterable[Named]) -> None:
        """Set these flags and keep the others."""
        self.bits |= self._mask_of_all(keys)

    def set_to(self, key: Named, present: bool) -> None:
        """Set one flag, or clear it."""
        if present:
            self.add(key)
        else:
            self.discard(key)

    def assign(self, keys: Iterable[Named]) -> None:
        """Set these flags and clear the others. Bits that are not flags are kept."""
        self.bits = self.bits & ~self._mask_of_all(self) | self._mask_of_all(keys)

    def become(self, keys: Iterable[Named]) -> None:
        """Set these flags and clear the rest of the field, as the game does."""
        self.bits = self._mask_of_all(keys)


@cache
def _masks(number: Number) -> dict[Any, int]:
    """Return each flag's mask. A field with ids lists only those, so all keys have one type."""
    ids = {key: part.mask for key, part in number.parts.items() if isinstance(key, int)}
    kind = ID_KINDS.get(number.index_type, int)
    named = {key: part.mask for key, part in number.parts.items() if not part.value_type}
    return {kind(key): mask for key, mask in ids.items()} or named


@cache
def _all_flags(number: Number) -> int:
    return sum(_masks(number).values())


def _mask(save: SaveBytes | Names, number: Number, given: object) -> int:
    key: int | str | None = None
    if type(given) is int:
        key = given
    elif isinstance(given, str):
        flags = (key for key, part in number.parts.items() if not part.value_type)
        names = {normalize_name(name): name for name in flags if isinstance(name, str)}
        key = names.get(normalize_name(given))
        if key is None and not number.index_type:
            raise unknown_name("flag", given, names.values())
    if key is None:
        key = number_of(save, number.index_type, given)
    part = number.parts.get(key)
    if part is None or part.value_type:
        raise OutOfRangeError(f"there is no {number.index_type or 'flag'} {key}")
    return part.mask


def bits_of(save: SaveBytes | Names, number: Number, value: object) -> int:
    """Return a field's bits from a number, a collection of flags, or comma-separated names."""
    if isinstance(value, str) and normalize_name(value) == "all" and number.index_type == "advance":
        value = list(PREREQUISITES)
    if isinstance(value, str) and as_integer(value) is None:
        value = [] if normalize_name(value) == "none" else value.split(",")
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        return sum({_mask(save, number, key) for key in value})
    if isinstance(value, GameId):
        return _mask(save, number, value)
    return number_of(save, "", value)
