"""`land_paths`: the coarse grid that land units use for long-distance pathfinding.

The game computes it once, during the survey. Loading a save reads it from the file.
"""

from itertools import product

from civformats.sve import WIDTH
from civtools.model.geometry import NEIGHBOURS, Position
from civtools.model.ids import Terrain
from civtools.model.save import SaveData
from civtools.model.tables import SPIRAL
from civtools.rules.survey import bare_terrain

_BLOCK_SIZE = 4
_COLUMNS, _ROWS = 20, 13
_LONGEST_WALK = 6
# A block's anchor is the first land among these tiles, counted from the block's corner.
_ANCHOR_OFFSETS = ((1, 1), (2, 1), (1, 2), (2, 2))
# North, north-east, east and south-east. Bits 4..7 are the same links, seen from the other end.
_DIRECTIONS = SPIRAL[1:5]

Block = tuple[int, int]


def write_land_paths(save: SaveData) -> None:
    """Link each block of 4 x 4 tiles to the neighbors that a land unit can walk to."""
    land = _land_tiles(save)
    anchors = _anchors(land)
    links = dict.fromkeys(product(range(_COLUMNS), range(_ROWS)), 0)
    for (column, row), anchor in anchors.items():
        in_reach = _reachable_land(anchor, land)
        for bit, (dx, dy) in enumerate(_DIRECTIONS):
            neighbor = column + dx, row + dy
            other = anchors.get(neighbor)
            if other is None or _tile_index(*other) not in in_reach:
                continue
            if save.tiles[anchor].continent == save.tiles[other].continent:
                links[column, row] |= 1 << bit
                links[neighbor] |= 1 << (bit + len(_DIRECTIONS))
    for column, stored in enumerate(save.game.land_paths):
        stored.assign(links[column, row] for row in range(_ROWS))


def _land_tiles(save: SaveData) -> set[int]:
    ocean = int(Terrain.OCEAN)
    bare = bare_terrain(save)
    return {
        _tile_index(index % WIDTH, index // WIDTH)
        for index, kind in enumerate(bare)
        if kind != ocean
    }


def _tile_index(x: int, y: int) -> int:
    """Return a tile's index. A spare column after each row stops paths at the date line."""
    return y * (WIDTH + 1) + x


def _anchors(land: set[int]) -> dict[Block, Position]:
    anchors = {}
    for column, row in product(range(_COLUMNS), range(_ROWS)):
        for dx, dy in _ANCHOR_OFFSETS:
            place = Position(_BLOCK_SIZE * column + dx, _BLOCK_SIZE * row + dy)
            if _tile_index(*place) in land:
                anchors[column, row] = place
                break
    return anchors


def _reachable_land(start: Position, land: set[int]) -> set[int]:
    """Return the land tiles that are at most `_LONGEST_WALK` steps away."""
    steps = [_tile_index(dx, dy) for dx, dy in SPIRAL[NEIGHBOURS]]
    reached = {_tile_index(*start)}
    edge = set(reached)
    for _ in range(_LONGEST_WALK):
        edge = ({tile + step for tile in edge for step in steps} & land) - reached
        reached |= edge
    return reached
