"""The traces of a revolt. The game logs it as an ordinary capture."""

from collections import Counter

from civtools.model import tables
from civtools.model.ids import UnitId
from civtools.model.save import City, SaveData
from civtools.rules.capture import ALWAYS_LOST, spared_buildings
from civtools.rules.diplomats import incite_price

# After more turns than this, a city can have grown, rebuilt and been given new defenders.
_FRESH_TURNS = 5


def revolt_signs(city: City, later: SaveData) -> list[str]:
    """Return the signs that the player bought a city of an earlier save, rather than took it."""
    earlier, now = city.save, later.cities.at(city.position)
    turns = later.game.turn - earlier.game.turn
    is_players = now is not None and now.owner == later.game.human != city.owner
    if now is None or not is_players or turns > _FRESH_TURNS or not earlier.civs.get(city.owner):
        return []
    price = incite_price(city)
    if price is None:
        return []
    kept = set(city.buildings) & set(now.buildings) - set(ALWAYS_LOST)
    spent = earlier.human.treasury - later.human.treasury
    signs = {
        "it stands although it had size 1": city.size == 1,
        "it kept buildings that no capture leaves together": not any(
            kept <= spared_buildings(city, odd) for odd in (False, True)
        ),
        "its defenders are now yours": _has_same_defenders(city, now),
        f"your gold fell by over half of its price ({price:,})": spent > max(price // 2, 0),
        "one of your Diplomats is gone": _diplomats(later) < _diplomats(earlier),
    }
    return [sign for sign, is_seen in signs.items() if is_seen]


def _has_same_defenders(before: City, now: City) -> bool:
    """Return whether a city's old garrison appears among the units that it supports now."""
    garrison = before.save.civs[before.owner].units.at(before.position)
    supported = Counter(int(unit.type) for unit in now.save.human.units if unit.home == now.slot)
    supported.update(packed & tables.GARRISON_TYPE for packed in now.garrison)
    return bool(garrison) and Counter(int(unit.type) for unit in garrison) <= supported


def _diplomats(save: SaveData) -> int:
    return len(save.human.units.having("type", UnitId.DIPLOMAT))
