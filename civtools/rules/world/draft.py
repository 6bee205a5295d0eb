"""A world that is being generated, and the generator's settings."""

from typing import NamedTuple, Self

from civformats.sve import HEIGHT, WIDTH
from civtools.rules.arithmetic import RandomGenerator


class WorldSettings(NamedTuple):
    """The four settings of "Customize World". Each is 0, 1 or 2."""

    land: int = 1
    temperature: int = 1
    climate: int = 1
    age: int = 1


class Draft:
    """The tiles of a world, row by row, and the random generator that shapes them.

    `tiles` holds heights at first, and terrain from the second stage on. `river_bends` has the bit
    of `works2` that selects a river's image.
    """

    def __init__(self, seed: int) -> None:
        self.rng = RandomGenerator(seed)
        self.tiles = bytearray(WIDTH * HEIGHT)
        self.river_bends = bytearray(WIDTH * HEIGHT)

    def __getitem__(self, place: tuple[int, int]) -> int:
        x, y = place
        return self.tiles[y * WIDTH + x]

    def __setitem__(self, place: tuple[int, int], value: int) -> None:
        x, y = place
        self.tiles[y * WIDTH + x] = value

    def draw_tile(self) -> tuple[int, int]:
        """Return a random tile of the map."""
        return self.rng.roll(WIDTH), self.rng.roll(HEIGHT)

    def copy(self) -> Self:
        """Return an independent copy, including the state of the random generator."""
        twin = type(self)(self.rng.state)
        twin.tiles[:] = self.tiles
        twin.river_bends[:] = self.river_bends
        return twin
