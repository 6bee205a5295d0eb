"""The unit that represents each stack, and the badges of cities and units."""

from collections import defaultdict
from collections.abc import Container, Sequence
from typing import NamedTuple

from civtools.model.geometry import Position
from civtools.model.ids import Building, Domain, UnitId
from civtools.model.save import City, Unit


class Stack(NamedTuple):
    """The unit that is drawn for a stack, with its badges."""

    top: Unit
    badges: list[str]


class _Prominence(NamedTuple):
    """The sort key for the top of a stack: a ship before its cargo, then the best defender."""

    is_ship: bool = False
    capacity: int = -1
    defense: int = -1


def stacks_of(units: Sequence[Unit]) -> dict[Position, Stack]:
    """Return the stack on each tile that has units."""
    by_place = defaultdict(list)
    for unit in units:
        by_place[unit.position].append(unit)
    by_type = {
        kind.slot: _Prominence(kind.domain is Domain.SEA, kind.capacity, kind.defense)
        for kind in (units[0].save.unit_types if units else ())
    }
    return {place: _stack(units_here, by_type) for place, units_here in by_place.items()}


def _stack(units: list[Unit], by_type: dict[int, _Prominence]) -> Stack:
    ranks = [by_type.get(int(unit.type), _Prominence()) for unit in units]
    top = units[ranks.index(max(ranks))]
    badges = []
    if len(units) > 1:
        badges.append("several units")
    if max(ranks).is_ship and not min(ranks).is_ship:
        badges.append("cargo")
    # For Settlers, the same bits store the improvement that they are building.
    if top.fortified and top.type is not UnitId.SETTLERS:
        badges.append("fortified")
    if top.veteran:
        badges.append("veteran")
    return Stack(top, badges)


def badges_of_city(city: City, places_with_units: Container[Position]) -> list[str]:
    """Return the names of a city's badges."""
    badges = []
    if Building.CITY_WALLS in city.buildings:
        badges.append("City Walls")
    if city.has_palace:
        badges.append("capital")
    has_packed_defenders = city.owner == city.save.game.human and city.packed_defenders
    if has_packed_defenders or city.position in places_with_units:
        badges.append("garrison")
    return badges
