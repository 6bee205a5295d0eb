"""Which fields stand for a larger edit, and which may only be set raw."""

from collections.abc import Iterable

from civformats.sve import CIV_SLOTS
from civtools.common.errors import CivError
from civtools.editing import cities, civs, tiles, units
from civtools.editing.patch.remarks import overwritten
from civtools.editing.session import Session
from civtools.model import tables
from civtools.model.buffers import put
from civtools.model.geometry import CITY_AREA, Position
from civtools.model.ids import Building, Domain, UnitId, Wonder
from civtools.model.save import City, Civ
from civtools.paths.nodes import NumberNode, PackedNode
from civtools.rules.spawn import possible_tribes

# In turns. For Settlers, `fuel` counts the work done.
_LONGEST_WORK = 15


def set_number(session: Session, node: NumberNode, number: int) -> None:
    """Set a number with all that follows from it, or refuse one that the game cannot take."""
    if isinstance(node, PackedNode):
        # Part by part, so that each goes through its own rule. The copy tests the fit.
        put(node.field, bytearray(node.field.size), 0, number)
        changed = node.number ^ number
        for key, part in node.field.parts.items():
            if changed & part.mask:
                set_number(session, node.child(key), part.take(number))
        return
    if not node.vocabulary.allows(number):
        if number == node.number:
            return
        raise CivError(
            f"the game cannot take {number}: it takes {node.vocabulary.describe()}", "bad-value"
        )
    if not _edit_whole(session, node, number):
        node.write(number)


def _edit_whole(session: Session, node: NumberNode, number: int) -> bool:
    """Make the larger edit that a field stands for. False where it stands for itself alone."""
    save, on = session.save, bool(number)
    match node.address:
        case ("game", "human"):
            session.watch_counters()
            session.remark(civs.seat_human(save.civs[number]))
        case ("civs", int(a), "diplomacy", int(b), str(flag)) if not flag.startswith("bit"):
            if a == b and on:
                raise CivError(
                    f"the {save.civs[a].title} have no diplomacy with themselves", "bad-value"
                )
            civs.set_relation(save.civs[a], save.civs[b], flag, on)
        case ("tiles", str(place), "explored", int(slot)):
            if not on and _is_city_land(Position.parse(place), save.civs[slot]):
                session.remark(["A civ keeps knowing the land of its own cities."])
                return True
            if save.game.human == slot:
                tiles.set_explored(save.tiles[Position.parse(place)], save.civs[slot], on)
            return save.game.human == slot
        case ("cities", int(slot), "buildings", Building.PALACE) if on:
            cities.move_palace(save.cities[slot])
            _stop_building(session, [save.cities[slot]], -Building.PALACE)
        case ("game", "active_mask", int(slot)) if not on:
            session.watch_counters()
            civs.free_slot(save.civs[slot])
        case _ if number == node.number:
            pass
        case ("civs", int(slot), "advances", int(advance)):
            civs.set_advance(save.civs[slot], advance, on)
        case ("civs", int(slot), "tribe") if number not in possible_tribes(save.civs[slot]):
            raise CivError(f"slot {slot} cannot have that tribe", "would-damage")
        case ("civs", int(slot), "tribe") if number != tables.NONE:
            _set_tribe(session, slot, number)
        case ("civs", int(slot), str(field)):
            session.remark(overwritten(save.civs[slot], field))
            return False
        case ("cities", int(slot), "size"):
            session.watch_counters()
            cities.resize_city(save.cities[slot], number)
        case ("cities", int(slot), "buildings", int(building)) if on:
            _stop_building(session, [save.cities[slot]], -building)
            return False
        case ("wonders", int(wonder)) if site := save.cities.get(number):
            if wonder == Wonder.GREAT_LIBRARY:
                cities.require_fit_for_library(site.owner)
            _stop_building(session, save.cities, -len(Building) - wonder)
            return False
        case ("civs", int(slot), "units", int(index), "type"):
            session.watch_counters()
            unit = save.civs[slot].units[index]
            if number == tables.NONE:
                units.remove_unit(unit)
            else:
                units.change_type(unit, number)
        case ("unit_types", int(type_id), "domain"):
            node.write(number)
            for civ in save.civs:
                for unit in civ.units.having("type", type_id):
                    units.refit(unit)
        case ("cities", int(slot), "owner"):
            session.watch_counters()
            cities.give_city(save.cities[slot], save.civs[number])
        case ("tiles", str(place), "terrain"):
            session.paint(save.tiles[place], number)
        case ("tiles", str(place), "works" | "works2", str(work)) if work in tiles.WORKS:
            tiles.set_work(save.tiles[Position.parse(place)], work, on)
        case _:
            _refuse_misreading(node, number)
            _refuse_structure(node, number)
            return False
    return True


