"""Unit edits: adding, moving, changing, upgrading and removing."""

from collections import Counter

from civtools.common.errors import MISSING, CivError
from civtools.common.wording import join_and, join_counts
from civtools.editing.tiles import reveal_around
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Domain, UnitId
from civtools.model.save import Civ, SaveData, Tile, Unit
from civtools.rules import stacks
from civtools.rules.arithmetic import clamp
from civtools.rules.simulation import Simulation
from civtools.rules.units import create_unit, give_full_moves

_CARRIER_AIRCRAFT = 8


def require_alive(civ: Civ) -> None:
    """Refuse a civ that is not in the game."""
    if not (civ.active or civ.is_barbarian):
        raise CivError(f"the {civ.title} are not in the game", subcode=MISSING)


def require_room(civ: Civ, count: int) -> None:
    """Refuse to add `count` units if that would fill a civ's unit table."""
    used = sum(unit.slot < tables.USABLE_UNIT_SLOTS for unit in civ.units)
    if count and used + count >= tables.USABLE_UNIT_SLOTS:
        raise CivError(
            f"this would fill the unit table of the {civ.title}, who have {used} units; "
            "remove some first"
        )


def require_no_foreign_units(civ: Civ, place: Position) -> None:
    """Refuse a tile that has another civ's units on it."""
    for other in civ.save.civs:
        if other is not civ and other.units.at(place):
            raise CivError(f"tile {place} is occupied by units of the {other.title}")


def _capacity(units: list[Unit], domain: int) -> int:
    if domain == Domain.AIR:
        return _CARRIER_AIRCRAFT * sum(unit.type == UnitId.CARRIER for unit in units)
    return sum(unit.stats.capacity for unit in units if unit.moves_on(Domain.SEA))


def _require_valid_tile(civ: Civ, type_id: int, tile: Tile, replaced: Unit | None = None) -> None:
    save, place = civ.save, tile.position
    stats, city = save.unit_types[type_id], save.cities.at(place)
    if city and city.owner != civ.slot:
        raise CivError(f"tile {place} is occupied by {city.title}, a foreign city", "foreign-city")
    require_no_foreign_units(civ, place)
    if stats.domain == Domain.SEA and not (tile.is_ocean or city):
        raise CivError(f"a {stats.name} needs ocean or a city, and {place} is neither")
    if stats.domain == Domain.LAND and tile.is_ocean:
        aboard = [
            unit for unit in civ.units.at(place) if not replaced or unit.slot != replaced.slot
        ]
        if sum(unit.moves_on(Domain.LAND) for unit in aboard) >= _capacity(aboard, Domain.LAND):
            raise CivError(f"tile {place} is ocean, and no ship there has room for {stats.name}")


def is_stranded(unit: Unit) -> bool:
    """Return whether a unit is on a tile that its type cannot stay on or cannot leave."""
    tile, stack = unit.tile, unit.civ.units.at(unit.position)
    if unit.moves_on(Domain.SEA):
        is_coastal = any(unit.save.tiles[place].is_ocean for place in unit.position.around())
        return not (tile.is_ocean or (tile.city and is_coastal))
    if tile.city:
        return False
    stack = [each for each in stack if each.has_known_type]
    if unit.moves_on(Domain.AIR):
        return unit.stats.fuel == 0 and not _capacity(stack, Domain.AIR)
    passengers = sum(each.moves_on(Domain.LAND) for each in stack)
    return tile.is_ocean and passengers > _capacity(stack, Domain.LAND)


def _cargo_of(ship: Unit) -> list[Unit]:
    """Return the units that the other ships on the tile have no room for."""
    if not (ship.position.on_map and ship.has_known_type and ship.tile.is_ocean):
        return []
    others = [unit for unit in ship.civ.units.at(ship.position) if unit.slot != ship.slot]
    cargo = []
    for domain in (Domain.LAND, Domain.AIR):
        if _capacity([ship], domain):
            cargo += [unit for unit in others if unit.moves_on(domain)][_capacity(others, domain) :]
    return cargo


