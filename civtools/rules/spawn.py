"""Resetting a civ slot: for rebels, or for a new tribe after the old one is destroyed."""

from collections.abc import Iterator
from functools import cache

from civformats.sve import ADVANCES
from civtools.model import tables
from civtools.model.ids import Government, UnitId
from civtools.model.save import Civ, SaveData, Tile
from civtools.rules import stacks
from civtools.rules.advances import first_to_learn, grant, tribe_of
from civtools.rules.arithmetic import divide, word
from civtools.rules.events import CivRef, Spawned, UnitRef
from civtools.rules.sight import create_and_look
from civtools.rules.simulation import SITE_COLUMNS, SITE_ROWS, Simulation
from civtools.rules.units import remove_all

OTHER_TRIBE = 8
TRIES = 2000
PLAYER_CANNOT_REBEL = "it is yours, and the Windows game does not allow that"
_NEVER = TRIES + 1
_CLEARED_RADIUS = 8


def possible_tribes(civ: Civ) -> list[int]:
    """Return the valid values of a slot's `tribe`. Barbarians and unused slots have none."""
    if civ.is_barbarian:
        return [tables.NONE]
    tribes = [civ.slot, civ.slot + OTHER_TRIBE]
    return tribes if civ.active else [*tribes, tables.NONE]


def write_tribe_names(civ: Civ) -> None:
    civ.leader, civ.name, civ.adjective, _ = tribe_of(civ)


def spawn(simulation: Simulation, civ: Civ, for_rebels: bool) -> bool:
    """Clear a slot, and start a new tribe in it if it is active. Return False if that fails."""
    if civ.is_human and for_rebels and civ.save.is_windows:
        simulation.emit(Spawned(CivRef.of(civ), for_rebels, [], [], failure=PLAYER_CANNOT_REBEL))
        return False
    if civ.is_human:
        return True
    wiped = [UnitRef.of(unit) for unit in civ.units]
    clear_slot(civ)
    event = Spawned(CivRef.of(civ), for_rebels, wiped, _roll_advances(simulation, civ))
    if civ.active:
        event = _settle(simulation, civ, event)
    simulation.emit(event)
    if event.failure:
        return False
    for tally in (civ.units_lost, civ.units_active, civ.units_building):
        tally.fill_bytes(0)
    return True


def set_starting_rates(civ: Civ) -> None:
    civ.science_rate = tribe_of(civ).civilized + 3
    civ.tax_rate = 9 - civ.science_rate


def clear_slot(civ: Civ) -> None:
    """Reset the data of a slot's previous tribe, as the game does before it starts another."""
    civ.spaceship_population = civ.historian_points = civ.advance_count = civ.bulbs = 0
    civ.treasury = civ.city_count = civ.unit_count = civ.score = civ.advances.bits = 0
    civ.continent_policy.fill_bytes(0)
    civ.goal_weight.fill_bytes(0)
    forget_diplomacy(civ)
    civ.government = Government.DESPOTISM
    civ.land_count = civ.settler_count = 1
    civ.tax_rate = civ.science_rate = 4
    civ.last_audience = -1
    civ.goal_kind.fill_bytes(tables.NO_GOAL)
    civ.advance_source.fill_bytes(tables.NO_SOURCE)
    # The game does not update the map, so these units leave ghost flags on their tiles.
    civ.units.fill_field("type", tables.NONE & 0xFF)
    civ.units.fill_field("status", 0)


def forget_diplomacy(civ: Civ) -> None:
    for other in civ.save.civs:
        civ.diplomacy[other.slot].bits = other.diplomacy[civ.slot].bits = 0


def _roll_advances(simulation: Simulation, civ: Civ) -> list[str]:
    human = simulation.save.human
    granted = []
    for advance in range(ADVANCES):
        if not human.knows(advance):
            continue
        is_common = first_to_learn(simulation.save, advance) not in (0, human.slot)
        if is_common and simulation.draws_advance(civ, advance):
            grant(simulation, civ, advance, civ.slot)
            granted.append(tables.ADVANCES[advance])
    return granted


def _settle(simulation: Simulation, civ: Civ, event: Spawned) -> Spawned:
    civ.tribe ^= OTHER_TRIBE
    tries, tile = _find_site(simulation, civ)
    set_starting_rates(civ)
    no_room = f"no starting site was found in {TRIES} tries" if tries >= TRIES else None
    if failure := start_obstacle(civ, civ.tribe) or no_room:
        civ.tribe ^= OTHER_TRIBE
        simulation.save.game.active_mask.discard(civ.slot)
        return event._replace(tries=tries, failure=failure)
    write_tribe_names(civ)
    stacks.mark(tile, civ)
    create_and_look(simulation, civ, UnitId.SETTLERS, tile)
    civ.start_x = tile.position.x
    cleared = remove_all(
        simulation,
        simulation.save.civs[tables.BARBARIANS],
        lambda unit: tile.position.distance(unit.position) <= _CLEARED_RADIUS,
    )
    civ.advance_count = 1
    return event._replace(
        civ=CivRef.of(civ), tries=tries, site=tile.position, barbarians_removed=len(cleared)
    )


def start_obstacle(civ: Civ, tribe: int) -> str | None:
    """Return why a tribe cannot start in a slot on any site, or None if it can."""
    game = civ.save.game
    last_turn = word(350 - 50 * game.difficulty)
    if (tribe >= OTHER_TRIBE) == (civ.slot in game.tribe_mask):
        return "both of its tribes have already been used"
    if game.turn > last_turn:
        return f"no tribe starts after turn {last_turn} at this difficulty"
    return None


def _find_site(simulation: Simulation, civ: Civ) -> tuple[int, Tile]:
    needed = cache(lambda place: tries_needed(simulation.save.tiles[place]))
    tries = 0
    while True:
        tries += 1
        place = simulation.draw_site(civ)
        if tries > TRIES or tries >= needed(place):
            return tries, simulation.save.tiles[place]


def tries_needed(tile: Tile) -> int:
    """Return the first try on which a tile is accepted. The requirements fall with each try."""
    save, game = tile.save, tile.save.game
    if tile.is_ocean or tile.hut:
        return _NEVER
    if game.year > 0 and word(sum(c.continent_cities[tile.continent] for c in save.civs.nations)):
        return _NEVER
    city = save.cities.nearest(tile.position)
    too_near = 10 - tile.position.distance(city.position) if city else 0
    too_few = 32 - divide(game.turn, 16) - game.continent_sites[tile.continent]
    return max(1, 32 * (12 - tile.claim), 64 * too_near, 64 * too_few)


def sites(save: SaveData) -> Iterator[Tile]:
    """Return the tiles that can be drawn as a new tribe's starting site."""
    return (save.tiles[x, y] for x in SITE_COLUMNS for y in SITE_ROWS)
