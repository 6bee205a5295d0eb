"""Adding, moving, changing and removing units."""

from collections import Counter

from civtools.common.errors import CivError
from civtools.common.wording import join_and
from civtools.editing.tiles import reveal_around
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Domain, UnitId
from civtools.model.save import Civ, Tile, Unit
from civtools.rules import stacks
from civtools.rules.arithmetic import clamp
from civtools.rules.simulation import Simulation
from civtools.rules.units import create_unit, give_full_moves

_CARRIER_AIRCRAFT = 8


def require_alive(civ: Civ) -> None:
    """Refuse a civ that is not in the game."""
    if not (civ.active or civ.is_barbarian):
        raise CivError(f"the {civ.title} are not in the game")


def require_room(civ: Civ, newcomers: int) -> None:
    """Refuse so many new units that a civ's table would be full."""
    used = sum(unit.slot < tables.USABLE_UNIT_SLOTS for unit in civ.units)
    if newcomers and used + newcomers >= tables.USABLE_UNIT_SLOTS:
        raise CivError(f"that would fill the unit table of the {civ.title}, who have {used} units")


def require_no_strangers(civ: Civ, place: Position) -> None:
    """Refuse a tile on which another civ's units stand."""
    for other in civ.save.civs:
        if other is not civ and other.units.at(place):
            raise CivError(f"units of the {other.title} stand at {place}")


def _berths(units: list[Unit], domain: int) -> int:
    if domain == Domain.AIR:
        return _CARRIER_AIRCRAFT * sum(unit.type == UnitId.CARRIER for unit in units)
    return sum(unit.stats.capacity for unit in units if unit.moves_on(Domain.SEA))


def _require_footing(civ: Civ, type_id: int, tile: Tile, newcomer: Unit | None = None) -> None:
    save, place = civ.save, tile.position
    stats, city = save.unit_types[type_id], save.cities.at(place)
    if city and city.owner != civ.slot:
        raise CivError(f"{city.title}, a foreign city, stands at {place}", "foreign-city")
    require_no_strangers(civ, place)
    if stats.domain == Domain.SEA and not (tile.is_ocean or city):
        raise CivError(f"a {stats.name} needs ocean or a city, and {place} is neither")
    if stats.domain == Domain.LAND and tile.is_ocean:
        aboard = [
            unit for unit in civ.units.at(place) if not newcomer or unit.slot != newcomer.slot
        ]
        if sum(unit.moves_on(Domain.LAND) for unit in aboard) >= _berths(aboard, Domain.LAND):
            raise CivError(f"{place} is ocean, with no ship that has room for {stats.name}")


def is_stranded(unit: Unit) -> bool:
    """Tell whether a unit stands where its type cannot stay or cannot leave."""
    tile, stack = unit.tile, unit.civ.units.at(unit.position)
    if unit.moves_on(Domain.SEA):
        is_by_the_sea = any(unit.save.tiles[place].is_ocean for place in unit.position.around())
        return not (tile.is_ocean or (tile.city and is_by_the_sea))
    if tile.city:
        return False
    stack = [each for each in stack if each.has_known_type]
    if unit.moves_on(Domain.AIR):
        return unit.stats.fuel == 0 and not _berths(stack, Domain.AIR)
    passengers = sum(each.moves_on(Domain.LAND) for each in stack)
    return tile.is_ocean and passengers > _berths(stack, Domain.LAND)


def _cargo_of(ship: Unit) -> list[Unit]:
    """The units that the other ships on the tile have no room for."""
    if not (ship.position.on_map and ship.has_known_type and ship.tile.is_ocean):
        return []
    others = [unit for unit in ship.civ.units.at(ship.position) if unit.slot != ship.slot]
    cargo = []
    for domain in (Domain.LAND, Domain.AIR):
        if _berths([ship], domain):
            cargo += [unit for unit in others if unit.moves_on(domain)][_berths(others, domain) :]
    return cargo


def restack(civ: Civ, place: tuple[int, int]) -> None:
    """Link a civ's units on a tile into one ring, and flag the tile to match."""
    units = civ.units.at(place)
    if units and not stacks.is_valid_stack(units):
        stacks.link_ring(units)
    if Position(*place).on_map:
        stacks.settle(civ.save.tiles[place])


