"""Edits of whole civs: the human's seat, free slots, diplomacy and advances."""

from civtools.common.errors import CivError
from civtools.jobs.edit.cities import call_out_garrison, give_city, packed_defenders, remove_city
from civtools.jobs.edit.units import discharge
from civtools.model import tables
from civtools.model.save import Civ
from civtools.rules.cities import scrap_spaceship
from civtools.rules.play import Play
from civtools.rules.spawn import forget_diplomacy

_MUTUAL = ("contact", "peace", "met")


def seat_human(civ: Civ) -> list[str]:
    """Let the human play a civ, and return what the user should know."""
    save, remarks = civ.save, []
    leaving = save.civs.get(save.game.human) and not civ.is_human
    guarded = [city for city in save.human.cities if packed_defenders(city)] if leaving else []
    if save.has_map:
        for city in guarded:
            call_out_garrison(city)
    elif guarded:
        remarks.append(
            f"Without the MAP, the {save.human.possessive} packed defenders stay packed."
        )
    if not (civ.cities or civ.units):
        remarks.append(f"The {civ.title} have no city and no unit to play with.")
    save.game.human = civ.slot
    save.game.human_mask.become([civ.slot])
    return remarks


def free_slot(civ: Civ, heir: Civ | None = None) -> None:
    """Take a civ out of the game. Its cities go to the heir. With none, they are removed."""
    save = civ.save
    if civ.is_barbarian or civ.is_human:
        raise CivError(f"the {'human' if civ.is_human else 'barbarian'} slot cannot be freed")
    if heir is civ:
        raise CivError(f"the {civ.title} cannot be their own heirs")
    for city in civ.cities:
        if heir:
            give_city(city, heir)
        else:
            remove_city(city)
    for unit in civ.units:
        discharge(unit)
    scrap_spaceship(Play(save), civ)
    forget_diplomacy(civ)
    for tile in save.tiles:
        tile.explored.discard(civ.slot)
    save.game.active_mask.discard(civ.slot)
    civ.city_count = civ.unit_count = civ.settler_count = civ.land_count = 0
    civ.population = civ.military_power = 0
    for tally in (civ.units_active, civ.units_building):
        tally.fill_bytes(0)
    for tally in (civ.continent_cities, civ.continent_attack, civ.continent_defense):
        tally.fill_bytes(0)


def set_relation(civ: Civ, other: Civ, flag: str, value: bool) -> None:
    mutual = flag in _MUTUAL or (flag == "fought" and value)
    sides = [civ.diplomacy[other.slot], other.diplomacy[civ.slot]]
    for relation in sides if mutual else sides[:1]:
        setattr(relation, flag, value)
        if flag == "peace" and value:
            relation.contact = True
        if flag == "contact" and not value:
            relation.peace = False


def set_advance(civ: Civ, advance: int, known: bool) -> None:
    if (advance in civ.advances) == known:
        return
    (civ.advances.add if known else civ.advances.discard)(advance)
    civ.add("advance_count", 1 if known else -min(1, civ.advance_count))
    civ.advance_source[advance] = civ.slot if known else tables.NO_SOURCE
