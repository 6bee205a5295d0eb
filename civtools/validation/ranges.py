"""Indexes and positions that are out of range."""

from collections.abc import Iterator, Mapping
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


class _Limit(NamedTuple):
    """A number in a record, with the values that it may have and the code of its finding."""

    keys: tuple[Key, ...]
    offset: int
    format: str
    part: Part | None
    vocabulary: Vocabulary
    code: str

    def finding(self, record: tuple[Key, ...], subject: str, number: int) -> Finding:
        field = self.keys[-1] if isinstance(self.keys[-1], str) else self.keys[-2]
        message = f"Invalid {field} for {subject}: {number}"
        if self.vocabulary.numbers:
            message += f" (allowed: {self.vocabulary.describe()})"
        return Finding(self.code, (*record, *self.keys), message)


def _limits(names: Names, members: Mapping[str, Member], codes: Mapping[str, str]) -> list[_Limit]:
    """Return the limits of a kind of record. `codes` maps each field to check to its code."""

    def within(keys: tuple[Key, ...], field: Any, offset: int, code: str) -> Iterator[_Limit]:
        if isinstance(field, Table):
            for index in range(field.count):
                yield from within(
                    (*keys, index), field.item, offset + index * field.item.size, code
                )
        elif isinstance(field, Number) and field.parts:
            for key, part in field.parts.items():
                yield _Limit((*keys, key), offset, field.code, part, names[part.value_type], code)
        elif isinstance(field, Number):
            yield _Limit(keys, offset, field.code, None, names[field.value_type], code)

    return [
        limit
        for name, code in codes.items()
        for limit in within((name,), members[name].field, members[name].offset, code)
    ]


def _exceeded(
    limits: list[_Limit], data: bytes | bytearray, base: int
) -> Iterator[tuple[_Limit, int]]:
    """Yield the limits that a record at an offset exceeds, each with the invalid number."""
    for limit in limits:
        number = unpack_from(limit.format, data, base + limit.offset)[0]
        if limit.part:
            number = limit.part.take(number)
        if not limit.vocabulary.allows(number):
            yield limit, number


def verify_game(save: SaveData) -> Iterator[Finding]:
    """Find settings and wonders' cities that are out of range."""
    names = Names(save)
    for limit, number in _exceeded(_limits(names, game_members(save.edition), _GAME), save.sve, 0):
        yield limit.finding(("game",), "the game", number)
    for wonder, name in tables.WONDERS.items():
        if not names["wonder_site"].allows(site := save.wonders[wonder]):
            message = f"{name} is in city slot {site}, which has no city"
            yield Finding("wonder-site", ("wonders", wonder), message)


def verify_unit_types(save: SaveData) -> Iterator[Finding]:
    """Find unit types with a garbled name, or a number out of range."""
    members = save.edition.layout.members["unit_types"].field.item.members
    limits = _limits(Names(save), members, dict.fromkeys(members, "unit-type-range"))
    for row in save.unit_types:
        address, title = ("unit_types", row.slot), save.unit_types.title_of(row.slot)
        if not save.is_windows and not _is_a_name(row.bytes_of("name")):
            title = f"unit type {row.slot}"
            yield Finding("unit-type-range", (*address, "name"), f"Garbled name for {title}")
        for limit, number in _exceeded(limits, save.sve, row.offset):
            yield limit.finding(address, title, number)


def _is_a_name(field: bytes) -> bool:
    name, ending, _ = field.partition(b"\0")
    return bool(name and ending) and min(name) >= ord(" ")


def verify_civs(save: SaveData) -> Iterator[Finding]:
    """Find civs with a field out of range, or a tribe that their slot cannot have."""
    names = Names(save)
    for civ in save.civs:
        # The game never reads these fields for a slot that is not in play.
        if civ.in_play and not civ.is_barbarian:
            limits = _limits(names, civ_members(save.edition, civ.slot), _CIV)
            for limit, number in _exceeded(limits, save.sve, 0):
                yield limit.finding(("civs", civ.slot), f"the {civ.title}", number)
        tribes = possible_tribes(civ)
        if civ.tribe not in tribes:
            message = (
                f"Civ slot {civ.slot} has tribe {civ.tribe}, but must have {join_and(tribes, 'or')}"
            )
            yield Finding("civ-tribe", ("civs", civ.slot, "tribe"), message)


def verify_cities(save: SaveData) -> Iterator[Finding]:
    """Find cities with a field out of range, and cities that share a tile."""
    limits = _limits(Names(save), CITY.members, _CITY)
    first_on_tile: dict[tuple[int, int], City] = {}
    for city in save.cities:
        for limit, number in _exceeded(limits, save.sve, city.offset):
            yield limit.finding(("cities", city.slot), city.title, number)
        if (first := first_on_tile.setdefault(city.position, city)) is not city:
            message = f"{city.title} and {first.title} are both at {city.position}"
            yield Finding("city-position", ("cities", city.slot), message)


def verify_units(save: SaveData) -> Iterator[Finding]:
    """Find units with a field out of range."""
    names = Names(save)
    without_order = _limits(names, UNIT.members, _UNIT)
    with_order = _limits(names, UNIT.members, _UNIT | _ORDERS)
    for unit in save.units:
        limits = without_order if unit.goto_x == tables.NO_ORDER else with_order
        for limit, number in _exceeded(limits, save.sve, unit.offset):
            address = ("civs", unit.civ.slot, "units", unit.slot)
            yield limit.finding(address, f"the {unit.civ.possessive} {unit.title}", number)


def verify_history(save: SaveData) -> Iterator[Finding]:
    """Find log entries with a field out of range, and a log that has the wrong length."""
    names, limits = Names(save), {}
    for kind, record in ENTRIES.items():
        codes = {name: "history-range" for name in record.members if name != "head"}
        limits[kind] = _limits(names, record.members, codes)
    entries = save.history
    for index, entry in enumerate(entries):
        for limit, number in _exceeded(limits[entry.kind], entry.data, 0):
            yield limit.finding(("history", index), f"log entry {index}", number)
    readable, length = entries[-1].end if entries else 0, save.game.history_length
    if readable != length:
        message = f"The event log should have {length} bytes, but its entries end after {readable}"
        yield Finding("history-broken", ("game", "history_length"), message)
