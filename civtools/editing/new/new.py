"""A game at its first turn, on a blank sea or on a given map."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from civformats.layers import LAYERS, read_layer
from civformats.sve import HEIGHT, WIDTH
from civtools.analysis.inspect.inspect import Inspection
from civtools.common import limits
from civtools.common.errors import CivError, concerning
from civtools.common.files import read_file
from civtools.common.results import as_text
from civtools.common.wording import listed
from civtools.editing import civs
from civtools.editing.new import picture
from civtools.editing.new.blank import blank_game
from civtools.editing.terrain import Painter
from civtools.model.buffers import MapFile
from civtools.model.geometry import Position, Where
from civtools.model.ids import Difficulty, Terrain
from civtools.model.loading import SaveLike, opened
from civtools.model.names import number_of
from civtools.model.sample import demo
from civtools.model.save import Save
from civtools.rules.arithmetic import Dice
from civtools.rules.counters import refresh_counters
from civtools.rules.opening import open_first_turn
from civtools.rules.spawn import OTHER_TRIBE

_OPTIONS = ("autosave", "animations", "sound", "enemy_moves", "civilopedia_text", "palace")
_CHIEFTAIN_GOLD = 50
_BORROWED = ("unit_types", "city_names")


class Started(NamedTuple):
    """The result of `new`: the game, as `after`, and what its maker should know."""

    after: Save
    remarks: list[str]

    @property
    def save(self) -> Save:
        """The same as `after`."""
        return self.after

    def to_json(self) -> dict[str, Any]:
        return {**Inspection(self.after).to_json(), "notes": self.remarks}

    def __str__(self) -> str:
        peoples = listed(civ.title for civ in self.after.civs.nations if civ.active)
        return as_text(
            f"A new game of the {peoples}. The human plays the {self.after.human.title}.",
            *self.remarks,
        )


def start_game(
    starts: Mapping[str, Where] | Iterable[str],
    world: SaveLike | None,
    like: SaveLike | None,
    difficulty: str | int,
    seed: int | None,
) -> Started:
    """Set up a world and its civs, ready for the first turn."""
    save = _blank_like(like)
    places = _read_starts(save, starts)
    terrain, own_seed, remarks = _read_world(world) if world is not None else _islands(places)
    save.tiles.set_layer("terrain", terrain)
    save.game.map_seed = own_seed if seed is None else seed
    save.game.difficulty, save.game.options = difficulty, _OPTIONS
    if save.game.difficulty not in list(Difficulty):
        raise CivError(f"there is no difficulty {difficulty}", "bad-value")
    Painter(save).finish(everything=True)
    save.game.human = places[0][0] % OTHER_TRIBE
    save.game.human_mask.become([save.game.human])
    for tribe, place in places:
        civs.add_civ(save, tribe, save.tiles[place])
    save.human.tax_rate = save.human.science_rate = 5
    # The game takes the slots above this count for ones that were never in play.
    save.game.opponents = max(1, *(civ.slot - 1 for civ in save.civs.nations if civ.active))
    _follow_the_games_setup(save)
    refresh_counters(save)
    open_first_turn(save)
    save.mark_as_result()
    return Started(save, [*remarks, "No game made this way has been loaded in the DOS game yet."])


def _follow_the_games_setup(save: Save) -> None:
    game = save.game
    game.next_historian_turn = 80 + Dice(game.map_seed).roll(50)
    if game.difficulty == Difficulty.CHIEFTAIN:
        game.options.add("instant_advice")
        save.human.treasury = _CHIEFTAIN_GOLD
    # The game never counts the first Settlers, and the computer builds by this tally.
    for civ in save.civs:
        civ.units_active.fill_bytes(0)


def _blank_like(like: SaveLike | None) -> Save:
    with opened(demo() if like is None else like) as model:
        save = blank_game(model.edition)
        for offset, field, _ in map(model.edition.layout.members.__getitem__, _BORROWED):
            save.sve[offset : offset + field.size] = model.sve[offset : offset + field.size]
        return save


def _read_starts(
    save: Save, starts: Mapping[str, Where] | Iterable[str]
) -> list[tuple[int, Position]]:
    if isinstance(starts, Mapping):
        pairs = list(starts.items())
    else:
        pairs = [
            text.partition("@")[::2] for text in ([starts] if isinstance(starts, str) else starts)
        ]
    if not pairs or not all(place for _, place in pairs):
        raise CivError("give each civ as TRIBE@X,Y, and at least one", "bad-syntax")
    return [(number_of(save, "tribe", tribe), Position.of(place)) for tribe, place in pairs]


def _islands(starts: list[tuple[int, Position]]) -> tuple[bytes, int, list[str]]:
    pole = bytes([Terrain.ARCTIC]) * WIDTH
    terrain = bytearray(pole + bytes([Terrain.OCEAN]) * WIDTH * (HEIGHT - 2) + pole)
    for x, y in (each for _, place in starts for each in place.around(slice(0, 9))):
        terrain[y * WIDTH + x] = Terrain.GRASSLAND
    return bytes(terrain), 0, ["Each civ stands on an island of 3 x 3 tiles, in a blank sea."]


def _read_world(world: SaveLike) -> tuple[bytes, int, list[str]]:
    """The terrain, the seed that goes with it, and what to say."""
    file = None if isinstance(world, Save) else Path(world)
    if file and file.suffix.lower() in picture.SUFFIXES:
        terrain, remarks = picture.read_terrain(file)
        return terrain, 0, remarks
    try:
        with opened(world) as source:
            return source.tiles.layer("terrain"), source.game.map_seed, []
    except CivError as error:
        if not (file and file.is_file() and error.code == "no-such-file"):
            raise
    with concerning(file):
        pixels = MapFile.decode(read_file(file, limits.SAVE_FILE_BYTES)).picture.pixels
    remark = "Without its SVE, the map's seed is unknown: resources and huts lie elsewhere."
    return read_layer(pixels, LAYERS["terrain"].offset), 0, [remark]
