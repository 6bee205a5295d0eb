"""Creating and removing units."""

from collections.abc import Callable, Iterable, Sequence

from civformats.sve import UNIT_TYPES
from civtools.common.errors import OutOfRangeError
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Domain, UnitId
from civtools.model.save import City, Civ, Tile, Unit
from civtools.rules import stacks
from civtools.rules.arithmetic import clamp
from civtools.rules.events import CargoLost, Undefined, UnitRef
from civtools.rules.simulation import Simulation


def nearest_city(cities: Iterable[City], position: Position) -> City | None:
    return min(cities, key=lambda city: position.distance(city.position), default=None)


def free_unit_slot(civ: Civ) -> Unit | None:
    free = civ.units.first_free()
    return free if free and free.slot < tables.USABLE_UNIT_SLOTS else None


def create_unit(simulation: Simulation, civ: Civ, type_id: int, tile: Tile) -> Unit | None:
    """Put a new unit on a tile.

    This does not reveal the surrounding tiles. `sight.create_and_look` is the game's full routine.
    """
    stats = simulation.save.unit_types[int(type_id)]
    unit = free_unit_slot(civ)
    if unit is None:
        situation = f"The {civ.title} have no free slot for the {stats.name} at {tile.position}"
        in_game = "the unit is lost, and its status can be written to an unused slot of another civ"
        simulation.emit(
            Undefined(
                "no-unit-slot", situation, "the unit is lost, and nothing else changes", in_game
            )
        )
        return None
    unit.next = tables.NONE
    stacks.mark(tile, civ)
    stacks.place(unit, tile)
    tile.explore(civ.slot)
    unit.status = 0
    unit.x, unit.y = tile.position
    unit.type = type_id
    unit.seen_by.become([civ.slot])
    unit.goto_x = unit.heading = tables.NO_ORDER
    unit.fuel = max(stats.fuel - 1, 0) & 0xFF
    home = simulation.save.cities.nearest(tile.position)
    unit.home = home.slot if home and home.owner == civ.slot else tables.NONE
    civ.units_active.add(type_id, 1)
    return unit


def give_full_moves(unit: Unit) -> None:
    """Restore all of a unit's moves, which the file counts in thirds."""
    unit.moves = clamp(3 * unit.stats.moves, 0, 0xFF)


def remove_unit(simulation: Simulation, unit: Unit) -> None:
    """Remove a unit as the game does. A ship at sea takes its cargo with it."""
    if unit.in_use and unit.next != tables.NONE:
        if unit.stats.capacity and unit.tile.is_ocean:
            _sink_cargo(simulation, unit, Domain.LAND)
        if unit.type == UnitId.CARRIER and unit.next != tables.NONE and unit.tile.is_ocean:
            _sink_cargo(simulation, unit, Domain.AIR)
    delete_unit(unit)


def delete_unit(unit: Unit) -> None:
    civ = unit.civ
    if unit.in_use:
        civ.units_active.add(unit.type, -1)
    elif civ.is_barbarian:
        # With a type of -1, the game decrements the word just before the civ's `units_active`.
        civ.save.civs.nations[-1].add("bulbs", -1)
    else:
        civ.save.civs[civ.slot - 1].units_active.add(UNIT_TYPES - 1, -1)
    unit.type = tables.NONE
    unit.moves = 0
    stacks.lift(unit)


def _sink_cargo(simulation: Simulation, ship: Unit, domain: int) -> None:
    lost = []
    for unit in stacks.walk_stack(ship):
        if unit.moves_on(domain):
            if _carries(unit, domain) and unit.next != tables.NONE and unit.tile.is_ocean:
                raise OutOfRangeError(f"the {unit.title} at {unit.position} is its own cargo")
            lost.append(UnitRef.of(unit))
            remove_unit(simulation, unit)
    if lost:
        simulation.emit(CargoLost(UnitRef.of(ship), lost))


def _carries(unit: Unit, domain: int) -> bool:
    return bool(unit.stats.capacity) if domain == Domain.LAND else unit.type == UnitId.CARRIER


def remove_all(
    simulation: Simulation, civ: Civ, condition: Callable[[Unit], bool]
) -> list[UnitRef]:
    removed = []
    for unit in civ.units:
        if condition(unit):
            removed.append(UnitRef.of(unit))
            remove_unit(simulation, unit)
    return removed


def unpack_garrison(
    simulation: Simulation, city: City, indexes: Sequence[int] = (0, 1)
) -> list[Unit]:
    """Convert the defenders that are stored in a city's record back into units."""
    unpacked = []
    for index in indexes:
        packed = city.garrison[index]
        if packed == tables.NO_GARRISON:
            continue
        owner = simulation.save.civs[city.owner]
        if unit := create_unit(simulation, owner, packed & tables.GARRISON_TYPE, city.tile):
            unit.fortified = True
            unit.veteran = bool(packed & tables.GARRISON_VETERAN)
            unpacked.append(unit)
        city.garrison[index] = tables.NO_GARRISON
    return unpacked
