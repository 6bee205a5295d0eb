"""Setting a numeric field, together with the larger edit that it implies."""

from collections.abc import Iterable

from civformats.sve import CIV_SLOTS
from civtools.common.errors import CivError
from civtools.editing import cities, civs, tiles, units
from civtools.editing.patch.checks import overwrite_remarks, require_consistent, require_unambiguous
from civtools.editing.session import Session
from civtools.model import tables
from civtools.model.buffers import put
from civtools.model.geometry import CITY_AREA, Position
from civtools.model.ids import Building, Wonder
from civtools.model.paths.nodes import NumberNode, PackedNode
from civtools.model.save import City, Civ, Unit
from civtools.rules.spawn import possible_tribes


def set_number(session: Session, node: NumberNode, number: int) -> None:
    """Set a number with all its side effects, or refuse one that is invalid in the game."""
    if isinstance(node, PackedNode):
        _set_parts(session, node, number)
        return
    if not node.vocabulary.allows(number):
        if number == node.number:
            return
        raise CivError(
            f"{number} is out of range: expected {node.vocabulary.describe()}", "bad-value"
        )
    is_done = _set_even_if_unchanged(session, node, number)
    if not is_done and number != node.number:
        _change(session, node, number)


def _set_parts(session: Session, node: PackedNode, number: int) -> None:
    """Set a packed number part by part, so that each part's own rules apply."""
    # Writing to a scratch buffer raises an error if the number does not fit.
    put(node.field, bytearray(node.field.size), 0, number)
    differing_bits = node.number ^ number
    for key, part in node.field.parts.items():
        if differing_bits & part.mask:
            set_number(session, node.child(key), part.take(number))


def _set_even_if_unchanged(session: Session, node: NumberNode, number: int) -> bool:
    """Make an edit that has side effects even if the field already has this value.

    Return False if the field implies no such edit.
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
                cause = f"the {save.civs[slot].title} cannot have diplomacy with themselves"
                raise CivError(cause, "bad-value")
            civs.set_relation(save.civs[slot], save.civs[other], flag, is_on)
        case ("cities", int(slot), "buildings", Building.PALACE) if is_on:
            cities.move_palace(save.cities[slot])
            _stop_building(session, [save.cities[slot]], _production_of_building(Building.PALACE))
        case ("tiles", str(tile), "explored", int(slot)):
            place = Position.parse(tile)
            if not is_on and _is_city_land(place, save.civs[slot]):
                session.remark(["The land around a civ's own cities stays explored."])
            elif slot == save.game.human:
                tiles.set_explored(save.tiles[place], save.civs[slot], is_on)
            else:
                node.write(number)
        case _:
            return False
    return True


def _change(session: Session, node: NumberNode, number: int) -> None:
    """Set a field to a new value."""
    save = session.save
    is_on = bool(number)
    match node.address:
        case ("civs", int(slot), "advances", int(advance)):
            civs.set_advance(save.civs[slot], advance, is_on)
        case ("civs", int(slot), "tribe") if number not in possible_tribes(save.civs[slot]):
            raise CivError(
                f"slot {slot} cannot have that tribe: each tribe belongs to one slot",
                "would-damage",
            )
        case ("civs", int(slot), "tribe") if number != tables.NONE:
            _set_tribe(session, slot, number)
        case ("civs", int(slot), str(field)):
            session.remark(overwrite_remarks(save.civs[slot], field))
            node.write(number)
        case ("civs", int(civ), "units", int(slot), "type"):
            session.watch_counters(civ)
            _set_unit_type(session, save.civs[civ].units[slot], number)
        case ("cities", int(slot), "size"):
            session.watch_counters(save.cities[slot].owner)
            cities.resize_city(save.cities[slot], number)
        case ("cities", int(slot), "production"):
            session.watch_counters(save.cities[slot].owner)
            node.write(number)
        case ("cities", int(slot), "owner"):
            session.watch_counters()
            cities.give_city(save.cities[slot], save.civs[number])
        case ("cities", int(slot), "buildings", int(building)) if is_on:
            _stop_building(session, [save.cities[slot]], _production_of_building(building))
            node.write(number)
        case ("wonders", int(wonder)) if save.cities.get(number):
            if wonder == Wonder.GREAT_LIBRARY:
                cities.require_safe_library_owner(save.cities[number].owner)
            _stop_building(session, save.cities, _production_of_wonder(wonder))
            node.write(number)
        case ("unit_types", int(type_id), "domain"):
            node.write(number)
            units.refit_units(save, type_id)
        case ("tiles", str(tile), "terrain"):
            session.paint(save.tiles[tile], number)
        case ("tiles", str(tile), "works" | "works2", str(improvement)) if (
            improvement in tiles.IMPROVEMENTS
        ):
            tiles.set_improvement(save.tiles[tile], improvement, is_on)
        case _:
            require_unambiguous(node, number)
            require_consistent(node, number)
            node.write(number)


def _is_city_land(place: Position, civ: Civ) -> bool:
    """Return whether one of a civ's cities can work a tile."""
    # The barbarians' explored bit marks removed huts, not exploration.
    if civ.is_barbarian:
        return False
    for nearby in place.around(CITY_AREA):
        city = civ.save.cities.at(nearby)
        if city and city.owner == civ.slot:
            return True
    return False


def _production_of_building(building: int) -> int:
    """Return the `production` value for a building. Units are positive, and buildings negative."""
    return -building


def _production_of_wonder(wonder: int) -> int:
    return _production_of_building(len(Building) + wonder)


def _stop_building(session: Session, builders: Iterable[City], production: int) -> None:
    busy = [city for city in builders if city.production == production]
    if busy:
        session.watch_counters()
        session.remark(cities.stop_building(busy, production))


def _set_unit_type(session: Session, unit: Unit, type_id: int) -> None:
    if type_id == tables.NONE:
        session.remark(units.remove_unit(unit))
    else:
        units.change_type(unit, type_id)


def _set_tribe(session: Session, slot: int, tribe: int) -> None:
    """Switch a civ to its slot's other tribe, but keep any names that this patch has set."""
    civ = session.save.civs[slot]
    civ_before = session.before.civs[slot]
    names = {field: getattr(civ, field) for field in tables.CIV_NAME_FIELDS}
    civs.set_tribe(civ, tribe)
    for field, name in names.items():
        if name != getattr(civ_before, field) and not _is_name_of_other_tribe(name, tribe):
            setattr(civ, field, name)


def _is_name_of_other_tribe(name: str, tribe: int) -> bool:
    # A slot's two tribes are numbered CIV_SLOTS apart.
    other = tables.TRIBES[tribe ^ CIV_SLOTS]
    return name in (other.leader, other.name, other.adjective)