def enlist(civ: Civ, type_id: int, tile: Tile) -> Unit:
    """Make a unit on a tile, with all its moves. The tile is not tested."""
    unit = create_unit(Simulation(civ.save), civ, type_id, tile)
    if unit is None:
        raise CivError(f"the {civ.title} have no free unit slot")
    give_full_moves(unit)
    restack(civ, tile.position)
    return unit


def discharge(unit: Unit) -> None:
    """Free a unit's slot, even where its type, place or ring is damaged."""
    if unit.has_known_type:
        unit.civ.units_active.add(unit.type, -1)
    unit.type = unit.next = tables.NONE
    unit.moves = 0
    restack(unit.civ, unit.position)


def add_unit(civ: Civ, type_id: int, tile: Tile) -> Unit:
    """Put a new unit where it can stand, and let it look around."""
    require_alive(civ)
    require_room(civ, 1)
    _require_footing(civ, type_id, tile)
    reveal_around(tile, civ)
    return enlist(civ, type_id, tile)


def remove_unit(unit: Unit) -> None:
    """Remove a unit, with the cargo that it leaves without a ship."""
    for each in (*_cargo_of(unit), unit):
        discharge(each)


def move_unit(unit: Unit, tile: Tile) -> None:
    """Move a unit to where it can stand. A ship takes its cargo along."""
    origin = unit.position
    if tile.position == origin:
        return
    _require_footing(unit.civ, unit.type, tile)
    for each in (*_cargo_of(unit), unit):
        each.x, each.y = tile.position
        each.goto_x = tables.NO_ORDER
    unit.fortifying = unit.fortified = False
    unit.work = 0
    restack(unit.civ, origin)
    restack(unit.civ, tile.position)
    reveal_around(tile, unit.civ)


def refit(unit: Unit) -> None:
    """Give a unit its type's fuel, and clear the orders that meant something else before."""
    stats = unit.stats
    unit.fuel = clamp(stats.fuel - 1, 0, 0xFF)
    unit.moves = min(unit.moves, clamp(3 * stats.moves, 0, 0xFF))
    unit.work, unit.goto_x = 0, tables.NO_ORDER
    if stats.domain != Domain.LAND or unit.type == UnitId.SETTLERS:
        unit.fortifying = unit.fortified = False


def change_type(unit: Unit, type_id: int) -> None:
    """Make a unit one of another type, with that type's fuel and no orders that it cannot have."""
    known = unit.has_known_type
    if known and unit.stats.domain != unit.save.unit_types[type_id].domain:
        _require_footing(unit.civ, type_id, unit.tile, newcomer=unit)
    cargo = len(_cargo_of(unit))
    if known:
        unit.civ.units_active.add(unit.type, -1)
    unit.type = type_id
    unit.civ.units_active.add(type_id, 1)
    refit(unit)
    if cargo > _berths([unit], Domain.LAND) + _berths([unit], Domain.AIR):
        raise CivError(f"a {unit.title} has no room for the cargo at {unit.position}")


# The game has no upgrades. Each successor here does the same job, and is better at it.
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
    """Upgrade a civ's units and its packed defenders, and return what to say."""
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
        return [f"The {civ.title} can build nothing better than the units that they have."]
    name_of = civ.save.unit_types.title_of
    steps = (f"{count} {name_of(old)} to {name_of(new)}" for (old, new), count in upgraded.items())
    return [f"The {civ.title} upgrade {join_and(steps)}."]


def _best_successor(civ: Civ, kind: int) -> int:
    """Find the last of a type's successors that a civ can build, or else the type itself."""
    types = civ.save.unit_types
    best = successor = kind
    while successor in _SUCCESSORS:
        successor = int(_SUCCESSORS[successor])
        old, new = types[kind], types[successor]
        is_known = new.requires == tables.NONE or civ.knows(new.requires)
        # A mod can have put anything in the successor's row.
        if is_known and new.domain == old.domain and new.capacity >= old.capacity:
            best = successor
    return best
