"""The setup for a capture. A game cannot be saved mid-move, so the attacker is placed first."""

from civtools.common.errors import CivError
from civtools.model import tables
from civtools.model.ids import Domain
from civtools.model.save import City, Civ, Tile, Unit
from civtools.rules import stacks
from civtools.rules.events import CityRef, CivRef, Staged, UnitRef
from civtools.rules.simulation import Simulation
from civtools.rules.units import remove_all


def can_capture(unit: Unit) -> bool:
    if not (unit.has_known_type and unit.position.on_map):
        return False
    return unit.moves_on(Domain.LAND) and unit.stats.attack > 0 and not unit.tile.is_ocean


def nearest_attacker(civ: Civ, city: City) -> Unit | None:
    candidates = filter(can_capture, civ.units)
    return min(candidates, key=lambda unit: city.position.distance(unit.position), default=None)


def is_overseas(unit: Unit, target: Tile) -> bool:
    """Return whether a land unit needs a ship to reach a tile."""
    if not unit.moves_on(Domain.LAND) or unit.tile.is_ocean or target.is_ocean:
        return False
    return unit.tile.continent != target.continent


def _choose_unit(attacker: Civ, city: City, slot: int | None) -> Unit:
    requirement = "that needs a land unit with an attack above 0 that is not at sea"
    if slot is None:
        if not (nearest := nearest_attacker(attacker, city)):
            raise CivError(f"the {attacker.title} have no unit that can take a city: {requirement}")
        return nearest
    unit = next((unit for unit in attacker.units if unit.slot == slot), None)
    if unit is None:
        raise CivError(f"the {attacker.title} have no unit in slot {slot}")
    if not can_capture(unit):
        raise CivError(f"unit {slot} ({unit.title}) cannot take a city: {requirement}")
    return unit


def remove_defenders(simulation: Simulation, city: City) -> list[UnitRef]:
    return remove_all(
        simulation, simulation.save.civs[city.owner], lambda unit: unit.position == city.position
    )


def set_up_attack(simulation: Simulation, city: City, attacker: Civ, slot: int | None) -> Unit:
    """Remove a city's defenders, move the attacking unit into the city, and return that unit."""
    unit = _choose_unit(attacker, city, slot)
    origin, overseas = UnitRef.of(unit), is_overseas(unit, city.tile)
    simulation.begin("The attack")
    defenders = remove_defenders(simulation, city)
    stacks.lift(unit)
    stacks.place(unit, city.tile)
    unit.x, unit.y = city.position
    unit.seen_by.become([city.owner])
    unit.sentry = unit.fortifying = unit.fortified = False
    unit.work = 0
    unit.goto_x = tables.NO_ORDER
    sides = CivRef.of(attacker), CivRef.of(simulation.save.civs[city.owner])
    distance = city.position.distance(origin.position)
    staged = Staged(*sides, CityRef.of(city), origin, distance, slot is not None, defenders)
    simulation.emit(staged._replace(is_overseas=overseas))
    return unit
