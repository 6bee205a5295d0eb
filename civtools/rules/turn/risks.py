"""The random events that can strike a city between one turn and the next."""

from collections.abc import Iterator
from typing import NamedTuple

from civtools.model.ids import Advance, Building, Terrain
from civtools.model.prices import PRICES
from civtools.model.save import City
from civtools.rules.economy.economy import Economy

# One roll picks among 128 city slots, and a second among 10 disasters.
_CHANCE_OF_A_ROLL = 1 / 1280
_ROLLS_OF_UNREST = 3
_LAST_SAFE_TURN = 50
_SMALLEST_VICTIM = 5


class Risk(NamedTuple):
    """A random event that may strike a `city` (given by slot), with a `chance` from 0 to 1."""

    kind: str
    city: int
    chance: float
    protection: str | None = None


class _Disaster(NamedTuple):
    name: str
    needs_nearby: Terrain | None
    protection: Building | None


_PLAGUE = _Disaster("plague", None, Building.AQUEDUCT)
_DISASTERS = (
    _Disaster("earthquake", Terrain.HILLS, None),
    _PLAGUE,
    _Disaster("flood", Terrain.RIVER, Building.CITY_WALLS),
    _Disaster("volcano", Terrain.MOUNTAINS, Building.TEMPLE),
    _Disaster("famine", None, Building.GRANARY),
    _Disaster("fire", None, Building.AQUEDUCT),
    _Disaster("pirates", Terrain.OCEAN, Building.BARRACKS),
)


def disasters(city: City) -> Iterator[Risk]:
    """Yield the disasters that can strike a city when this turn ends."""
    save = city.save
    is_safe = save.game.turn <= _LAST_SAFE_TURN or city.size < _SMALLEST_VICTIM
    if is_safe or save.civs[city.owner].city_count <= 1:
        return
    for disaster in _DISASTERS:
        if _can_strike(disaster, city):
            protection = disaster.protection.title if disaster.protection else None
            yield Risk(disaster.name, city.slot, _CHANCE_OF_A_ROLL, protection)
    if Economy(city).figures.disorder:
        yield Risk("unrest", city.slot, _ROLLS_OF_UNREST * _CHANCE_OF_A_ROLL)


def _can_strike(disaster: _Disaster, city: City) -> bool:
    owner = city.save.civs[city.owner]
    nearby = {city.save.tiles[place].terrain for place in city.position.around(slice(0, 9))}
    if disaster.needs_nearby is not None and disaster.needs_nearby not in nearby:
        return False
    if disaster is _PLAGUE and owner.knows(Advance.MEDICINE):
        return False
    if disaster.protection is None:
        return True
    # The game spares a civ that could not have built the protection.
    needed = PRICES[disaster.protection].requires
    could_build = needed is None or owner.knows(needed)
    return could_build and disaster.protection not in city.buildings


def accidents(economy: Economy) -> Iterator[Risk]:
    """Yield the risks of pollution and of a meltdown after a city's turn."""
    city = economy.city
    if percent := economy.figures.pollution_percent:
        yield Risk("pollution", city.slot, percent / 100)
    has_reactor = Building.NUCLEAR_PLANT in city.buildings
    if city.disorder and has_reactor and not economy.context.civ.knows(Advance.FUSION_POWER):
        yield Risk("meltdown", city.slot, 1 / 3)
