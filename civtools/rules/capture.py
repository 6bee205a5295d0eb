"""The capture of a city by a unit that has entered it."""

from collections.abc import Callable, Iterable

from civformats.history import Kind
from civtools.common.errors import CivError
from civtools.model import tables
from civtools.model.ids import Building, Government
from civtools.model.save import City, Civ, Unit
from civtools.model.unit import UnitType
from civtools.rules import events, stacks
from civtools.rules.advances import ai_choice, grant, stealable
from civtools.rules.arithmetic import divide, word
from civtools.rules.cities import central_city, drop_settling_goals, raze, scrap_spaceship
from civtools.rules.civil_war import civil_war, trigger
from civtools.rules.events import CityRef, CivRef, Split
from civtools.rules.log import log, log_city
from civtools.rules.sight import look, refresh
from civtools.rules.simulation import Simulation
from civtools.rules.spawn import spawn
from civtools.rules.units import remove_all

ALWAYS_LOST = (Building.PALACE, Building.TEMPLE, Building.COURTHOUSE, Building.CATHEDRAL)
_LAST_BUILDING_KEPT = Building.MFG_PLANT
# The game misses the last of a city's 21 tiles.
_CLAIMED_TILES = slice(0, 20)


def capture(
    simulation: Simulation, city: City, unit: Unit, steal: int | None = None
) -> Split | None:
    """Capture a city with a unit that has entered it, and return how its owner split, if at all."""
    attacker, loser = unit.civ, simulation.save.civs[city.owner]
    if attacker.is_human:
        loser.last_audience = -2
    split = split_owner(simulation, city, attacker)
    simulation.begin("Spaceship")
    if city.has_palace:
        scrap_spaceship(simulation, loser)
    take_over(simulation, city, loser, attacker, lambda: _sack(simulation, city, unit), steal)
    simulation.begin("Looking around")
    _look_around(simulation, city, unit)
    return split


def take_over(
    simulation: Simulation,
    city: City,
    loser: Civ,
    attacker: Civ,
    sack: Callable[[], None],
    steal: int | None,
) -> None:
    """Run the steps that a capture and a revolt share. `sack` takes buildings and a citizen."""
    simulation.begin("Capture")
    if loser.is_human:
        attacker.last_audience = -1
    plunder = _assess_plunder(simulation, city, loser, attacker)
    sack()
    simulation.begin("Plunder")
    loser.add("treasury", -plunder)
    if not attacker.is_barbarian:
        attacker.add("treasury", plunder)
    simulation.begin("Capture")
    survives = city.size > 0
    if survives:
        _claim(simulation, city, attacker)
    _change_owner(city, loser, attacker)
    simulation.begin("Advance")
    _take_advance(simulation, attacker, loser, steal)
    simulation.begin("Disbanded")
    _disband_supported_units(simulation, city, loser)
    simulation.begin("Capture")
    if attacker.is_human and attacker.government < Government.REPUBLIC:
        city.disorder = True
        if survives:
            simulation.emit(events.Disorder(CityRef.of(city)))
    if survives and city.production >= 0:
        loser.units_building.add(city.production, -1)
        if not attacker.is_human:
            attacker.units_building.add(city.production, 1)
    if not (loser.is_barbarian or loser.is_human or loser.cities):
        _destroy_civ(simulation, loser, attacker)


def split_owner(simulation: Simulation, city: City, attacker: Civ) -> Split | None:
    """Run a civil war if the capture triggers one [1], and order a Palace if it fails [22]."""
    owner = simulation.save.civs[city.owner]
    conditions = trigger(city)
    simulation.emit(conditions)
    if not conditions.fires:
        return None
    split = civil_war(simulation, owner, attacker)
    simulation.begin("Capital", 22)
    if split == "failed":
        _order_palace(simulation, owner, city)
    return split


def _order_palace(simulation: Simulation, civ: Civ, lost_capital: City) -> None:
    """Start building a Palace in the most central city after a failed civil war [22]."""
    if city := central_city(civ, excluding=lost_capital):
        city.production = -Building.PALACE
        simulation.emit(events.PalaceOrdered(CivRef.of(civ), CityRef.of(city)))
        return
    situation = f"The {civ.title} have no other city to build a Palace in"
    in_game = "a stray write makes units_lost count every removed unit until the next fight"
    simulation.emit(events.Undefined("no-capital", situation, "units_lost is not changed", in_game))


def plunder_amount(city: City, loser: Civ) -> int:
    """Return the gold that a civ loses with a city."""
    # A civil war may have transferred the city to the rebels by now.
    owner = city.save.civs[city.owner]
    treasury, shares, size = owner.treasury, word(owner.population + 1), city.size
    if size == 0 or shares == 0:
        cause = (
            f"{city.title} has size 0" if size == 0 else f"the {owner.possessive} population is -1"
        )
        raise CivError(f"the game would crash here: {cause}, so the plunder divides by zero")
    if treasury < divide(32000, size):
        gold = divide(word(treasury * size), shares)
    else:
        gold = divide(treasury, shares) * size
    return min(max(word(gold), 0), loser.treasury)


