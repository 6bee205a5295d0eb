"""The setup for a capture. A game cannot be saved mid-move, so the attacker is placed first."""

from collections.abc import Callable

from civtools.common.errors import CivError
from civtools.model import tables
from civtools.model.ids import Domain, UnitId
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


def _choose_unit(
    civ: Civ, city: City, which: int | str | None, is_able: Callable[[Unit], bool], need: str
) -> Unit:
    """Return the unit in a slot, or else the nearest able one, which may have to be of a type."""
    if isinstance(which, int):
        unit = next((unit for unit in civ.units if unit.slot == which), None)
        if unit is None:
            raise CivError(f"the {civ.title} have no unit in slot {which}")
        if not is_able(unit):
            raise CivError(f"unit {which} ({unit.title}) cannot take a city: {need}")
        return unit
    stats = None if which is None else civ.save.unit_types[which]
    able = [unit for unit in civ.units if is_able(unit) and (not stats or unit.type == stats.slot)]
    if not able:
        raise CivError(f"the {civ.title} have no {stats or 'unit'} that can take a city: {need}")
    return min(able, key=lambda unit: city.position.distance(unit.position))


def is_diplomat(unit: Unit) -> bool:
    return unit.type == UnitId.DIPLOMAT and unit.position.on_map


def set_up_revolt(simulation: Simulation, city: City, buyer: Civ, which: int | str | None) -> Unit:
    """Return the Diplomat that buys a city. It stays where it is, because the revolt removes it."""
    unit = _choose_unit(buyer, city, which, is_diplomat, "a revolt needs a Diplomat")
    sides = CivRef.of(buyer), CivRef.of(simulation.save.civs[city.owner]), CityRef.of(city)
    distance = city.position.distance(unit.position)
    staged = Staged(*sides, UnitRef.of(unit), distance, isinstance(which, int), [], is_revolt=True)
    simulation.emit(staged._replace(is_overseas=is_overseas(unit, city.tile)))
    return unit


def remove_defenders(simulation: Simulation, city: City) -> list[UnitRef]:
    return remove_all(
        simulation, simulation.save.civs[city.owner], lambda unit: unit.position == city.position
    )


def set_up_attack(
    simulation: Simulation, city: City, attacker: Civ, which: int | str | None
) -> Unit:
    """Remove a city's defenders, move the attacking unit into the city, and return that unit."""
    need = "that needs a land unit with an attack above 0 that is not at sea"
    unit = _choose_unit(attacker, city, which, can_capture, need)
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
    staged = Staged(*sides, CityRef.of(city), origin, distance, isinstance(which, int), defenders)
    simulation.emit(staged._replace(is_overseas=overseas))
    return unit
