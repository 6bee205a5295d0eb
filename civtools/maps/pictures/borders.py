"""The lines around the land that each civ's cities can work."""

from collections.abc import Mapping

from civformats.sve import WIDTH
from civtools.analysis import palette
from civtools.analysis.scene import Scene
from civtools.maps.pictures.sprites import Pen
from civtools.model.geometry import Position

_PIXELS_PER_LINE_WIDTH = 8


def draw_borders(pen: Pen, scene: Scene, owners: Mapping[Position, int], tile_size: int) -> None:
    """Draw each border just inside its territory, so that adjacent borders are both visible."""
    width = max(tile_size // _PIXELS_PER_LINE_WIDTH, 2)
    for place, owner in owners.items():
        left = scene.column(place.x) * tile_size
        top = place.y * tile_size
        right = left + tile_size - 1
        bottom = top + tile_size - 1
        edges = {
            (0, -1): (left, top, right, top + width - 1),
            (0, 1): (left, bottom - width + 1, right, bottom),
            (-1, 0): (left, top, left + width - 1, bottom),
            (1, 0): (right - width + 1, top, right, bottom),
        }
        for (dx, dy), edge in edges.items():
            if owners.get(Position((place.x + dx) % WIDTH, place.y + dy)) != owner:
                pen.rectangle(edge, palette.of_civ(owner))