def _assess_plunder(simulation: Simulation, city: City, loser: Civ, attacker: Civ) -> int:
    gold, owner = plunder_amount(city, loser), simulation.save.civs[city.owner]
    sides = CivRef.of(loser), CivRef.of(attacker)
    simulation.emit(events.Plundered(*sides, gold, owner.treasury, city.size, owner.population))
    return gold


def spared_buildings(city: City, odd: bool) -> set[int]:
    """Return the buildings that survive a capture: either the odd-numbered or the even-numbered."""
    candidates = (each for each in city.buildings if each not in ALWAYS_LOST)
    return {each for each in candidates if each % 2 == odd and each <= _LAST_BUILDING_KEPT}


def razes_any_city(civ: Civ, stats: UnitType) -> bool:
    """Return whether a unit destroys each city that it enters, as weak barbarians do."""
    return civ.is_barbarian and stats.attack <= 2


def loot(city: City, kept: Iterable[int]) -> list[str]:
    """Clear a city's shields and mood, and destroy all other buildings. Return their names."""
    city.shields = 0
    city.disorder = city.auto_build = city.celebrating = False
    before = list(city.buildings)
    city.buildings.become(kept)
    return [tables.BUILDINGS[building] for building in before if building not in city.buildings]


def _sack(simulation: Simulation, city: City, unit: Unit) -> None:
    if not razes_any_city(unit.civ, unit.stats):
        lost = loot(city, spared_buildings(city, simulation.spares_odd_buildings(city)))
        if city.size != 1:
            city.add("size", -1)
            simulation.emit(events.Sacked(CityRef.of(city), CivRef.of(unit.civ), lost))
            return
    raze(simulation, city, unit.civ)
    city.size = 0


def _claim(simulation: Simulation, city: City, attacker: Civ) -> None:
    log_city(Kind.CITY_CAPTURED, attacker.slot, city)
    drop_settling_goals(attacker, city.position)
    city.garrison_flag = city.advance_stolen = city.celebrating = False
    for place in city.position.spiral(_CLAIMED_TILES):
        simulation.save.tiles.poke("claim", place, attacker.slot)


def _change_owner(city: City, loser: Civ, attacker: Civ) -> None:
    city.owner = attacker.slot
    if attacker.is_human or loser.is_human:
        refresh(city.tile)
        city.seen_size = 0 if attacker.is_human else city.size


def _take_advance(simulation: Simulation, attacker: Civ, loser: Civ, chosen: int | None) -> None:
    involves_barbarians = attacker.is_barbarian or loser.is_barbarian
    choices = [] if involves_barbarians else stealable(attacker, loser)
    names = [tables.ADVANCES[advance] for advance in choices]
    if chosen is not None and chosen not in choices:
        raise CivError(
            f"the {attacker.title} cannot take {tables.ADVANCES[chosen]} from the "
            f"{loser.title}. Available advances: {', '.join(names) or 'none'}"
        )
    if involves_barbarians:
        return
    chosen = simulation.pick_advance(attacker, loser, choices) if chosen is None else chosen
    advance = ai_choice(attacker, choices) if choices and chosen is None else chosen
    name = None if advance is None else tables.ADVANCES[advance]
    simulation.emit(
        events.AdvanceTaken(CivRef.of(attacker), name, names, chosen is not None, attacker.is_human)
    )
    if advance is not None:
        grant(simulation, attacker, advance, loser.slot)


def _disband_supported_units(simulation: Simulation, city: City, loser: Civ) -> None:
    stacks.mark(city.tile, simulation.save.civs[city.owner])
    spared = city.position if city.size > 0 else None
    units = remove_all(
        simulation, loser, lambda unit: unit.home == city.slot and unit.position != spared
    )
    if units:
        simulation.emit(events.UnitsDisbanded(CityRef.of(city), units))


def _destroy_civ(simulation: Simulation, civ: Civ, destroyer: Civ) -> None:
    simulation.begin("Destroyed")
    scrap_spaceship(simulation, civ)
    log(simulation.save, Kind.CIV_DESTROYED, civ=civ.slot, destroyer=destroyer.slot)
    units = remove_all(simulation, civ, lambda _: True)
    for tile in simulation.save.tiles:
        tile.explored.discard(civ.slot)
    simulation.emit(events.CivDestroyed(CivRef.of(civ), CivRef.of(destroyer), units))
    simulation.begin("Fresh start")
    spawn(simulation, civ, for_rebels=False)


def _look_around(simulation: Simulation, city: City, unit: Unit) -> None:
    if unit.in_use:
        stacks.occupy(city.tile, unit.civ)
        look(simulation, unit)
    else:
        situation = "The attacking unit was removed during the capture"
        in_game = (
            "it still reveals the tiles around the city, and leaves a unit flag on the city's tile"
        )
        simulation.emit(
            events.Undefined(
                "attacker-gone", situation, "it reveals nothing and leaves no flag", in_game
            )
        )