def restack(civ: Civ, place: tuple[int, int]) -> None:
    """Link a civ's units on a tile into one stack, and update the tile's flags."""
    units = civ.units.at(place)
    if units and not stacks.is_valid_stack(units):
        stacks.link_stack(units)
    if Position(*place).on_map:
        stacks.update_occupier(civ.save.tiles[place])


def place_new_unit(civ: Civ, type_id: int, tile: Tile) -> Unit:
    """Create a unit with full moves, without checking that the tile is valid for it."""
    unit = create_unit(Simulation(civ.save), civ, type_id, tile)
    if unit is None:
        raise CivError(f"the {civ.title} have no free unit slot")
    give_full_moves(unit)
    restack(civ, tile.position)
    return unit


def delete_unit(unit: Unit) -> None:
    """Free a unit's slot, even if its type, position or stack link is damaged."""
    if unit.has_known_type:
        unit.civ.units_active.add(unit.type, -1)
    unit.type = unit.next = tables.NONE
    unit.moves = 0
    restack(unit.civ, unit.position)


def add_unit(civ: Civ, type_id: int, tile: Tile) -> Unit:
    """Add a unit on a valid tile, and reveal the tiles around it."""
    require_alive(civ)
    require_room(civ, 1)
    _require_valid_tile(civ, type_id, tile)
    reveal_around(tile, civ)
    return place_new_unit(civ, type_id, tile)


def remove_unit(unit: Unit) -> list[str]:
    """Remove a unit, and any cargo that is left without a ship. Return remarks."""
    cargo = _cargo_of(unit)
    remarks = [f"Removed the {unit.title}'s cargo: {_counts(cargo)}."] if cargo else []
    for each in (*cargo, unit):
        delete_unit(each)
    return remarks


def move_unit(unit: Unit, tile: Tile) -> list[str]:
    """Move a unit to a valid tile. A ship takes its cargo or passengers along. Return remarks."""
    origin = unit.position
    if tile.position == origin:
        return []
    _require_valid_tile(unit.civ, unit.type, tile)
    passengers, remarks = _board_in_port(unit)
    for each in (*_cargo_of(unit), *passengers, unit):
        each.x, each.y = tile.position
        each.goto_x = tables.NO_ORDER
    unit.fortifying = unit.fortified = False
    unit.work = 0
    restack(unit.civ, origin)
    restack(unit.civ, tile.position)
    reveal_around(tile, unit.civ)
    return remarks


def _board_in_port(ship: Unit) -> tuple[list[Unit], list[str]]:
    """Return the land units that leave a city with a ship, and remarks on who goes and stays.

    A save does not record who is aboard in port. Passengers are on sentry duty.
    """
    city = ship.save.cities.at(ship.position)
    room = _capacity([ship], Domain.LAND) if city and ship.has_known_type else 0
    if city is None or room <= 0:
        return [], []
    present = [
        unit
        for unit in ship.civ.units.at(ship.position)
        if unit.has_known_type and unit.moves_on(Domain.LAND)
    ]
    passengers = [unit for unit in present if unit.sentry][:room]
    staying = [unit for unit in present if not unit.fortified and unit not in passengers]
    remarks = [f"The {ship.title} took {_counts(passengers)} aboard."] if passengers else []
    if staying:
        reason = "it is full" if len(passengers) == room else "only units on sentry duty board"
        remarks.append(f"The {ship.title} left {_counts(staying)} in {city.title}: {reason}.")
    return passengers, remarks


def _counts(units: list[Unit]) -> str:
    return join_counts(unit.title for unit in units)


