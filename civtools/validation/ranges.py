"""Indexes and positions that are out of range."""

from collections.abc import Iterator, Mapping
from functools import cache
from struct import unpack_from
from typing import Any, NamedTuple

from civformats.declare import Member, Number, Part, Table
from civformats.history import ENTRIES
from civformats.sve import CITY, UNIT
from civtools.common.wording import join_and
from civtools.model import tables
from civtools.model.members import civ_members, game_members
from civtools.model.names import Names
from civtools.model.paths.nodes import Key
from civtools.model.save import City, SaveData
from civtools.model.vocabulary import Vocabulary
from civtools.rules.spawn import possible_tribes
from civtools.validation.finding import Finding

_GAME = {
    "human": "human-range",
    "difficulty": "game-range",
    "researching": "game-range",
    "opponents": "game-range",
}
_CIV = dict.fromkeys(("government", "start_x", "advance_source"), "civ-range")
_UNIT = {"type": "unit-type", "x": "unit-position", "y": "unit-position", "home": "unit-home"}
_ORDERS = dict.fromkeys(("goto_x", "goto_y"), "unit-position")
_CITY = {
    "owner": "city-owner",
    "x": "city-position",
    "y": "city-position",
    "size": "city-size",
    "production": "city-production",
    "garrison": "city-garrison",
    "routes": "city-route",
}


class _Number(NamedTuple):
    """A number in a record, or a part of one."""

    keys: tuple[Key, ...]
    offset: int
    format: str
    part: Part | None
    value_type: str


@cache
def _numbers_in(field: Any, offset: int, keys: tuple[Key, ...]) -> list[_Number]:
    """Return the numbers of a declared field, whose path ends in some keys."""
    if isinstance(field, Table):
        size = field.item.size
        return [
            number
            for index in range(field.count)
            for number in _numbers_in(field.item, offset + index * size, (*keys, index))
        ]
    if not isinstance(field, Number):
        return []
    if not field.parts:
        return [_Number(keys, offset, field.code, None, field.value_type)]
    return [
        _Number((*keys, key), offset, field.code, part, part.value_type)
        for key, part in field.parts.items()
    ]


class _Invalid(NamedTuple):
    """A number that its type does not allow."""

    keys: tuple[Key, ...]
    value: int
    vocabulary: Vocabulary
    code: str

    def finding(self, record: tuple[Key, ...], subject: str) -> Finding:
        field = self.keys[-1] if isinstance(self.keys[-1], str) else self.keys[-2]
        message = f"Invalid {field} for {subject}: {self.value}"
        if self.vocabulary.numbers:
            message += f" (allowed: {self.vocabulary.describe()})"
        return Finding(self.code, (*record, *self.keys), message)


class _RangeCheck:
    """The check of one kind of record. `codes` maps each field to check to its finding code."""

    def __init__(self, names: Names, members: Mapping[str, Member], codes: Mapping[str, str]):
        self._numbers = [
            (*number[:-1], names[number.value_type], code)
            for name, code in codes.items()
            for number in _numbers_in(members[name].field, members[name].offset, (name,))
        ]

    def run(self, data: bytes | bytearray, base: int = 0) -> Iterator[_Invalid]:
        """Find the invalid numbers in the record at an offset."""
        for keys, offset, format, part, vocabulary, code in self._numbers:
            value = unpack_from(format, data, base + offset)[0]
            if part:
                value = part.take(value)
            if not vocabulary.allows(value):
                yield _Invalid(keys, value, vocabulary, code)


def verify_game(save: SaveData) -> Iterator[Finding]:
    """Find settings and wonders' cities that are out of range."""
    names = Names(save)
    for invalid in _RangeCheck(names, game_members(save.edition), _GAME).run(save.sve):
        yield invalid.finding(("game",), "the game")
    for wonder, name in tables.WONDERS.items():
        if not names["wonder_site"].allows(site := save.wonders[wonder]):
            message = f"{name} is in city slot {site}, which has no city"
            yield Finding("wonder-site", ("wonders", wonder), message)


def verify_unit_types(save: SaveData) -> Iterator[Finding]:
    """Find unit types with a garbled name, or a number out of range."""
    members = save.edition.layout.members["unit_types"].field.item.members
    check = _RangeCheck(Names(save), members, dict.fromkeys(members, "unit-type-range"))
    for row in save.unit_types:
        address, title = ("unit_types", row.slot), save.unit_types.title_of(row.slot)
        if not save.is_windows and not _is_a_name(row.bytes_of("name")):
            title = f"unit type {row.slot}"
            yield Finding("unit-type-range", (*address, "name"), f"Garbled name for {title}")
        for invalid in check.run(save.sve, row.offset):
            yield invalid.finding(address, title)


def _is_a_name(field: bytes) -> bool:
    name, ending, _ = field.partition(b"\0")
    return bool(name and ending) and min(name) >= ord(" ")


def verify_civs(save: SaveData) -> Iterator[Finding]:
    """Find civs with a field out of range, or a tribe that their slot cannot have."""
    names = Names(save)
    for civ in save.civs:
        # The game never reads these fields for a slot that is not in play.
        if civ.in_play and not civ.is_barbarian:
            check = _RangeCheck(names, civ_members(save.edition, civ.slot), _CIV)
            for invalid in check.run(save.sve):
                yield invalid.finding(("civs", civ.slot), f"the {civ.title}")
        tribes = possible_tribes(civ)
        if civ.tribe not in tribes:
            message = (
                f"Civ slot {civ.slot} has tribe {civ.tribe}, but must have {join_and(tribes, 'or')}"
            )
            yield Finding("civ-tribe", ("civs", civ.slot, "tribe"), message)


def verify_cities(save: SaveData) -> Iterator[Finding]:
    """Find cities with a field out of range, and cities that share a tile."""
    check = _RangeCheck(Names(save), CITY.members, _CITY)
    first_on_tile: dict[tuple[int, int], City] = {}
    for city in save.cities:
        for invalid in check.run(save.sve, city.offset):
            yield invalid.finding(("cities", city.slot), city.title)
        if (first := first_on_tile.setdefault(city.position, city)) is not city:
            message = f"{city.title} and {first.title} are both at {city.position}"
            yield Finding("city-position", ("cities", city.slot), message)


def verify_units(save: SaveData) -> Iterator[Finding]:
    """Find units with a field out of range."""
    names = Names(save)
    without_order = _RangeCheck(names, UNIT.members, _UNIT)
    with_order = _RangeCheck(names, UNIT.members, _UNIT | _ORDERS)
    for unit in save.units:
        check = without_order if unit.goto_x == tables.NO_ORDER else with_order
        for invalid in check.run(save.sve, unit.offset):
            address = ("civs", unit.civ.slot, "units", unit.slot)
            yield invalid.finding(address, f"the {unit.civ.possessive} {unit.title}")


def verify_history(save: SaveData) -> Iterator[Finding]:
    """Find log entries with a field out of range, and a log that has the wrong length."""
    names, checks = Names(save), {}
    for kind, record in ENTRIES.items():
        codes = {name: "history-range" for name in record.members if name != "head"}
        checks[kind] = _RangeCheck(names, record.members, codes)
    entries = save.history
    for index, entry in enumerate(entries):
        for invalid in checks[entry.kind].run(entry.data):
            yield invalid.finding(("history", index), f"log entry {index}")
    readable, length = entries[-1].end if entries else 0, save.game.history_length
    if readable != length:
        message = f"The event log should have {length} bytes, but its entries end after {readable}"
        yield Finding("history-broken", ("game", "history_length"), message)
