"""The terrain of a new game: generated, read from a file, or islands in a blank sea."""

import random
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from civformats.layers import LAYERS, read_layer
from civformats.sve import HEIGHT, WIDTH
from civtools.common import limits
from civtools.common.errors import CivError, error_context
from civtools.common.files import read_file
from civtools.editing.new import picture
from civtools.model import tables
from civtools.model.buffers import MapFile
from civtools.model.geometry import Position
from civtools.model.ids import Terrain
from civtools.rules.world.climate import lay_poles
from civtools.rules.world.draft import Draft, WorldSettings
from civtools.rules.world.generator import generate
from civtools.rules.world.settings import describe_settings
from civtools.rules.world.starts import EARTH_STARTS
from civtools.save import Save, SaveLike, opened

# The game takes 15 bits of its clock.
_GAME_SEEDS = 1 << 15


class Ground(NamedTuple):
    """A new game's world, the seed that it goes with, and what to say about it.

    `fixed_starts` has the tiles on which tribes start in this world, if it has such.
    """

    draft: Draft
    seed: int
    remarks: list[str]
    fixed_starts: Mapping[int, Position] = {}


def any_seed() -> int:
    """Pick one of the seeds that the game itself can start from."""
    return random.randrange(_GAME_SEEDS)


def generated(settings: WorldSettings, seed: int | None) -> Ground:
    """Make a world as the game does. Without a seed, one is picked."""
    if seed is None:
        seed = any_seed()
    remark = f"The world has seed {seed}: {describe_settings(settings)}."
    return Ground(generate(seed, settings), seed, [remark])


def islands(starts: Iterable[Position], seed: int | None) -> Ground:
    """Make a blank sea with a small island at each start."""
    pole = bytes([Terrain.ARCTIC]) * WIDTH
    sea = bytes([Terrain.OCEAN]) * WIDTH * (HEIGHT - 2)
    remark = "Each civ stands on an island of 3 x 3 tiles, in a blank sea."
    ground = _ground(pole + sea + pole, seed, [remark])
    for start in starts:
        for place in (start, *start.around()):
            ground.draft[place] = Terrain.GRASSLAND
    return ground


def spread_out(count: int) -> list[Position]:
    """Choose so many tiles around the world, far from each other and from the poles."""
    rows = (HEIGHT // 3, 2 * HEIGHT // 3)
    return [
        Position((2 * number + 1) * WIDTH // (2 * count), rows[number % 2])
        for number in range(count)
    ]


def read_world(world: SaveLike, seed: int | None) -> Ground:
    """Take the terrain of a save, a picture, the game's MAP.PIC, or a MAP that has no SVE."""
    if isinstance(world, Save):
        return _ground_of_save(world, seed)
    file = Path(world)
    if file.suffix.lower() in picture.SUFFIXES:
        terrain, remarks = picture.read_terrain(file)
        return _ground(terrain, seed, remarks)
    if file.suffix.lower() == ".pic":
        return _earth(file, seed)
    try:
        return _ground_of_save(file, seed)
    except CivError as error:
        if not (file.is_file() and error.code == "no-such-file"):
            raise
    remark = "Without its SVE, the map's seed is unknown: resources and huts lie elsewhere."
    return _ground(_terrain_in(file), seed, [remark])


def _ground(terrain: bytes, seed: int | None, remarks: list[str]) -> Ground:
    draft = Draft(seed or 0)
    draft.tiles[:] = terrain
    return Ground(draft, seed or 0, remarks)


def _ground_of_save(save: SaveLike, seed: int | None) -> Ground:
    with opened(save) as source:
        if seed is None:
            seed = source.game.map_seed
        return _ground(source.tiles.layer("terrain"), seed, [])


def _terrain_in(file: Path) -> bytes:
    with error_context(file):
        pixels = MapFile.decode(read_file(file, limits.SAVE_FILE_BYTES)).picture.pixels
    return read_layer(pixels, LAYERS["terrain"].offset)


def _earth(file: Path, seed: int | None) -> Ground:
    """Read the game's own Earth, which has no poles yet, and where each tribe has its homeland."""
    terrain = _terrain_in(file)
    if not set(terrain) <= set(tables.TERRAIN):
        cause = "it is a picture of the game, but no map: the game's Earth is MAP.PIC"
        raise CivError(cause, "bad-format", file=file)
    ground = _ground(terrain, seed, [])
    lay_poles(ground.draft, WorldSettings())
    on_land = {
        tribe: place
        for tribe, place in EARTH_STARTS.items()
        if ground.draft[place] != Terrain.OCEAN
    }
    if len(on_land) < len(EARTH_STARTS):
        ground.remarks.append(
            "Some tribes' homelands are sea on this map, so the tribes are placed as on any other."
        )
        return ground
    return ground._replace(fixed_starts=on_land)
