"""Giving away, renaming and removing cities, and moving the Palace."""

from civtools.common.errors import CivError
from civtools.jobs.edit.tiles import reveal_around
from civtools.jobs.edit.units import discharge, enlist, require_alive, require_room, restack
from civtools.model import tables
from civtools.model.geometry import CITY_AREA
from civtools.model.ids import Building, Wonder
from civtools.model.save import City, Civ
from civtools.rules import stacks
from civtools.rules.cities import central_city, dismantle, hand_over, make_capital, release_claims
from civtools.rules.play import Play
from civtools.rules.units import nearest_city, unpack_garrison


def move_palace(city: City) -> None:
    for other in city.save.civs[city.owner].capitals:
        other.buildings.discard(Building.PALACE)
    make_capital(city)


def packed_defenders(city: City) -> int:
    return sum(packed != tables.NO_GARRISON for packed in city.garrison)


def call_out_garrison(city: City) -> None:
    """Turn a city's packed defenders into units.

    Only the human's cities keep defenders packed, so a computer owner would lose them.
    """
    if packed_defenders(city):
        owner = city.save.civs[city.owner]
        require_room(owner, packed_defenders(city))
        unpack_garrison(Play(city.save), city)
        restack(owner, city.position)


def give_city(city: City, heir: Civ) -> None:
    """Hand a city to another civ.

    The units in it go along. Those that it supports elsewhere stay with their civ.
    """
    save = city.save
    if city.owner == heir.slot:
        return
    require_alive(heir)
    if heir.is_barbarian and save.wonders[Wonder.GREAT_LIBRARY] == city.slot:
        raise CivError(
            f"{city.title} has the Great Library, which hangs the game in barbarian hands"
        )
    former = save.civs.get(city.owner)
    defenders = former.units.at(city.position) if former else []
    require_room(heir, len(defenders) + packed_defenders(city))
    records = [(unit.type, unit.status, unit.moves) for unit in defenders]
    for unit in defenders:
        discharge(unit)
    if former and city.has_palace:
        city.buildings.discard(Building.PALACE)
        if not former.capitals and (seat := central_city(Play(save), former, leaving_out=city)):
            make_capital(seat)
    hand_over(city, heir)
    for type_id, status, moves in records:
        unit = enlist(heir, type_id, city.tile)
        unit.status, unit.moves = status, moves
    if not heir.is_human:
        call_out_garrison(city)
    if former:
        _rehome_units(former, city)
        for tile in (save.tiles[place] for place in city.position.around(CITY_AREA)):
            if tile.claim == former.slot and not former.is_barbarian:
                tile.claim = heir.slot
    stacks.settle(city.tile)
    reveal_around(city.tile, heir)


def _rehome_units(civ: Civ, lost: City) -> None:
    cities = civ.cities
    for unit in civ.units:
        if unit.home == lost.slot:
            home = nearest_city(cities, unit.position)
            unit.home = home.slot if home else tables.NONE


def remove_city(city: City) -> None:
    dismantle(city, in_sight=False)
    for civ in city.save.civs:
        _rehome_units(civ, city)
    release_claims(city.save, city.position, past_the_poles=False)


def rename_city(city: City, name: str) -> None:
    save = city.save
    if name == city.name:
        return
    if any(other.name_id == city.name_id and other.slot != city.slot for other in save.cities):
        # The name belongs to another city too, which must keep it.
        taken = {other.name_id for other in save.cities}
        taken |= {entry.fields().get("name_id") for entry in save.history}
        spare = [name_id for name_id in range(256) if name_id not in taken]
        if not spare:
            raise CivError(f"{city.title} shares its name with another city, and none is spare")
        city.name_id = spare[-1]
    save.city_names[city.name_id] = name
