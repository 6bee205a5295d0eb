"""The terrain of a new game: generated, read from a file, or islands in an empty ocean."""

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


class NewWorld(NamedTuple):
    """A new game's world, its seed, and remarks for the user.

    `fixed_starts` has the tribes' starting tiles, if this world prescribes them.
    """

    draft: Draft
    seed: int
    remarks: list[str]
    fixed_starts: Mapping[int, Position] = {}


def random_seed() -> int:
    """Return a random seed from the range that the game itself uses."""
    return random.randrange(_GAME_SEEDS)


def generated(settings: WorldSettings, seed: int | None) -> NewWorld:
    """Generate a world as the game does. Without a seed, use a random one."""
    if seed is None:
        seed = random_seed()
    remark = f"World seed {seed}: {describe_settings(settings)}."
    return NewWorld(generate(seed, settings), seed, [remark])


def islands(starts: Iterable[Position], seed: int | None) -> NewWorld:
    """Return an empty ocean with a small island at each start."""
    pole = bytes([Terrain.ARCTIC]) * WIDTH
    sea = bytes([Terrain.OCEAN]) * WIDTH * (HEIGHT - 2)
    remark = "Each civ starts on an island of 3 x 3 tiles in an empty ocean."
    ground = _ground(pole + sea + pole, seed, [remark])
    for start in starts:
        for place in (start, *start.around()):
            ground.draft[place] = Terrain.GRASSLAND
    return ground


def spread_out(count: int) -> list[Position]:
    """Return `count` tiles around the world, far from each other and from the poles."""
    rows = (HEIGHT // 3, 2 * HEIGHT // 3)
    return [
        Position((2 * number + 1) * WIDTH // (2 * count), rows[number % 2])
        for number in range(count)
    ]


def read_world(world: SaveLike, seed: int | None) -> NewWorld:
    """Read the terrain of a save, an image, the game's MAP.PIC, or a MAP without its SVE."""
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
    remark = "The MAP has no SVE, so its seed is unknown and the resources and huts will move."
    return _ground(_terrain_in(file), seed, [remark])


def _ground(terrain: bytes, seed: int | None, remarks: list[str]) -> NewWorld:
    draft = Draft(seed or 0)
    draft.tiles[:] = terrain
    return NewWorld(draft, seed or 0, remarks)


def _ground_of_save(save: SaveLike, seed: int | None) -> NewWorld:
    with opened(save) as source:
        if seed is None:
            seed = source.game.map_seed
        return _ground(source.tiles.layer("terrain"), seed, [])


def _terrain_in(file: Path) -> bytes:
    with error_context(file):
        pixels = MapFile.decode(read_file(file, limits.SAVE_FILE_BYTES)).picture.pixels
    return read_layer(pixels, LAYERS["terrain"].offset)


def _earth(file: Path, seed: int | None) -> NewWorld:
    """Read the game's Earth map, add the poles, and assign each tribe its homeland."""
    terrain = _terrain_in(file)
    if not set(terrain) <= set(tables.TERRAIN):
        cause = "this is one of the game's images, not a map. The game's Earth is MAP.PIC"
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
            "Some tribes' homelands are ocean on this map, so all starts were chosen at random."
        )
        return ground
    return ground._replace(fixed_starts=on_land)
