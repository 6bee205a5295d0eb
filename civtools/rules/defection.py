"""The division of the loyalists' units in a civil war."""

from civtools.model.save import Civ, Tile, Unit
from civtools.model.tables import BARBARIANS, NONE
from civtools.rules import stacks
from civtools.rules.events import CivRef, UnitRef, UnitsSorted
from civtools.rules.sight import city_on, create_and_look
from civtools.rules.simulation import Simulation
from civtools.rules.units import remove_unit


def divide_units(simulation: Simulation, loyalists: Civ, rebels: Civ) -> None:
    """Assign each of the loyalists' units to one of the two sides [19]."""
    outcome = UnitsSorted(CivRef.of(rebels), [], [], [])
    for unit in loyalists.units:
        if unit.tile.city:
            _follow_city(simulation, unit, rebels, outcome)
        elif _side(unit) == rebels.slot:
            _defect_with_stack(simulation, unit, rebels, outcome)
        else:
            _rehome_stack(unit, outcome)
    simulation.emit(outcome)


def _side(unit: Unit) -> int:
    return BARBARIANS if unit.home == NONE else unit.save.cities[unit.home].owner


def _recreate(
    simulation: Simulation, unit: Unit, civ: Civ, tile: Tile, mark_tile: bool
) -> Unit | None:
    type_id = unit.type
    remove_unit(simulation, unit)
    if mark_tile:
        stacks.mark(tile, civ)
    if type_id == NONE:
        return None
    tile.unit_flag = True
    return create_and_look(simulation, civ, type_id, tile)


def _copy_status(old: Unit, new: Unit) -> None:
    new.status = old.status
    new.sentry = False


def _follow_city(simulation: Simulation, unit: Unit, rebels: Civ, outcome: UnitsSorted) -> None:
    owner = simulation.save.civs[city_on(unit.tile).owner]
    at_home = _side(unit) == owner.slot
    if at_home and owner is not rebels:
        return
    if new := _recreate(simulation, unit, owner, unit.tile, mark_tile=False):
        if at_home:
            _copy_status(unit, new)
        (outcome.defected if owner is rebels else outcome.reassigned).append(UnitRef.of(new))


def _defect_with_stack(
    simulation: Simulation, leader: Unit, rebels: Civ, outcome: UnitsSorted
) -> None:
    tile, unit = leader.tile, leader
    while True:
        # Removing a unit sets its `next` to -1, so the loop ends even in a damaged stack.
        following = unit.next
        if new := _recreate(simulation, unit, rebels, tile, mark_tile=True):
            _copy_status(leader, new)
            if unit is leader or _side(unit) != rebels.slot:
                new.home = leader.home
            outcome.defected.append(UnitRef.of(new))
        if following in (NONE, leader.slot):
            return
        unit = leader.civ.units[following]


def _rehome_stack(leader: Unit, outcome: UnitsSorted) -> None:
    for unit in stacks.rest_of_stack(leader):
        if _side(unit) != _side(leader):
            unit.home = leader.home
            outcome.rehomed.append(UnitRef.of(unit))
