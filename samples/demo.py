"""Generate DEMO.SVE and DEMO.MAP: `python -m civsamples.demo samples/DEMO.SVE`.

The player is the Romans. Capturing Athens splits the Greeks by continent, and capturing Babylon
splits the Babylonians by distance. Capturing Thebes or Peking causes no civil war.
"""

import sys
from typing import NamedTuple

from civformats.history import NOBODY, Kind
from civtools.common.files import discard
from civtools.editing import civs, tiles
from civtools.editing.cities import place_workers
from civtools.editing.units import add_unit
from civtools.model.calendar import year_of
from civtools.model.geometry import Position
from civtools.model.ids import Government, UnitId, Wonder
from civtools.model.names import Names
from civtools.model.save import City, Civ
from civtools.rules import stacks
from civtools.rules.advances import grant
from civtools.rules.cities import make_capital
from civtools.rules.counters import rank_score, refresh_counters
from civtools.rules.founding import first_name_of, settle_site
from civtools.rules.log import log, log_city
from civtools.rules.simulation import Simulation
from civtools.rules.spawn import write_tribe_names
from civtools.rules.units import nearest_city
from civtools.save import Save

from .city_names import CITY_NAMES
from .world import blank_save, draw_world, line


class Nation(NamedTuple):
    tribe: int
    treasury: int
    advances: int
    cities: str
    army: str


NATIONS = (
    Nation(1, 140, 11, "Rome 18,20 6; Ostia 11,22 4; Capua 13,15 3; Pompeii 17,25 3",
           "Legion 23,22; Catapult 23,22; Chariot 21,17; Settlers 14,19"),
    Nation(2, 310, 14, "Babylon 50,15 8; Ur 45,16 5; Uruk 55,12 5; Nippur 61,15 4; "
           "Lagash 67,13 4; Kish 69,18 3", "Chariot 52,19; Cavalry 64,17; Settlers 58,17"),
    Nation(4, 85, 9, "Thebes 18,10 5; Memphis 11,11 4; Giza 26,12 2", "Cavalry 20,13"),
    Nation(13, 60, 8, "Peking 19,37 4; Luoyang 23,34 2", "Militia 20,33"),
    Nation(6, 480, 16, "Athens 24,23 7; Corinth 28,27 5; Argos 27,17 4; Delphi 26,31 3; "
           "Sparta 53,24 6; Rhodes 56,33 4; Miletos 63,30 3; Ephesos 67,25 2",
           "Legion 26,25; Legion 55,27; Chariot 55,27; Trireme 38,22; Settlers 61,34"),
)  # fmt: skip

# Each advance requires only earlier ones.
_RESEARCH = (17, 42, 33, 0, 16, 31, 25, 18, 9, 7, 1, 2, 22, 5, 45, 26)
_LAST_TURN = 180
_FALLEN_SLOT = 3


def _entries(text: str) -> list[list[str]]:
    return [entry.split() for entry in text.split(";")]


def start_civ(save: Save, tribe: int) -> Civ:
    civ = save.civs[tribe % 8]
    civs.set_tribe(civ, tribe)
    civ.government, civ.tax_rate, civ.science_rate = Government.DESPOTISM, 4, 6
    save.game.active_mask.add(civ.slot)
    return civ


def found_city(civ: Civ, name: str, place: Position, size: int) -> City:
    save = civ.save
    city = next(city for city in save.cities.slots() if not city.in_use)
    city.name_id = first_name_of(civ.tribe) + len(civ.cities)
    save.city_names[city.name_id] = name
    city.status, city.owner, city.size, city.production = 0, civ.slot, size, 2
    city.x, city.y = place
    settle_site(city)
    city.tile.explored.add(civ.slot)
    stacks.mark(city.tile, civ)
    if not civ.capitals:
        make_capital(city)
    log_city(Kind.CITY_FOUNDED, civ.slot, city)
    return city


