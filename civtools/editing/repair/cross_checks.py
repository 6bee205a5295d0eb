"""What other fields say of a field that is in doubt."""

from collections import Counter

from civformats.history import NOBODY, Kind
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.save import City, Civ
from civtools.rules.founding import tribe_that_named
from civtools.rules.spawn import OTHER_TRIBE
from civtools.save import Save


def logged_owner(city: City) -> int | None:
    """Find who last founded or took the city by the log. `NOBODY` means that it was destroyed."""
    for entry in reversed(city.save.history):
        if entry.kind in (Kind.CITY_FOUNDED, Kind.CITY_CAPTURED):
            fields = entry.fields()
            if fields.name_id == city.name_id:
                return int(fields.civ)
    return None


def votes_for_owner(city: City) -> Counter[int]:
    """Count the signs that each civ slot owns a city, apart from its record and the map's mark."""
    save = city.save
    votes: Counter[int] = Counter()
    for civ in save.civs:
        votes[civ.slot] += bool(civ.units.at(city.position))
        votes[civ.slot] += bool(civ.units.having("home", city.slot))
    if city.packed_defenders:
        votes[save.game.human] += 1
    owner, logged = save.civs.get(city.owner), logged_owner(city)
    # Rebels get their cities with no entry in the log.
    may_be_rebels = owner is not None and owner.active and bool(owner.inherited_advances)
    if logged is not None and (logged == city.owner or not may_be_rebels):
        votes[logged] += 1
    return votes


def site_of_name(city: City) -> Position | None:
    """Find where the game gave out the city's name, unless the log has that city destroyed."""
    game = city.save.game
    site = Position(game.city_site_x[city.name_id], game.city_site_y[city.name_id])
    if not site.on_map or logged_owner(city) == NOBODY:
        return None
    return site


def tribes_by_names(civ: Civ) -> set[int]:
    """Find which of a slot's two tribes its names stand for, or else those of its cities."""
    pair = {civ.slot, civ.slot + OTHER_TRIBE}
    names = {civ.leader, civ.name, civ.adjective}
    named = {tribe for tribe in pair if names.intersection(tables.TRIBES[tribe][:3])}
    if named:
        return named
    for entry in reversed(civ.save.history):
        if entry.kind is Kind.CITY_FOUNDED and entry.fields().civ == civ.slot:
            tribe = tribe_that_named(entry.fields().name_id)
            # Rebels take a slot under a new name, which only the names above would show.
            if tribe in pair and not civ.inherited_advances:
                return {tribe}
        elif entry.kind is Kind.CIV_DESTROYED and entry.fields().civ == civ.slot and civ.active:
            break
    return set()


def fit_to_minimap(civ: Civ) -> int:
    """Count the tiles on which what a civ has explored agrees with what the human has seen."""
    tiles = civ.save.tiles
    pairs = zip(tiles.layer("explored"), tiles.layer("minimap"), strict=True)
    return sum(bool(explored >> civ.slot & 1) == bool(seen) for explored, seen in pairs)


def civ_of_human_mask(save: Save) -> Civ | None:
    """Find the civ that `human_mask` names, if it names just one."""
    return next((civ for civ in save.civs if save.game.human_mask.bits == 1 << civ.slot), None)
