"""What a Diplomat can buy: a revolt in a city, or a unit."""

from civformats.history import Kind
from civtools.common.errors import CivError
from civtools.model import tables
from civtools.model.geometry import CITY_AREA, Position
from civtools.model.ids import UnitId
from civtools.model.save import City, Civ, Unit
from civtools.rules import events, stacks
from civtools.rules.arithmetic import divide, word
from civtools.rules.capture import ALWAYS_LOST, loot, take_over
from civtools.rules.events import CityRef, CivRef, UnitRef
from civtools.rules.log import log
from civtools.rules.sight import create_and_look
from civtools.rules.simulation import Simulation
from civtools.rules.units import remove_unit

_FARTHEST_FROM_PALACE = 16


def _distance_from_palace(civ: Civ, place: Position) -> int:
    distances = [place.distance(capital.position) for capital in civ.capitals]
    return min([*distances, _FARTHEST_FROM_PALACE])


def incite_price(city: City) -> int | None:
    """Return the gold that incites a city, or None for a capital. It can overflow to below 0."""
    if city.has_palace:
        return None
    owner = city.save.civs[city.owner]
    distance = _distance_from_palace(owner, city.position)
    price = word(divide(owner.treasury + 1000, distance + 3) * city.size)
    return divide(price, 2) if city.disorder else price


def bribe_price(unit: Unit) -> int | None:
    """Return the gold that bribes a unit, or None if it is in a stack or a city."""
    if unit.next != tables.NONE or unit.save.cities.at(unit.position):
        return None
    distance = _distance_from_palace(unit.civ, unit.position)
    price = word(divide(unit.civ.treasury + 750, distance + 2) * unit.stats.cost)
    return price if unit.type == UnitId.SETTLERS else divide(price, 2)


def revolt(
    simulation: Simulation, city: City, diplomat: Unit, subverts: bool, steal: int | None = None
) -> None:
    """Buy a city. Subverting it costs twice as much as inciting it, and keeps the peace."""
    buyer, loser = diplomat.civ, simulation.save.civs[city.owner]
    price = price_to_pay(city, buyer, subverts)
    simulation.begin("Revolt")
    breaks_peace = not subverts and loser.diplomacy[buyer.slot].peace
    if breaks_peace:
        _break_peace(loser, buyer)
    buyer.add("treasury", -price)
    for place in city.position.around(CITY_AREA):
        simulation.save.tiles[place].explored.add(buyer.slot)
    defected = _change_sides(simulation, city, loser, buyer)
    sides = CivRef.of(buyer), CivRef.of(loser), CityRef.of(city)
    simulation.emit(events.Revolt(*sides, price, subverts, breaks_peace, defected))
    loser.last_audience = -2
    take_over(simulation, city, loser, buyer, lambda: _sack(simulation, city, buyer), steal)
    simulation.begin("Revolt")
    stacks.mark(city.tile, buyer)
    if diplomat.in_use:
        remove_unit(simulation, diplomat)


def price_to_pay(city: City, buyer: Civ, subverts: bool) -> int:
    """Return what a revolt costs. Raise an error if the game would not offer it."""
    price, owner = incite_price(city), city.save.civs[city.owner]
    if not buyer.is_human:
        raise CivError(f"the {buyer.title} cannot buy a city: only the player's Diplomats do")
    if price is None:
        raise CivError(f"{city.title} is a capital, so it cannot be bought")
    if subverts and not buyer.diplomacy[owner.slot].peace:
        cause = f"{city.title} cannot be subverted without peace with the {owner.title}"
        raise CivError(cause, hint="incite it instead")
    price *= 2 if subverts else 1
    if price > buyer.treasury:
        raise CivError(f"{city.title} costs {price:,} gold, but you have {buyer.treasury:,}")
    return price


def _break_peace(victim: Civ, buyer: Civ) -> None:
    log(victim.save, Kind.WAR, sides=victim.slot << 4 | buyer.slot)
    for relation in (victim.diplomacy[buyer.slot], buyer.diplomacy[victim.slot]):
        relation.peace = relation.alliance = False
    victim.diplomacy[buyer.slot].vendetta = True


def _change_sides(simulation: Simulation, city: City, loser: Civ, buyer: Civ) -> list[UnitRef]:
    """Hand over the units in and beside a city. They lose their orders and veteran status."""
    defected = []
    for unit in loser.units:
        distance = city.position.distance(unit.position)
        # A ship that changes sides at sea has lost its cargo by now.
        if not unit.in_use or distance > 1 or (distance == 1 and unit.tile.city):
            continue
        defected.append(UnitRef.of(unit))
        type_id, tile = unit.type, unit.tile
        remove_unit(simulation, unit)
        stacks.occupy(tile, buyer)
        if new := create_and_look(simulation, buyer, type_id, tile):
            new.home = city.slot
            new.seen_by.add(loser.slot)
    return defected


def _sack(simulation: Simulation, city: City, buyer: Civ) -> None:
    lost = loot(city, [each for each in city.buildings if each not in ALWAYS_LOST])
    city.size = max(city.size - 1, 1)
    simulation.emit(events.Sacked(CityRef.of(city), CivRef.of(buyer), lost))
