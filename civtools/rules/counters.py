"""Recounting the counters and ranks that a save stores."""

from typing import Any

from civformats.layers import LAYERS, PICTURE_WIDTH
from civformats.sve import CONTINENTS, HEIGHT, UNIT_TYPES, WIDTH
from civtools.model import tables
from civtools.model.ids import Terrain, UnitId
from civtools.model.save import Civ, SaveData
from civtools.rules.arithmetic import divide, word

# A field's name, and its index if the field is an array.
CounterKey = tuple[str, int | None]
# The type and the position of a unit or a packed defender.
Force = tuple[int, tuple[int, int]]

GOLD_PER_POINT = 32
POINTS_PER_CITIZEN = 8
SINGLE_COUNTERS = (
    "unit_count",
    "settler_count",
    "city_count",
    "population",
    "military_power",
    "land_count",
)
PER_CONTINENT = ("continent_cities", "continent_attack", "continent_defense")
_COUNTED_TYPES = set(range(UNIT_TYPES)) - {UnitId.NUCLEAR}
_OCEAN = int(Terrain.OCEAN)


def fresh_counts(civ: Civ) -> dict[CounterKey, int]:
    """Return the true value of each of a civ's counters.

    The per-continent counters are included only if there is a map. Units of an unknown type are
    not counted.
    """
    save, cities, (units, packed) = civ.save, civ.cities, _forces(civ)
    forces = units + packed
    strengths = {
        type_id: (save.unit_types[type_id].attack, save.unit_types[type_id].defense)
        for type_id in {type_id for type_id, _ in forces}
    }
    occupied = {city.position for city in cities} | {position for _, position in forces}
    settlers = [type_id for type_id, _ in units].count(int(UnitId.SETTLERS))
    counts: dict[CounterKey, int] = {
        ("unit_count", None): len(units) - settlers,
        ("settler_count", None): settlers,
        ("city_count", None): len(cities),
        ("population", None): sum(city.size for city in cities),
        ("military_power", None): word(sum(sum(strengths[type_id]) for type_id, _ in forces)),
        ("land_count", None): len({(x // 4, y // 4) for x, y in occupied}),
    }
    building = [city.production for city in cities]
    counts |= {("units_building", index): building.count(index) for index in range(UNIT_TYPES)}
    if not save.has_map:
        return counts

    pixels = save.pixels
    continents = {position: _continent_at(pixels, *position) for position in occupied}
    totals = {name: [0] * CONTINENTS for name in PER_CONTINENT}
    for city in cities:
        if (continent := continents[city.position]) is not None:
            totals["continent_cities"][continent] += 1
    for type_id, position in forces:
        if (continent := continents[position]) is not None:
            totals["continent_attack"][continent] += strengths[type_id][0]
            totals["continent_defense"][continent] += strengths[type_id][1]
    for name, row in totals.items():
        counts |= {(name, index): total and word(total) for index, total in enumerate(row)}
    return counts


def _continent_at(pixels: bytearray, x: int, y: int) -> int | None:
    """Return a tile's continent, or None if it is at sea or invalid."""
    pixel = y * PICTURE_WIDTH + x
    if x >= WIDTH or y >= HEIGHT or pixels[LAYERS["terrain"].offset + pixel] == _OCEAN:
        return None
    continent = pixels[LAYERS["continent"].offset + pixel]
    return continent if continent < CONTINENTS else None


def _forces(civ: Civ) -> tuple[list[Force], list[Force]]:
    """Return a civ's units, and the defenders that are packed into its cities."""
    types, xs, ys = (civ.units.column(field) for field in ("type", "x", "y"))
    units = zip(types, zip(xs, ys, strict=True), strict=True)
    packed = [
        (defender & tables.GARRISON_TYPE, city.position)
        for city in civ.cities
        for defender in city.packed_defenders
    ]
    return (
        [force for force in units if force[0] in _COUNTED_TYPES],
        [force for force in packed if force[0] in _COUNTED_TYPES],
    )


def stale_counters(civ: Civ) -> list[str]:
    """Return the names of a civ's counters that differ from their true values."""
    stored: dict[str, Any] = {name: getattr(civ, name) for name in SINGLE_COUNTERS}
    stored |= {name: list(getattr(civ, name)) for name in ("units_building", *PER_CONTINENT)}
    stale = (
        name
        for (name, index), count in fresh_counts(civ).items()
        if count != (stored[name] if index is None else stored[name][index])
    )
    return list(dict.fromkeys(stale))


def cached(civ: Civ, counter: CounterKey) -> int:
    name, index = counter
    return int(getattr(civ, name) if index is None else getattr(civ, name)[index])


def store(civ: Civ, counter: CounterKey, value: int) -> None:
    name, index = counter
    if index is None:
        setattr(civ, name, word(value))
    else:
        getattr(civ, name)[index] = word(value)


def shift(civ: Civ, counter: CounterKey, old_count: int, new_count: int) -> None:
    """Adjust a stored counter by the change in its true value, which preserves any difference.

    If either the result or the true value is not positive, the true value is stored instead,
    because a population of -1 crashes the game.
    """
    if new_count != old_count:
        shifted = cached(civ, counter) + new_count - old_count
        store(civ, counter, shifted if shifted > 0 and new_count > 0 else new_count)


def rank_parts(civ: Civ) -> tuple[int, int, int, int]:
    """Return a civ's rank points for its gold, population, advances and units."""
    tallies = zip(civ.save.unit_types, civ.units_active, strict=True)
    army = sum(stats.cost * count for stats, count in tallies)
    gold = divide(civ.treasury, GOLD_PER_POINT)
    return gold, POINTS_PER_CITIZEN * civ.population, civ.advance_count, army


def rank_score(civ: Civ) -> int:
    """Return the score by which the game ranks a civ."""
    return word(sum(rank_parts(civ))) if civ.active else 0


def refresh_ranks(save: SaveData) -> None:
    scores = {civ.slot: rank_score(civ) for civ in save.civs.nations}
    ranked = sorted((slot for slot in scores if scores[slot] >= 0), key=lambda slot: -scores[slot])
    for place, slot in enumerate(ranked):
        # Civs with negative scores are not ranked, and the last ranked civ always ends at rank 1.
        save.civs[slot].rank = 1 if slot == ranked[-1] else len(scores) - place


def recount_civ(civ: Civ) -> None:
    """Set a civ's stored counters to their true values."""
    for counter, value in fresh_counts(civ).items():
        store(civ, counter, value)


def refresh_counters(save: SaveData) -> None:
    """Recount each living civ and then update the ranks, as a full turn does."""
    for civ in save.civs:
        if civ.active:
            recount_civ(civ)
    refresh_ranks(save)
