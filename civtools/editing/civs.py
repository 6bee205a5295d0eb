"""Civ edits: the human player, slots, diplomacy, advances and spaceships."""

from collections.abc import Sequence

from civtools.common.errors import CivError, UnknownNameError
from civtools.common.wording import join_and
from civtools.editing.cities import give_city, remove_city, unpack_defenders
from civtools.editing.tiles import require_land
from civtools.editing.units import add_unit, delete_unit, require_alive
from civtools.model import tables
from civtools.model.ids import Advance, UnitId, Wonder
from civtools.model.prerequisites import with_prerequisites
from civtools.model.save import Civ, Tile
from civtools.model.spaceship import Spaceship, full_set_of_parts
from civtools.rules.cities import scrap_spaceship
from civtools.rules.counters import recount_civ
from civtools.rules.log import endings_by_slot
from civtools.rules.simulation import Simulation
from civtools.rules.spawn import (
    OTHER_TRIBE,
    clear_slot,
    forget_diplomacy,
    set_starting_rates,
    write_tribe_names,
)
from civtools.save import Save

_MUTUAL = ("contact", "peace", "met")


def seat_human(civ: Civ) -> list[str]:
    """Make a civ the human player's. Return remarks."""
    save, remarks = civ.save, []
    is_new_civ = save.civs.get(save.game.human) is not None and not civ.is_human
    if is_new_civ and save.has_map:
        for city in save.human.cities:
            unpack_defenders(city)
        _show_known_cities(civ)
    elif is_new_civ and any(city.packed_defenders for city in save.human.cities):
        remarks.append(
            f"The {save.human.possessive} packed defenders cannot become units without the MAP."
        )
    save.game.human = civ.slot
    save.game.human_mask.become([civ.slot])
    return remarks


def _show_known_cities(civ: Civ) -> None:
    """Set `seen_size` for the foreign cities that a civ has found, so the game draws them."""
    for city in civ.save.cities:
        is_known = city.position.on_map and civ.slot in city.tile.explored
        if is_known and city.owner != civ.slot and not city.seen_size:
            city.seen_size = max(city.size, 0)


def free_slot(civ: Civ, heir: Civ | None = None) -> None:
    """Remove a civ from the game. Its cities go to the heir, or are removed if there is none."""
    save = civ.save
    if civ.is_human:
        raise CivError("the human player's slot cannot be freed; play as another civ first")
    if civ.is_barbarian:
        raise CivError("the barbarian slot cannot be freed")
    if heir is civ:
        raise CivError(f"the {civ.title} cannot be their own heirs")
    for city in civ.cities:
        if heir:
            give_city(city, heir)
        else:
            remove_city(city)
    for unit in civ.units:
        delete_unit(unit)
    scrap_spaceship(Simulation(save), civ)
    forget_diplomacy(civ)
    for tile in save.tiles:
        tile.explored.discard(civ.slot)
    save.game.active_mask.discard(civ.slot)
    civ.city_count = civ.unit_count = civ.settler_count = civ.land_count = 0
    civ.population = civ.military_power = 0
    for counters in (civ.units_active, civ.units_building):
        counters.fill_bytes(0)
    for counters in (civ.continent_cities, civ.continent_attack, civ.continent_defense):
        counters.fill_bytes(0)


def set_relation(civ: Civ, other: Civ, flag: str, value: bool) -> None:
    """Set one civ's diplomacy flag toward another, on both sides if the game keeps it mutual."""
    sides = [civ.diplomacy[other.slot]]
    if flag in _MUTUAL or (flag == "fought" and value):
        sides.append(other.diplomacy[civ.slot])
    for relation in sides:
        setattr(relation, flag, value)
        if flag == "peace" and value:
            relation.contact = True
        if flag == "contact" and not value:
            relation.peace = False


def set_advance(civ: Civ, advance: int, known: bool) -> None:
    """Add or remove an advance, and update the civ's advance count and the advance's source."""
    if (advance in civ.advances) == known:
        return
    if not known:
        civ.advances.discard(advance)
        civ.add("advance_count", -min(1, civ.advance_count))
        civ.advance_source[advance] = tables.NO_SOURCE
        return
    if advance > Advance.FUSION_POWER:
        raise CivError(f"the game never grants {tables.ADVANCES[advance]}", "would-damage")
    civ.advances.add(advance)
    civ.add("advance_count", 1)
    civ.advance_source[advance] = civ.slot
    if civ.is_human and civ.save.game.researching == advance:
        civ.save.game.researching = tables.NONE


def grant_with_prerequisites(civ: Civ, advances: Sequence[int]) -> list[str]:
    """Give a civ some advances and all their prerequisites. Return remarks."""
    require_alive(civ)
    if civ.is_barbarian:
        raise CivError("the barbarians cannot learn advances")
    for advance in advances:
        if advance not in tables.ADVANCES:
            raise UnknownNameError(f"there is no advance {advance}")
    needed = dict.fromkeys(each for advance in advances for each in with_prerequisites(advance))
    missing = [each for each in needed if not civ.knows(each)]
    for each in missing:
        set_advance(civ, each, True)
    if not missing:
        return [f"The {civ.title} already know {join_and(map(tables.ADVANCES.get, advances))}."]
    return [f"The {civ.title} learned {join_and(each.title for each in missing)}."]


def set_tribe(civ: Civ, tribe: int) -> None:
    """Assign one of a slot's two tribes to it, with that tribe's names."""
    civ.tribe = tribe
    write_tribe_names(civ)
    # The mask records the slot's first tribe, which determines whether the other can still start.
    if not endings_by_slot(civ.save)[civ.slot]:
        civ.save.game.tribe_mask.set_to(civ.slot, tribe > OTHER_TRIBE)


def add_civ(save: Save, tribe: int, tile: Tile) -> Civ:
    """Start a tribe in its slot, with Settlers."""
    if tribe not in tables.TRIBES:
        raise UnknownNameError(f"there is no tribe {tribe}")
    civ = save.civs[tribe % OTHER_TRIBE]
    if civ.active or civ.cities or civ.units:
        raise CivError(
            f"the {tables.TRIBES[tribe].name} need slot {civ.slot}, "
            f"which is used by the {civ.title}"
        )
    require_land(tile)
    clear_slot(civ)
    for counters in (civ.units_lost, civ.units_active, civ.units_building):
        counters.fill_bytes(0)
    set_tribe(civ, tribe)
    set_starting_rates(civ)
    scrap_spaceship(Simulation(save), civ)
    civ.active, civ.start_x, civ.advance_count = True, tile.position.x, 1
    for each in save.tiles:
        each.explored.discard(civ.slot)
    add_unit(civ, UnitId.SETTLERS, tile)
    recount_civ(civ)
    return civ


def complete_spaceship(civ: Civ) -> list[str]:
    """Give a civ a complete spaceship, ready to launch. Return remarks."""
    save = civ.save
    if civ.is_barbarian or not civ.active:
        raise CivError(f"the {civ.title} cannot build a spaceship")
    if Spaceship.of(civ).is_launched:
        raise CivError(f"the {civ.title} have already launched their spaceship")
    for (row, column), part in full_set_of_parts().items():
        civ.spaceship[row][column] = part
    save.game.spaceship_flags.add(f"building_{civ.slot}")
    remarks = [
        "The ship is not launched. The game will calculate its flight time and chance of success."
    ]
    if save.wonders[Wonder.APOLLO_PROGRAM] == tables.NONE:
        remarks.append(
            "The space race has not started, because nobody has built the Apollo Program."
        )
    return remarks
