"""Which unit stands for a tile's stack, and which badges a city or a unit is drawn with."""

from collections import defaultdict
from collections.abc import Container, Iterable
from typing import NamedTuple

from civtools.model.geometry import Position
from civtools.model.ids import Building, Domain, UnitId
from civtools.model.save import City, Unit


class Stack(NamedTuple):
    """The unit that is drawn for all those on its tile, with its badges."""

    top: Unit
    badges: list[str]


def stacks_of(units: Iterable[Unit]) -> dict[Position, Stack]:
    """Sum up the units of each tile."""
    by_place = defaultdict(list)
    for unit in units:
        by_place[unit.position].append(unit)
    return {place: _stack(units_here) for place, units_here in by_place.items()}


def _stack(units: list[Unit]) -> Stack:
    top = units[0]
    badges = []
    if len(units) > 1:
        top = max(units, key=_prominence)
        badges.append("several units")
        if _is_ship(top) and not all(map(_is_ship, units)):
            badges.append("cargo")
    # Settlers use the same bits for their work.
    if top.fortified and top.type != UnitId.SETTLERS:
        badges.append("fortified")
    if top.veteran:
        badges.append("veteran")
    return Stack(top, badges)


def _is_ship(unit: Unit) -> bool:
    return unit.has_known_type and unit.moves_on(Domain.SEA)


def _prominence(unit: Unit) -> tuple[bool, int, int]:
    """Put a ship before its cargo, and otherwise the best defender first."""
    if not unit.has_known_type:
        return False, -1, -1
    return _is_ship(unit), unit.stats.capacity, unit.stats.defense


def badges_of_city(city: City, places_with_units: Container[Position]) -> list[str]:
    """List a city's badges."""
    badges = []
    if Building.CITY_WALLS in city.buildings:
        badges.append("City Walls")
    if city.has_palace:
        badges.append("capital")
    has_packed_defenders = city.owner == city.save.game.human and city.packed_defenders
    if has_packed_defenders or city.position in places_with_units:
        badges.append("garrison")
    return badges
