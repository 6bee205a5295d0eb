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


class _Ground(NamedTuple):
    """A new game's terrain, the seed of its resources and huts, and what to say about it."""

    terrain: bytes
    seed: int
    remarks: list[str]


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
    ground = _islands(places) if world is None else _read_world(world)
    save.tiles.set_layer("terrain", ground.terrain)
    save.game.map_seed = ground.seed
    if seed is not None:
        save.game.map_seed = seed
    save.game.difficulty, save.game.options = difficulty, _OPTIONS
    if save.game.difficulty not in list(Difficulty):
        raise CivError(f"there is no difficulty {difficulty}", "bad-value")
    Painter(save).finish(everything=True)
    human_tribe, _ = places[0]
    save.game.human = human_tribe % OTHER_TRIBE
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
    return Started(
        save, [*ground.remarks, "No game made this way has been loaded in the DOS game yet."]
    )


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
    """Make a blank game with the edition, unit types and city names of another."""
    if like is None:
        like = demo()
    with opened(like) as model:
        save = blank_game(model.edition)
        for name in _BORROWED:
            member = model.edition.layout.members[name]
            span = slice(member.offset, member.offset + member.field.size)
            save.sve[span] = model.sve[span]
        return save


def _read_starts(
    save: Save, starts: Mapping[str, Where] | Iterable[str]
) -> list[tuple[int, Position]]:
    """Read the starts as tribes and their tiles."""
    if isinstance(starts, str):
        starts = [starts]
    pairs: list[tuple[str, Where]] = []
    if isinstance(starts, Mapping):
        pairs += starts.items()
    else:
        for text in starts:
            tribe, _, place = text.partition("@")
            pairs.append((tribe, place))
    if not pairs or not all(place for _, place in pairs):
        raise CivError("give each civ as TRIBE@X,Y, and at least one", "bad-syntax")
    return [(number_of(save, "tribe", tribe), Position.of(place)) for tribe, place in pairs]


def _islands(starts: list[tuple[int, Position]]) -> _Ground:
    pole = bytes([Terrain.ARCTIC]) * WIDTH
    sea = bytes([Terrain.OCEAN]) * WIDTH * (HEIGHT - 2)
    terrain = bytearray(pole + sea + pole)
    for _, start in starts:
        for x, y in (start, *start.around()):
            terrain[y * WIDTH + x] = Terrain.GRASSLAND
    remark = "Each civ stands on an island of 3 x 3 tiles, in a blank sea."
    return _Ground(bytes(terrain), 0, [remark])


def _read_world(world: SaveLike) -> _Ground:
    """Take the terrain of a save, a picture, or a MAP that has no SVE."""
    if isinstance(world, Save):
        return _ground_of(world)
    file = Path(world)
    if file.suffix.lower() in picture.SUFFIXES:
        terrain, remarks = picture.read_terrain(file)
        return _Ground(terrain, 0, remarks)
    try:
        return _ground_of(file)
    except CivError as error:
        if not (file.is_file() and error.code == "no-such-file"):
            raise
    with concerning(file):
        pixels = MapFile.decode(read_file(file, limits.SAVE_FILE_BYTES)).picture.pixels
    remark = "Without its SVE, the map's seed is unknown: resources and huts lie elsewhere."
    return _Ground(read_layer(pixels, LAYERS["terrain"].offset), 0, [remark])


def _ground_of(save: SaveLike) -> _Ground:
    with opened(save) as source:
        return _Ground(source.tiles.layer("terrain"), source.game.map_seed, [])
