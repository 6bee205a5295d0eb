"""Finding room for city names."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from civtools.analysis.scene import Scene
from civtools.maps.pictures.ground import MAP_HEIGHT, MAP_WIDTH, corner
from civtools.maps.pictures.sprites import TILE
from civtools.model.save import City

# In pixels.
_GAP_BESIDE_CITY = 3
_GAP_AT_EDGE = 2


class Box(NamedTuple):
    """A rectangle in the picture, in pixels from its top left corner."""

    x: float
    y: float
    width: float
    height: float

    def overlap(self, other: "Box") -> float:
        """Return the area that two boxes share."""
        across = min(self.x + self.width, other.x + other.width) - max(self.x, other.x)
        down = min(self.y + self.height, other.y + other.height) - max(self.y, other.y)
        return max(across, 0) * max(down, 0)


def place_labels(scene: Scene, measure: Callable[[City], float], height: float) -> dict[int, Box]:
    """Return a box for each city's name, by slot. Capitals and large cities are placed first."""
    taken = [_tile_of(scene, city) for city in scene.cities]

    def covered_area(box: Box) -> float:
        return sum(box.overlap(other) for other in taken)

    boxes = {}
    for city in sorted(scene.cities, key=lambda city: (not city.has_palace, -city.size)):
        candidates = _candidates(_tile_of(scene, city), measure(city), height)
        best = min(candidates, key=covered_area)
        boxes[city.slot] = best
        taken.append(best)
    return boxes


def _tile_of(scene: Scene, city: City) -> Box:
    left, top = corner(scene, city.position)
    return Box(left, top, TILE, TILE)


def _candidates(tile: Box, width: float, height: float) -> Iterator[Box]:
    """Yield boxes around a tile in order of preference, each moved to fit inside the map."""
    centered = tile.x + (TILE - width) / 2
    flush_right = tile.x + TILE - width
    level = tile.y + (TILE - height) / 2
    below = tile.y + TILE
    above = tile.y - height
    corners = [
        (centered, below),
        (centered, above),
        (tile.x + TILE + _GAP_BESIDE_CITY, level),
        (tile.x - width - _GAP_BESIDE_CITY, level),
        (tile.x, below),
        (flush_right, below),
        (tile.x, above),
        (flush_right, above),
    ]
    for left, top in corners:
        x = min(max(left, _GAP_AT_EDGE), MAP_WIDTH - width - _GAP_AT_EDGE)
        y = min(max(top, 0), MAP_HEIGHT - height)
        yield Box(x, y, width, height)