def reset_fuel_and_orders(unit: Unit) -> None:
    """Reset a unit's fuel for its type, and clear orders whose meaning depends on the type."""
    stats = unit.stats
    unit.fuel = clamp(stats.fuel - 1, 0, 0xFF)
    unit.moves = min(unit.moves, clamp(3 * stats.moves, 0, 0xFF))
    unit.work, unit.goto_x = 0, tables.NO_ORDER
    if stats.domain != Domain.LAND or unit.type == UnitId.SETTLERS:
        unit.fortifying = unit.fortified = False


def refit_units(save: SaveData, type_id: int) -> None:
    """Reset the fuel and orders of all units of a type whose domain has changed."""
    for civ in save.civs:
        for unit in civ.units.having("type", type_id):
            reset_fuel_and_orders(unit)


def change_type(unit: Unit, type_id: int) -> None:
    """Change a unit's type, resetting its fuel and any orders that no longer apply."""
    known = unit.has_known_type
    if known and unit.stats.domain != unit.save.unit_types[type_id].domain:
        _require_valid_tile(unit.civ, type_id, unit.tile, replaced=unit)
    cargo = len(_cargo_of(unit))
    if known:
        unit.civ.units_active.add(unit.type, -1)
    unit.type = type_id
    unit.civ.units_active.add(type_id, 1)
    reset_fuel_and_orders(unit)
    if cargo > _capacity([unit], Domain.LAND) + _capacity([unit], Domain.AIR):
        raise CivError(f"a {unit.title} has no room for the cargo at {unit.position}")


# The game itself has no upgrades. Each successor is a better unit with the same role.
_SUCCESSORS: dict[int, UnitId] = {
    UnitId.MILITIA: UnitId.PHALANX,
    UnitId.PHALANX: UnitId.MUSKETEERS,
    UnitId.MUSKETEERS: UnitId.RIFLEMEN,
    UnitId.LEGION: UnitId.RIFLEMEN,
    UnitId.RIFLEMEN: UnitId.MECH_INF,
    UnitId.CAVALRY: UnitId.CHARIOT,
    UnitId.CHARIOT: UnitId.KNIGHTS,
    UnitId.KNIGHTS: UnitId.ARMOR,
    UnitId.CATAPULT: UnitId.CANNON,
    UnitId.CANNON: UnitId.ARTILLERY,
    UnitId.TRIREME: UnitId.SAIL,
    UnitId.SAIL: UnitId.FRIGATE,
    UnitId.FRIGATE: UnitId.TRANSPORT,
    UnitId.IRONCLAD: UnitId.CRUISER,
}


def upgrade_units(civ: Civ) -> list[str]:
    """Upgrade a civ's units and packed defenders. Return remarks."""
    upgraded: Counter[tuple[int, int]] = Counter()
    for unit in civ.units:
        best = _best_successor(civ, unit.type)
        if best != unit.type:
            upgraded[unit.type, best] += 1
            change_type(unit, best)
    for city in civ.cities:
        for index, packed in enumerate(city.garrison):
            kind = packed & tables.GARRISON_TYPE
            best = _best_successor(civ, kind)
            if civ.is_human and packed != tables.NO_GARRISON and best != kind:
                upgraded[kind, best] += 1
                city.garrison[index] = packed & tables.GARRISON_VETERAN | best
    if not upgraded:
        return [f"The {civ.title} have no units that can be upgraded."]
    name_of = civ.save.unit_types.title_of
    steps = (f"{count} {name_of(old)} to {name_of(new)}" for (old, new), count in upgraded.items())
    return [f"The {civ.title} upgraded {join_and(steps)}."]


def _best_successor(civ: Civ, kind: int) -> int:
    """Return the last successor of a type that a civ can build, or else the type itself."""
    types = civ.save.unit_types
    best = successor = kind
    while successor in _SUCCESSORS:
        successor = int(_SUCCESSORS[successor])
        old, new = types[kind], types[successor]
        is_known = new.requires == tables.NONE or civ.knows(new.requires)
        # A mod may have redefined the successor as a different kind of unit.
        if is_known and new.domain == old.domain and new.capacity >= old.capacity:
            best = successor
    return best
