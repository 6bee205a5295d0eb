"""`new`: a game at its first turn."""

from collections.abc import Iterable, Mapping

from civtools.editing.new.new import Started, start_game
from civtools.model.geometry import Where
from civtools.model.ids import Difficulty
from civtools.model.loading import SaveLike


def new(
    starts: Mapping[str, Where] | Iterable[str],
    world: SaveLike | None = None,
    *,
    like: SaveLike | None = None,
    difficulty: str | int = Difficulty.PRINCE,
    seed: int | None = None,
) -> Started:
    """Start a game. `starts` maps tribes to tiles, or is `TRIBE@X,Y` texts, the human's first.

    `world` is a save, a MAP or a picture of 80 x 50 pixels. Without one, each civ gets an island in
    a blank sea. Unit types and city names come from `like`, or else from the sample. `seed` places
    resources and huts; a save as `world` brings its own.
    """
    return start_game(starts, world, like, difficulty, seed)
