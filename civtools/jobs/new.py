"""`new`: a game at its first turn."""

from civtools.common.errors import CivError
from civtools.editing.new.new import Plan, Starts, start_game
from civtools.editing.new.started import Started
from civtools.model.ids import Difficulty
from civtools.model.loading import SaveLike
from civtools.rules.world.settings import read_settings


def new(
    starts: Starts = (),
    world: SaveLike | None = None,
    *,
    random: bool = False,
    land: str | int | None = None,
    temperature: str | int | None = None,
    climate: str | int | None = None,
    age: str | int | None = None,
    human: str | int | None = None,
    civs: int | None = None,
    like: SaveLike | None = None,
    difficulty: str | int = Difficulty.PRINCE,
    seed: int | None = None,
    year: str | int | None = None,
) -> Started:
    """Start a game, in 3980 BC or in a later `year`.

    With `random`, the game's own generator makes the world, from `seed` and the four settings. Else
    `world` is a save, a MAP, the game's MAP.PIC or a picture. With neither, each civ has an island.

    `starts` maps tribes to tiles, or is `TRIBE@X,Y` texts, the human's first. Without it, the
    game's rules place 7 `civs`, and the `human` plays the Romans, unless those two say otherwise.

    Unit types and city names come from `like`, or else from the sample. `seed` also places
    resources and huts; a save as `world` brings its own.
    """
    asked = {"land": land, "temperature": temperature, "climate": climate, "age": age}
    given = {name: value for name, value in asked.items() if value is not None}
    if given and not random:
        raise CivError(f"{next(iter(given))} is a setting of a random world", "bad-argument")
    settings = read_settings(given) if random else None
    return start_game(Plan(starts, world, settings, human, civs, like, difficulty, seed, year))