def _settle(civ: Civ, name: str, place: Position, size: int) -> None:
    save = civ.save
    neighbour = nearest_city(civ.cities, place)
    city = found_city(civ, name, place, size)
    route = line(neighbour.position, place) if neighbour else []
    for each in route:
        tiles.reveal_around(save.tiles[each], civ)
    if not any(save.tiles[each].is_ocean for each in route):
        for each in route:
            save.tiles[each].road = True
    for each in place.around(slice(None)):
        save.tiles[each].explored.add(civ.slot)
    for building in ("Barracks", "Granary", "Temple", "Marketplace", "City Walls")[: size - 2]:
        city.buildings.add(building)
    add_unit(civ, UnitId.PHALANX, city.tile).fortified = True
    place_workers(city)


def _play_turn(save: Save, turn: int) -> None:
    game = save.game
    game.turn, game.year = turn, year_of(turn)
    for nation in NATIONS:
        civ = save.civs[nation.tribe % 8]
        cities = _entries(nation.cities)
        for index, (name, place, size) in enumerate(cities):
            if turn == index * (_LAST_TURN - 20) // len(cities) + bool(index) * civ.slot:
                _settle(civ, name, Position.parse(place), int(size))
        for index, advance in enumerate(_RESEARCH[: nation.advances], start=1):
            if turn == index * (_LAST_TURN - 5) // nation.advances:
                grant(Simulation(save), civ, advance, civ.slot)
        civ.treasury = nation.treasury * turn // _LAST_TURN
    if turn % 4 == 3:
        refresh_counters(save)
        for civ in save.civs.nations:
            game.power_graph[turn // 4][civ.slot] = rank_score(civ) // 8
    _play_events(save, turn)


def _play_events(save: Save, turn: int) -> None:
    greeks, fallen = save.civs["Greeks"], save.civs[_FALLEN_SLOT]
    # Both tribes of one slot appear and are destroyed, which leaves the slot free for rebels.
    for start, tribe, name in ((1, 3, "Berlin"), (30, 11, "Paris")):
        site = {"name_id": first_name_of(tribe), "x": 28, "y": 24}
        if turn == start:
            fallen.tribe, save.city_names[site["name_id"]] = tribe, name
            write_tribe_names(fallen)
            log(save, Kind.CITY_FOUNDED, civ=fallen.slot, **site)
        if turn == start + 20:
            log(save, Kind.CITY_FOUNDED, civ=NOBODY, **site)
            log(save, Kind.CIV_DESTROYED, civ=fallen.slot, destroyer=greeks.slot)
    if turn == 120:
        save.wonders["Colossus"] = save.cities["Rhodes"].slot
        log(save, Kind.WONDER, civ=greeks.slot, wonder=Wonder.COLOSSUS)
    if turn == 174:
        log(save, Kind.WAR, sides=greeks.slot << 4 | save.game.human)


def make_demo(turns: int = _LAST_TURN) -> Save:
    save = blank_save()
    draw_world(
        save, [Position.parse(city[1]) for each in NATIONS for city in _entries(each.cities)]
    )
    game = save.game
    game.difficulty, game.opponents, game.map_seed = 2, len(NATIONS), 1991
    save.city_names.assign(CITY_NAMES)
    nations = [start_civ(save, nation.tribe) for nation in NATIONS]
    civs.seat_human(nations[0])
    for turn in range(turns + 1):
        _play_turn(save, turn)
    for civ, nation in zip(nations, NATIONS, strict=True):
        for kind, place in _entries(nation.army):
            add_unit(civ, Names(save)["unit_type"].find(kind), save.tiles[Position.parse(place)])
    for a, b in (("Romans", "Egyptians"), ("Greeks", "Babylonians"), ("Greeks", "Chinese")):
        civs.set_relation(save.civs[a], save.civs[b], "peace", True)
    for a, b in (("Romans", "Greeks"), ("Egyptians", "Greeks")):
        civs.set_relation(save.civs[a], save.civs[b], "contact", True)
    save.civs["Egyptians"].diplomacy["Greeks"].vendetta = True
    for tile in save.tiles:
        tiles.update_view(tile)
    game.max_advance_count = len(_RESEARCH)
    refresh_counters(save)
    return save


if __name__ == "__main__":
    discard(*make_demo().write(sys.argv[1], force=True).backups)
