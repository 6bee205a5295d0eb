"""Setting a number together with the larger edit that it stands for."""

from collections.abc import Iterable

from civformats.sve import CIV_SLOTS
from civtools.common.errors import CivError
from civtools.editing import cities, civs, tiles, units
from civtools.editing.patch.checks import overwritten, refuse_contradiction, refuse_misreading
from civtools.editing.session import Session
from civtools.model import tables
from civtools.model.buffers import put
from civtools.model.geometry import CITY_AREA, Position
from civtools.model.ids import Building, Wonder
from civtools.model.paths.nodes import NumberNode, PackedNode
from civtools.model.save import City, Civ, Unit
from civtools.rules.spawn import possible_tribes
from civtools.save import Save


def set_number(session: Session, node: NumberNode, number: int) -> None:
    """Set a number with all that follows from it, or refuse one that the game cannot take."""
    if isinstance(node, PackedNode):
        _set_parts(session, node, number)
        return
    if not node.vocabulary.allows(number):
        if number == node.number:
            return
        raise CivError(
            f"the game cannot take {number}: it takes {node.vocabulary.describe()}", "bad-value"
        )
    is_done = _set_even_if_unchanged(session, node, number)
    if not is_done and number != node.number:
        _change(session, node, number)


def _set_parts(session: Session, node: PackedNode, number: int) -> None:
    """Set a number part by part, so that each part goes through its own rule."""
    # Writing to a scratch buffer refuses a number that does not fit.
    put(node.field, bytearray(node.field.size), 0, number)
    differing_bits = node.number ^ number
    for key, part in node.field.parts.items():
        if differing_bits & part.mask:
            set_number(session, node.child(key), part.take(number))


def _set_even_if_unchanged(session: Session, node: NumberNode, number: int) -> bool:
    """Make an edit that has work to do even where its own field already has the number.

    Return False if the field stands for no such edit.
    """
    save = session.save
    is_on = bool(number)
    match node.address:
        case ("game", "human"):
            session.watch_counters()
            session.remark(civs.seat_human(save.civs[number]))
        case ("game", "active_mask", int(slot)) if not is_on:
            session.watch_counters()
            civs.free_slot(save.civs[slot])
        case ("civs", int(slot), "diplomacy", int(other), str(flag)) if not flag.startswith("bit"):
            if slot == other and is_on:
                cause = f"the {save.civs[slot].title} have no diplomacy with themselves"
                raise CivError(cause, "bad-value")
            civs.set_relation(save.civs[slot], save.civs[other], flag, is_on)
        case ("cities", int(slot), "buildings", Building.PALACE) if is_on:
            cities.move_palace(save.cities[slot])
            _stop_building(session, [save.cities[slot]], _production_of_building(Building.PALACE))
        case ("tiles", str(tile), "explored", int(slot)):
            place = Position.parse(tile)
            if not is_on and _is_city_land(place, save.civs[slot]):
                session.remark(["A civ keeps knowing the land of its own cities."])
            elif slot == save.game.human:
                tiles.set_explored(save.tiles[place], save.civs[slot], is_on)
            else:
                node.write(number)
        case _:
            return False
    return True


def _change(session: Session, node: NumberNode, number: int) -> None:
    """Give a field a number that it does not have yet."""
    save = session.save
    is_on = bool(number)
    match node.address:
        case ("civs", int(slot), "advances", int(advance)):
            civs.set_advance(save.civs[slot], advance, is_on)
        case ("civs", int(slot), "tribe") if number not in possible_tribes(save.civs[slot]):
            raise CivError(f"slot {slot} cannot have that tribe", "would-damage")
        case ("civs", int(slot), "tribe") if number != tables.NONE:
            _set_tribe(session, slot, number)
        case ("civs", int(slot), str(field)):
            session.remark(overwritten(save.civs[slot], field))
            node.write(number)
        case ("civs", int(civ), "units", int(slot), "type"):
            session.watch_counters()
            _set_unit_type(save.civs[civ].units[slot], number)
        case ("cities", int(slot), "size"):
            session.watch_counters()
            cities.resize_city(save.cities[slot], number)
        case ("cities", _, "production"):
            session.watch_counters()
            node.write(number)
        case ("cities", int(slot), "owner"):
            session.watch_counters()
            cities.give_city(save.cities[slot], save.civs[number])
        case ("cities", int(slot), "buildings", int(building)) if is_on:
            _stop_building(session, [save.cities[slot]], _production_of_building(building))
            node.write(number)
        case ("wonders", int(wonder)) if save.cities.get(number):
            if wonder == Wonder.GREAT_LIBRARY:
                cities.require_fit_for_library(save.cities[number].owner)
            _stop_building(session, save.cities, _production_of_wonder(wonder))
            node.write(number)
        case ("unit_types", int(type_id), "domain"):
            node.write(number)
            _refit_units(save, type_id)
        case ("tiles", str(tile), "terrain"):
            session.paint(save.tiles[tile], number)
        case ("tiles", str(tile), "works" | "works2", str(work)) if work in tiles.WORKS:
            tiles.set_work(save.tiles[tile], work, is_on)
        case _:
            refuse_misreading(node, number)
            refuse_contradiction(node, number)
            node.write(number)


def _is_city_land(place: Position, civ: Civ) -> bool:
    """Tell whether one of a civ's cities can work a tile."""
    # The barbarians' bit is no exploring.
    if civ.is_barbarian:
        return False
    for nearby in place.around(CITY_AREA):
        city = civ.save.cities.at(nearby)
        if city and city.owner == civ.slot:
            return True
    return False


def _production_of_building(building: int) -> int:
    """Give a city's `production` for a building. Units count up from 0, and buildings down."""
    return -building


def _production_of_wonder(wonder: int) -> int:
    return _production_of_building(len(Building) + wonder)


def _stop_building(session: Session, builders: Iterable[City], production: int) -> None:
    busy = [city for city in builders if city.production == production]
    if busy:
        session.watch_counters()
        session.remark(cities.stop_building(busy, production))


def _set_unit_type(unit: Unit, type_id: int) -> None:
    if type_id == tables.NONE:
        units.remove_unit(unit)
    else:
        units.change_type(unit, type_id)


def _refit_units(save: Save, type_id: int) -> None:
    for civ in save.civs:
        for unit in civ.units.having("type", type_id):
            units.refit(unit)


def _set_tribe(session: Session, slot: int, tribe: int) -> None:
    """Give a civ its slot's other tribe, but keep the names that this patch has given it."""
    civ = session.save.civs[slot]
    civ_before = session.before.civs[slot]
    names = {field: getattr(civ, field) for field in tables.CIV_NAME_FIELDS}
    civs.set_tribe(civ, tribe)
    for field, name in names.items():
        if name != getattr(civ_before, field) and not _is_name_of_other_tribe(name, tribe):
            setattr(civ, field, name)


def _is_name_of_other_tribe(name: str, tribe: int) -> bool:
    # A slot's two tribes lie CIV_SLOTS apart.
    other = tables.TRIBES[tribe ^ CIV_SLOTS]
    return name in (other.leader, other.name, other.adjective)
