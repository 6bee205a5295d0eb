"""Where the civs of a new game start."""

from collections.abc import Mapping, Sequence
from itertools import count

from civtools.common.errors import CivError
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import UnitId
from civtools.model.save import Civ, Tile
from civtools.rules import stacks
from civtools.rules.sight import create_and_look
from civtools.rules.simulation import Simulation
from civtools.rules.spawn import OTHER_TRIBE, TRIES, set_starting_rates, write_tribe_names

# By tribe, in the order of `tables.TRIBES`.
# fmt: off
_HOMELANDS = (
    (36, 19), (45, 22), (38, 15), (41, 24), (12, 18), (39, 18), (57, 24),
    (44, 12), (42, 42), (33, 16), (5, 23), (66, 19), (31, 14), (49, 19),
)
# fmt: on
EARTH_STARTS = {
    tribe: Position(*place) for tribe, place in zip(tables.TRIBES, _HOMELANDS, strict=True)
}

# On a cramped map, the game would search forever, or put two civs on one tile.
_HUMANS_TRIES = 10_000
_LEAST_DISTANCE = 2


def place_civs(
    simulation: Simulation, human_tribe: int, civ_count: int, fixed_starts: Mapping[int, Position]
) -> dict[Civ, Position]:
    """Assign each slot a tribe and Settlers, and return the starts of the civs that found room.

    A tribe in `fixed_starts` starts there, regardless of the random rolls.
    """
    game = simulation.save.game
    starts: dict[Civ, Position] = {}
    for civ in simulation.save.civs.nations[:civ_count]:
        civ.tribe = human_tribe if civ.is_human else _draw_tribe(simulation, civ)
        place = _find_start(simulation, civ, list(starts.values()))
        place = fixed_starts.get(civ.tribe, place)
        set_starting_rates(civ)
        if place is None:
            civ.tribe ^= OTHER_TRIBE
        else:
            _settle(simulation, civ, simulation.save.tiles[place])
            starts[civ] = place
        game.tribe_mask.set_to(civ.slot, civ.tribe >= OTHER_TRIBE)
    if len(starts) < 2:
        raise CivError(_no_room("a rival"))
    return starts


def _no_room(whom: str) -> str:
    return (
        f"the map has no room for {whom} between 8,8 and 71,41. "
        "Add land there, or choose each civ's tile yourself"
    )


def _draw_tribe(simulation: Simulation, civ: Civ) -> int:
    while True:
        tribe = simulation.rng.roll(2 * OTHER_TRIBE)
        if tribe % OTHER_TRIBE == civ.slot:
            return tribe


def _find_start(simulation: Simulation, civ: Civ, taken: Sequence[Position]) -> Position | None:
    """Draw random tiles until one is suitable. Return None if an AI civ runs out of tries."""
    for tries in count(1):
        place = simulation.draw_site(civ)
        is_good = _is_good_start(simulation.save.tiles[place], tries, taken)
        if civ.is_human:
            if is_good:
                return place
            if tries >= _HUMANS_TRIES:
                raise CivError(_no_room("the player"))
        elif is_good and tries < TRIES:
            return place
        elif is_good or tries > TRIES:
            break
    return None


def _is_good_start(tile: Tile, tries: int, taken: Sequence[Position]) -> bool:
    """Return whether a tile is a suitable start. The requirements drop with each try."""
    if tile.is_ocean or tile.hut or tile.claim < 12 - tries // 32:
        return False
    if tile.save.game.continent_sites[tile.continent] < 32 - tries // 64:
        return False
    room = max(10 - tries // 64, _LEAST_DISTANCE)
    return all(tile.position.distance(other) >= room for other in taken)


def _settle(simulation: Simulation, civ: Civ, tile: Tile) -> None:
    civ.active = True
    write_tribe_names(civ)
    stacks.mark(tile, civ)
    create_and_look(simulation, civ, UnitId.SETTLERS, tile)
    civ.start_x = tile.position.x
    civ.advance_count = 1
    # The game never counts the first Settlers, and AI production depends on this count.
    civ.units_active.fill_bytes(0)
