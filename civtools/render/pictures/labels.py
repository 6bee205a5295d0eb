"""Finding room for city names."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from civtools.analysis.scene import Scene
from civtools.model.save import City
from civtools.render.pictures.ground import SIZE, corner
from civtools.render.pictures.sprites import TILE


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def overlap(self, other: "Box") -> float:
        across = min(self.x + self.width, other.x + other.width) - max(self.x, other.x)
        down = min(self.y + self.height, other.y + other.height) - max(self.y, other.y)
        return max(across, 0) * max(down, 0)


def _candidates(x: int, y: int, width: float, height: float) -> Iterator[Box]:
    middle, level = x + (TILE - width) / 2, y + (TILE - height) / 2
    below, above = y + TILE, y - height
    spots = [(middle, below), (middle, above), (x + TILE + 3, level), (x - width - 3, level)]
    spots += [(left, top) for top in (below, above) for left in (x, x + TILE - width)]
    for left, top in spots:
        yield Box(
            min(max(left, 2), SIZE[0] - width - 2),
            min(max(top, 0), SIZE[1] - height),
            width,
            height,
        )


def place_labels(scene: Scene, measure: Callable[[City], float], height: float) -> dict[int, Box]:
    """Find a box for each city's name, by slot. Capitals and large cities choose first."""
    taken = [Box(*corner(scene, city.position), TILE, TILE) for city in scene.cities]
    boxes = {}
    for city in sorted(scene.cities, key=lambda city: (not city.has_palace, -city.size)):
        options = _candidates(*corner(scene, city.position), measure(city), height)
        boxes[city.slot] = min(options, key=lambda box: sum(map(box.overlap, taken)))
        taken.append(boxes[city.slot])
    return boxes