def _is_city_land(place: Position, civ: Civ) -> bool:
    """Tell whether one of a civ's cities can work a tile. The barbarians' bit is no exploring."""
    cities = (civ.save.cities.at(each) for each in place.around(CITY_AREA))
    return not civ.is_barbarian and any(city and city.owner == civ.slot for city in cities)


def _stop_building(session: Session, builders: Iterable[City], production: int) -> None:
    if busy := [city for city in builders if city.production == production]:
        session.watch_counters()
        session.remark(cities.stop_building(busy, production))


def _set_tribe(session: Session, slot: int, tribe: int) -> None:
    """A name that an earlier edit of this patch has given stays."""
    civ, was = session.save.civs[slot], session.before.civs[slot]
    given = {name: getattr(civ, name) for name in ("leader", "name", "adjective")}
    civs.set_tribe(civ, tribe)
    for name, text in given.items():
        if text != getattr(was, name) and text not in tables.TRIBES[tribe ^ CIV_SLOTS]:
            setattr(civ, name, text)


def _refuse_misreading(node: NumberNode, number: int) -> None:
    """These fit their fields, but the game would make something else of them."""
    save = node.save
    match node.address:
        case ("cities", int(slot), "routes", _) if number == slot:
            raise CivError("a city cannot trade with itself", "bad-value")
        case ("civs", int(civ), "units", _, "home") if home := save.cities.get(number):
            if home.owner != civ:
                owner, asker = save.civs.title_of(home.owner), save.civs[civ].title
                cause = (
                    f"{home.title} is a city of the {owner}, so it supports no unit of the {asker}"
                )
                raise CivError(cause, "bad-value")
        case ("civs", int(civ), "units", int(slot), "fuel"):
            unit = save.civs[civ].units[slot]
            most = unit.stats.fuel if unit.moves_on(Domain.AIR) else _LONGEST_WORK
            if number > most:
                raise CivError(
                    f"the game cannot take {number}: a {unit.title} has 0..{most}", "bad-value"
                )
        case ("civs", int(civ), "units", int(slot), "status", "work") if number:
            if save.civs[civ].units[slot].type != UnitId.SETTLERS:
                raise CivError(
                    "only Settlers work; to an aircraft, this means go home", "bad-value"
                )


def _refuse_structure(node: NumberNode, number: int) -> None:
    """These must agree with something else. Setting one is fine only where it makes them agree."""
    save = node.save
    match node.address:
        case ("game", "human_mask", slot):
            agrees, advice = bool(number) == (slot == save.game.human), "it follows game.human"
        case ("game", "active_mask", int(slot)):
            civ = save.civs[slot]
            agrees, advice = bool(civ.cities or civ.units), "an empty slot has nothing to revive"
        case ("game", "history_length"):
            ends = [0, *(entry.end for entry in save.history)]
            agrees, advice = number in ends, "it must be the end of an entry"
        case ("history", _, "head", "kind"):
            agrees, advice = False, "the kind sets the entry's length"
        case ("civs", _, "units", _, "next") | ("tiles", _, "occupier", _):
            agrees, advice = False, "it follows from where the units stand"
        case ("cities", int(slot), "x" | "y" as axis):
            place = save.cities[slot].position._replace(**{axis: number})
            vacant = place.on_map and not save.cities.at(place)
            agrees = not place.on_map or (vacant and save.tiles[place].city)
            advice = "the map would keep the city on its old tile; set its position to move it"
        case ("cities", int(slot), "status", _):
            agrees = node.field.parts[node.key].put(save.cities[slot].status, number) != 0xFF
            advice = "a status with every flag set marks a free slot"
        case ("cities", int(slot), "name_id"):
            agrees = all(city.name_id != number for city in save.cities)
            advice = "another city has that entry of city_names"
        case ("tiles", _, "continent"):
            agrees, advice = False, "the numbers follow from the coasts, by a survey"
        case ("tiles", str(place), "works", "city"):
            agrees = bool(number) == bool(save.cities.at(Position.parse(place)))
            advice = "it must match the list of cities"
        case _:
            return
    if not agrees:
        raise CivError(f"that alone would damage the save: {advice}", "would-damage")
