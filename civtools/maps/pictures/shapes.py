"""The kinds of shape that an icon is made of.

`sprites.py` draws each kind with Pillow, and `viewer/painter.js` draws it on a canvas.
"""

from dataclasses import dataclass
from typing import Final, Literal

from civtools.analysis.palette import INK, Color

# The side of a tile in the coordinates of shapes. 0,0 is its top left corner.
GRID = 96
# A placeholder for the color of the civ that owns the city or the unit.
OWNER: Final = "owner"

Point = tuple[float, float]
Paint = Color | Literal["owner"]

_CURVE_SEGMENTS = 12


@dataclass(frozen=True, kw_only=True)
class _Style:
    """How a shape is painted. A stroke is centered on the edge, with round ends and corners."""

    fill: Paint | None = None
    stroke: Paint | None = None
    width: float = 0


@dataclass(frozen=True)
class Polygon(_Style):
    """A closed shape with straight edges."""

    points: tuple[Point, ...]


@dataclass(frozen=True)
class Line(_Style):
    """An open line through some points. It has a stroke but no fill."""

    points: tuple[Point, ...]


@dataclass(frozen=True)
class Ellipse(_Style):
    """An ellipse, with its horizontal and vertical radii."""

    center: Point
    radii: tuple[float, float]


Shape = Polygon | Line | Ellipse
# The shapes are painted in order, so the last lies on top.
Icon = tuple[Shape, ...]


def square(margin: float) -> tuple[Point, ...]:
    """Return the corners of a square that is inset from the tile's edges by `margin`."""
    near = margin
    far = GRID - margin
    return (near, near), (far, near), (far, far), (near, far)


def curve(start: Point, control: Point, end: Point) -> tuple[Point, ...]:
    """Return points along a quadratic Bézier curve, which bends toward `control`."""
    points = []
    for segment in range(_CURVE_SEGMENTS + 1):
        share = segment / _CURVE_SEGMENTS
        x, y = _between(_between(start, control, share), _between(control, end, share), share)
        points.append((round(x, 1), round(y, 1)))
    return tuple(points)


def _between(start: Point, end: Point, share: float) -> Point:
    start_x, start_y = start
    end_x, end_y = end
    return start_x + (end_x - start_x) * share, start_y + (end_y - start_y) * share


def _points(text: str) -> tuple[Point, ...]:
    pairs = (word.split(",") for word in text.split())
    return tuple((float(x), float(y)) for x, y in pairs)


def solid(points: str, fill: Paint = INK, outline: float = 0) -> Polygon:
    """Return a filled polygon, with an optional dark outline. `points` is "x,y x,y x,y"."""
    if outline:
        return Polygon(_points(points), fill=fill, stroke=INK, width=outline)
    return Polygon(_points(points), fill=fill)


def line(points: str, width: float, color: Paint = INK) -> Line:
    """Return a line through points written as "x,y x,y"."""
    return Line(_points(points), stroke=color, width=width)


def disc(x: float, y: float, radius: float, fill: Paint = INK, outline: float = 0) -> Ellipse:
    """Return a filled circle, with an optional dark outline."""
    if outline:
        return Ellipse((x, y), (radius, radius), fill=fill, stroke=INK, width=outline)
    return Ellipse((x, y), (radius, radius), fill=fill)
