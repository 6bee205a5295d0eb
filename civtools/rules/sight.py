"""Visibility: what a unit sees when it arrives on a tile, and who sees it."""

from civtools.common.errors import OutOfRangeError
from civtools.model import tables
from civtools.model.geometry import NEIGHBOURS, SECOND_RING
from civtools.model.ids import Domain, UnitId
from civtools.model.save import City, Civ, Tile, Unit
from civtools.rules import stacks
from civtools.rules.events import CityRef, CivRef, Contact, GarrisonUnpacked, UnitRef
from civtools.rules.simulation import Simulation
from civtools.rules.units import create_unit, unpack_garrison

_FAR_SIGHT = 2


def refresh(tile: Tile) -> None:
    """Update the improvements that the player sees on a tile."""
    tile.seen_works, tile.seen_works2 = tile.works, tile.works2


def draw_on_minimap(tile: Tile) -> None:
    tile.minimap = 1 if tile.is_ocean else 2


def city_on(tile: Tile) -> City:
    city = tile.save.cities.at(tile.position)
    if city is None:
        raise OutOfRangeError(f"the map shows a city at {tile.position}, but no city is there")
    return city


def create_and_look(simulation: Simulation, civ: Civ, type_id: int, tile: Tile) -> Unit | None:
    if unit := create_unit(simulation, civ, type_id, tile):
        look(simulation, unit)
    return unit


def look(simulation: Simulation, unit: Unit) -> None:
    """Reveal the tiles around a unit, and make contact with the civs on them."""
    near = simulation.save.tiles.around(unit.position, NEIGHBOURS)
    if unit.stats.sight & _FAR_SIGHT:
        far = simulation.save.tiles.around(unit.position, SECOND_RING)
    else:
        # Only the units and cities there matter, because they may see this unit.
        far = simulation.save.tiles.occupied(unit.position.around(SECOND_RING))
    civ, is_human = unit.civ, unit.civ.is_human
    if is_human:
        for tile in (unit.tile, *near, *(tile for tile in far if _sees_far(unit, tile))):
            tile.explore(unit.civ.slot)
            refresh(tile)
    for tile in near:
        if not civ.is_barbarian:
            tile.explore(civ.slot)
        if is_human:
            draw_on_minimap(tile)
        if tile.city and tile.occupier_slot != civ.slot:
            _approach_city(simulation, unit, tile)
        other = stacks.top_unit(tile)
        if other and other.civ is not unit.civ:
            _meet(simulation, unit, other)
    for tile in far:
        _look_far(unit, tile)


def _sees_far(unit: Unit, tile: Tile) -> bool:
    return bool(unit.stats.sight & _FAR_SIGHT) and (not unit.moves_on(Domain.SEA) or tile.is_ocean)


def _approach_city(simulation: Simulation, unit: Unit, tile: Tile) -> None:
    watcher = tile.occupier_slot
    city = city_on(tile)
    if city.owner == simulation.save.game.human:
        if unpacked := unpack_garrison(simulation, city):
            simulation.emit(
                GarrisonUnpacked(CityRef.of(city), [UnitRef.of(each) for each in unpacked])
            )
        city.garrison_flag = True
    if unit.civ.is_human:
        city.seen_size = city.size
    if unit.moves_on(Domain.LAND):
        unit.seen_by.add(watcher)


def _meet(simulation: Simulation, unit: Unit, other: Unit) -> None:
    here, there = unit.tile, other.tile
    if not here.city:
        unit.seen_by.add(other.civ.slot)
    if not there.city:
        other.seen_by.add(unit.civ.slot)
    for sentry in stacks.walk_stack(other):
        if not (sentry.moves_on(Domain.LAND) and sentry.tile.is_ocean):
            sentry.sentry = False
    is_at_sea, is_other_at_sea = here.is_ocean, there.is_ocean
    if is_other_at_sea or not is_at_sea:
        other.goto_x = tables.NO_ORDER
    if is_at_sea or not is_other_at_sea or unit.moves_on(Domain.AIR):
        unit.goto_x = tables.NO_ORDER
    on_foot = not is_at_sea and not is_other_at_sea and unit.moves_on(Domain.LAND)
    if on_foot and not other.moves_on(Domain.AIR):
        _make_contact(simulation, unit, other)


def _make_contact(simulation: Simulation, unit: Unit, other: Unit) -> None:
    if unit.civ.is_barbarian or other.civ.is_barbarian:
        return
    ours, theirs = unit.civ.diplomacy[other.civ.slot], other.civ.diplomacy[unit.civ.slot]
    if not ours.contact:
        simulation.emit(Contact(CivRef.of(unit.civ), CivRef.of(other.civ), other.position))
    for relation in (ours, theirs):
        relation.contact = relation.met = True


def _look_far(unit: Unit, tile: Tile) -> None:
    top = stacks.top_unit(tile)
    foreigner = top if top and top.civ is not unit.civ else None
    if _sees_far(unit, tile):
        if not unit.civ.is_barbarian:
            tile.explore(unit.civ.slot)
        if unit.civ.is_human:
            draw_on_minimap(tile)
        if foreigner and foreigner.type != UnitId.SUBMARINE and not tile.city:
            foreigner.seen_by.add(unit.civ.slot)
    if foreigner and unit.type != UnitId.SUBMARINE and _sees_far(foreigner, unit.tile):
        foreigner.sentry = False
        foreigner.goto_x = tables.NO_ORDER
        if not unit.tile.city:
            unit.seen_by.add(foreigner.civ.slot)
    human = unit.save.game.human
    if tile.city and tile.occupier_slot == human and human in unit.tile.explored:
        unit.seen_by.add(human)
