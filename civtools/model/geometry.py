"""Positions on a world that wraps from east to west."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from civformats.sve import HEIGHT, WIDTH
from civtools.common.arguments import convert_argument
from civtools.common.errors import UnknownNameError
from civtools.model.tables import SPIRAL

NEIGHBOURS = slice(1, 9)
CITY_AREA = slice(0, 21)
SECOND_RING = slice(9, 25)
# The offsets to the north, east, south and west. The world generator picks one in this order.
SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))

# A tile as users specify it: `(x, y)` or `"x,y"`. Given a save, a city's name also works.
Where = tuple[int, int] | str


class Position(NamedTuple):
    """The column and row of a tile."""

    x: int
    y: int

    @classmethod
    def parse(cls, text: str) -> Position:
        """Parse `x,y` into a position on the map."""
        match = re.fullmatch(r"\s*(\d{1,4})\s*,\s*(\d{1,4})\s*", text)
        if not match or not (position := cls(int(match[1]), int(match[2]))).on_map:
            cause = f"{text[:80]!r} is not a tile"
            raise UnknownNameError(cause, hint="write x,y with x in 0..79 and y in 0..49")
        return position

    @classmethod
    def of(cls, place: object) -> Position:
        """Return the position of a tile on the map, given as `(x, y)` or as `"x,y"`."""
        if isinstance(place, tuple | list):
            place = ",".join(map(str, place))
        return cls.parse(str(place))

    @classmethod
    def from_key(cls, place: object) -> Position:
        """Return `(x, y)` or `"x,y"` as a position. A tuple may be off the map."""
        match place:
            case Position():
                return place
            case (x, y) if type(x) is type(y) is int:
                return cls(x, y)
        checked = convert_argument(place, Where, "a tile")
        return cls.parse(checked) if isinstance(checked, str) else cls(*checked)

    @classmethod
    def of_index(cls, index: int) -> Position:
        """Return the position of an index in a layer."""
        return cls(index % WIDTH, index // WIDTH)

    @property
    def index_in_layer(self) -> int:
        """The tile's index in a layer, which is stored row by row."""
        return self.y * WIDTH + self.x

    @property
    def on_map(self) -> bool:
        return 0 <= self.x < WIDTH and 0 <= self.y < HEIGHT

    def distance(self, other: tuple[int, int]) -> int:
        """Return the game's distance: the longer axis plus half of the shorter one."""
        dx, dy = abs(self.x - other[0]), abs(self.y - other[1])
        if dx > WIDTH // 2:
            dx = WIDTH - dx
        # Beyond the map's edge, `dx` can be negative. The game rounds toward zero.
        return dx + dy // 2 if dx > dy else dy + int(dx / 2)

    def spiral(self, part: slice) -> list[Position]:
        """Return a part of the game's spiral around this tile, including rows beyond the poles."""
        return [Position((self.x + dx) % WIDTH, self.y + dy) for dx, dy in SPIRAL[part]]

    def around(self, part: slice = NEIGHBOURS) -> list[Position]:
        """Return the tiles of a part of the spiral that are on the map. Default: the neighbours."""
        return list(_around(self, part.start, part.stop))

    def __str__(self) -> str:
        return f"{self.x},{self.y}"


@lru_cache(maxsize=1024)
def _around(center: Position, start: int, stop: int) -> tuple[Position, ...]:
    return tuple(position for position in center.spiral(slice(start, stop)) if position.on_map)


@cache
def all_positions() -> Sequence[Position]:
    """Return every position on the map, row by row."""
    return tuple([Position(x, y) for y in range(HEIGHT) for x in range(WIDTH)])


def column_span(positions: Iterable[Position]) -> tuple[int, int]:
    """Return the first column and the width of the narrowest band that contains the positions."""
    columns = sorted({position.x for position in positions if position.on_map})
    if not columns:
        return 0, WIDTH
    before = [columns[-1] - WIDTH, *columns[:-1]]
    gap, first = max((x - last, x) for last, x in zip(before, columns, strict=True))
    return first, WIDTH - gap + 1


def rectangle(first: Position, last: Position) -> list[Position]:
    """Return the tiles between two corners, going east from the first and wrapping if needed."""
    top, bottom = sorted((first.y, last.y))
    columns = [(first.x + step) % WIDTH for step in range((last.x - first.x) % WIDTH + 1)]
    return [Position(x, y) for y in range(top, bottom + 1) for x in columns]


def clusters(places: Iterable[Position]) -> Iterator[list[Position]]:
    """Group tiles that touch at a side or a corner."""
    left = set(places)
    for start in sorted(left):
        cluster = [start] if start in left else []
        left.discard(start)
        for place in cluster:
            cluster += [each for each in place.around() if each in left]
            left.difference_update(cluster[-8:])
        if cluster:
            yield cluster


def bounds(places: Collection[Position]) -> tuple[Position, Position]:
    """Return the corners of the smallest rectangle that contains the tiles."""
    left, width = column_span(places)
    rows = [place.y for place in places]
    return Position(left, min(rows)), Position((left + width - 1) % WIDTH, max(rows))
