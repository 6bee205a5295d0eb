"""Evidence from other fields about the correct value of a suspect field."""

from collections import Counter

from civformats.history import NOBODY, Kind
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.save import City, Civ
from civtools.rules.founding import tribe_that_named
from civtools.rules.spawn import OTHER_TRIBE
from civtools.save import Save


def logged_owner(city: City) -> int | None:
    """Return a city's last founder or captor in the log, or `NOBODY` if it was destroyed."""
    for entry in reversed(city.save.history):
        if entry.kind in (Kind.CITY_FOUNDED, Kind.CITY_CAPTURED):
            fields = entry.fields()
            if fields.name_id == city.name_id:
                return int(fields.civ)
    return None


def votes_for_owner(city: City) -> Counter[int]:
    """Count the evidence that each civ owns a city, other than its record and its tile's mark."""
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
    """Return the founding site recorded for a city's name, unless the log says it was destroyed."""
    game = city.save.game
    site = Position(game.city_site_x[city.name_id], game.city_site_y[city.name_id])
    if not site.on_map or logged_owner(city) == NOBODY:
        return None
    return site


def tribes_by_names(civ: Civ) -> set[int]:
    """Return which of a slot's two tribes match the civ's names, or else its cities' names."""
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
    """Count the tiles on which a civ's explored area agrees with the player's minimap."""
    tiles = civ.save.tiles
    pairs = zip(tiles.layer("explored"), tiles.layer("minimap"), strict=True)
    return sum(bool(explored >> civ.slot & 1) == bool(seen) for explored, seen in pairs)


def civ_of_human_mask(save: Save) -> Civ | None:
    """Return the civ that `human_mask` names, if it names exactly one."""
    return next((civ for civ in save.civs if save.game.human_mask.bits == 1 << civ.slot), None)
