"""Recounting the counters and ranks that a save stores."""

from collections.abc import Iterator
from functools import cache

from civformats.sve import CONTINENTS, UNIT_TYPES
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import UnitId
from civtools.model.save import Civ, SaveData
from civtools.rules.arithmetic import divide, word

# A field's name, and its index if the field is an array.
CounterKey = tuple[str, int | None]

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


def fresh_counts(civ: Civ) -> dict[CounterKey, int]:
    """Return the true value of each of a civ's counters.

    The per-continent counters are included only if there is a map. Units of an unknown type are
    not counted.
    """
    save, cities = civ.save, civ.cities
    counts: dict[CounterKey, int] = {(name, None): 0 for name in SINGLE_COUNTERS}
    counts |= {("units_building", index): 0 for index in range(UNIT_TYPES)}
    if save.has_map:
        counts |= {(name, index): 0 for name in PER_CONTINENT for index in range(CONTINENTS)}

    def count(name: str, index: int | None = None, amount: int = 1) -> None:
        if (name, index) in counts:
            counts[name, index] += amount

    @cache
    def continent(position: Position) -> int:
        tile = save.tiles[position] if save.has_map and position.on_map else None
        return tile.continent if tile and not tile.is_ocean else tables.NONE

    for city in cities:
        count("city_count")
        count("population", amount=city.size)
        count("units_building", city.production)
        count("continent_cities", continent(city.position))
    occupied = [city.position for city in cities]

    @cache
    def strength(type_id: int) -> tuple[int, int]:
        stats = save.unit_types[type_id]
        return stats.attack, stats.defense

    for type_id, position, packed in _forces(civ):
        (attack, defense), land = strength(type_id), continent(position)
        if not packed:
            count("settler_count" if type_id == UnitId.SETTLERS else "unit_count")
        count("military_power", amount=attack + defense)
        count("continent_attack", land, attack)
        count("continent_defense", land, defense)
        occupied.append(position)
    count("land_count", amount=len({(x // 4, y // 4) for x, y in occupied}))
    return {counter: word(total) for counter, total in counts.items()}


def _forces(civ: Civ) -> Iterator[tuple[int, Position, bool]]:
    forces = [(int(unit.type), unit.position, False) for unit in civ.units]
    forces += [
        (packed & tables.GARRISON_TYPE, city.position, True)
        for city in civ.cities
        for packed in city.garrison
    ]
    return (force for force in forces if 0 <= force[0] < UNIT_TYPES and force[0] != UnitId.NUCLEAR)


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
