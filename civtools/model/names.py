"""The names that depend on a save: its civs, cities and unit types, and values based on them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, ClassVar, SupportsIndex

from civformats.sve import CITY, UNIT_TYPES
from civtools.common.arguments import describe_value
from civtools.common.errors import CivError, Code
from civtools.model import tables
from civtools.model.buffers import SaveBytes
from civtools.model.ids import (
    Advance,
    Building,
    Difficulty,
    Domain,
    GameId,
    Government,
    Terrain,
    UnitId,
    Wonder,
)
from civtools.model.tables import NONE
from civtools.model.vocabulary import FIXED_VOCABULARIES, Vocabulary

# The enum for each value type whose stored numbers are ids.
ID_KINDS: dict[str, type[GameId]] = {
    **dict.fromkeys(("advance", "advance_or_none", "prerequisite"), Advance),
    **dict.fromkeys(("unit_type", "unit_type_or_none", "production", "garrison"), UnitId),
    "building": Building,
    "wonder": Wonder,
    "terrain": Terrain,
    "difficulty": Difficulty,
    "government": Government,
    "domain": Domain,
}


_STOCK_UNITS = list(UnitId.titles().items())


def _of_each_city(save: SaveBytes, name: str) -> bytes:
    """Return a one-byte field of every city slot."""
    start, table, _ = save.edition.layout.members["cities"]
    return bytes(save.sve[start + CITY.members[name].offset : start + table.size : CITY.size])


def name_sources(save: SaveBytes) -> list[bytes]:
    """Return all bytes that names are read from. A `Names` is valid while these are unchanged."""
    parts = [_of_each_city(save, "status"), _of_each_city(save, "name_id")]
    for name in ("city_names", "unit_types", "name", "adjective", "tribe", "human"):
        start, field, _ = save.edition.layout.members[name]
        parts.append(bytes(save.sve[start : start + field.size]))
    return parts


def _cities(names: Names) -> Vocabulary:
    sve, members = names.save.sve, names.save.edition.layout.members
    statuses = _of_each_city(names.save, "status")
    name_ids = _of_each_city(names.save, "name_id")
    texts, text = members["city_names"].offset, members["city_names"].field.item
    in_use = (slot for slot, status in enumerate(statuses) if status != tables.FREE_CITY)
    return Vocabulary(
        "city", {slot: text.read(sve, texts + name_ids[slot] * text.size) for slot in in_use}
    )


def _city_names(names: Names) -> Vocabulary:
    return Vocabulary("city name", dict(enumerate(names.save.read("city_names"))))


def unit_type_name(save: SaveBytes, slot: int) -> str:
    """Return a unit type's name. A Windows save has none, so it gets the standard one."""
    if save.is_windows:
        return UnitId(slot).title
    start, table, _ = save.edition.layout.members["unit_types"]
    offset, text, _ = table.item.members["name"]
    return str(text.read(save.sve, start + slot * table.item.size + offset))


def _unit_types(names: Names) -> Vocabulary:
    titles = {slot: unit_type_name(names.save, slot) for slot in range(UNIT_TYPES)}
    return Vocabulary("unit type", titles, stock=_STOCK_UNITS)


def _civs(names: Names) -> Vocabulary:
    save = names.save
    aliases = [*enumerate(save.read("adjective")), *enumerate(tables.COLORS)]
    aliases += [(save.read("human"), "human"), (tables.COLORS.index("gray"), "grey")]
    stock = [(tables.BARBARIANS, "Barbarians"), (tables.BARBARIANS, "Barbarian")]
    for slot, tribe in enumerate(map(tables.TRIBES.get, save.read("tribe"))):
        stock += [(slot, tribe.name), (slot, tribe.adjective)] if tribe else []
    return Vocabulary("civ", dict(enumerate(save.read("name"))), aliases=aliases, stock=stock)


def _productions(names: Names) -> Vocabulary:
    buildings = {-key: name for key, name in tables.BUILDINGS.items()}
    wonders = {-len(buildings) - key: name for key, name in tables.WONDERS.items()}
    return names["unit_type"].plus(buildings | wonders, "unit, building or wonder")


def _garrisons(names: Names) -> Vocabulary:
    types = names["unit_type"]
    veterans = {
        key | tables.GARRISON_VETERAN: f"veteran {name}" for key, name in types.names.items()
    }
    garrisons = types.plus({tables.NO_GARRISON: "none", **veterans})
    garrisons.stock = [
        *types.stock,
        *((key | tables.GARRISON_VETERAN, f"veteran {name}") for key, name in types.stock),
    ]
    return garrisons


_FROM_SAVE: dict[str, Callable[[Names], Vocabulary]] = {
    "civ": _civs,
    "city": _cities,
    "city_name": _city_names,
    "unit_type": _unit_types,
    "civ_or_nobody": lambda names: names["civ"].plus({tables.BARBARIANS: "nobody"}),
    "city_or_none": lambda names: names["city"].plus({NONE: "none"}),
    "unit_type_or_none": lambda names: names["unit_type"].plus({NONE: "none"}),
    "wonder_site": lambda names: names["city"].plus(
        {NONE: "not built", tables.WONDER_DESTROYED: "destroyed"}
    ),
    "source": lambda names: names["civ"].plus(
        {
            tables.BARBARIANS: "itself",
            tables.FROM_LIBRARY: "Great Library",
            tables.NO_SOURCE: "none",
        }
    ),
    "production": _productions,
    "garrison": _garrisons,
}


class Names:
    """The vocabularies of one save, each read once. Create a new one after names have changed."""

    def __init__(self, save: SaveBytes, given: Mapping[str, Vocabulary] | None = None) -> None:
        self.save = save
        self._known = {**FIXED_VOCABULARIES, **(given or {})}

    def __getitem__(self, value_type: str) -> Vocabulary:
        if value_type not in self._known:
            self._known[value_type] = _FROM_SAVE[value_type](self)
        return self._known[value_type]

    def number(self, value_type: str, value: object, code: Code = "bad-value") -> int:
        """Return the stored number for a number, a name, an id, a record or None."""
        if isinstance(value, GameId) and type(value) is not ID_KINDS.get(value_type):
            value = value.title
        vocabulary = self[value_type]
        if isinstance(value, str):
            return vocabulary.find(value)
        if isinstance(value, SupportsIndex) and not isinstance(value, bool):
            # A numpy array has `__index__` too, but only one with a single integer supports it.
            with suppress(TypeError):
                return value.__index__()
        if value is None and "none" in vocabulary.names.values():
            return vocabulary.find("none")
        if isinstance(value, SlotRecord) and value.noun == vocabulary.noun:
            return value.slot
        expected = f"the {vocabulary.noun}'s name or number" if vocabulary.names else "an integer"
        raise CivError(f"expected {expected}, not {describe_value(value)}", code)


class SlotRecord:
    """A record that other fields refer to by its slot: a civ, a city, a unit or a unit type."""

    __slots__ = ()
    argument_description = "a record of a save"
    noun: ClassVar[str]
    slot: int


# The values that a numeric field accepts: a number, a name, a record, or None for "none".
Named = int | str | SlotRecord | None


def number_of(
    save: SaveBytes | Names, value_type: str, value: Any, code: Code = "bad-value"
) -> int:
    """Call `Names.number`, with a fast path for the plain numbers that the rules pass."""
    if type(value) is int or type(value) is ID_KINDS.get(value_type):
        return int(value)
    return (save if isinstance(save, Names) else Names(save)).number(value_type, value, code)
