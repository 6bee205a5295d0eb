"""Rendering icons as small pictures with Pillow."""

from functools import cache

from PIL import Image, ImageDraw

from civtools.analysis.palette import UNKNOWN, Color
from civtools.maps.pictures import art
from civtools.maps.pictures.shapes import GRID, OWNER, Ellipse, Icon, Line, Paint, Point, Polygon

# The side of a tile in the PNG, in pixels.
TILE = 24
# Pillow does not antialias, so icons are drawn at this multiple of the grid and then scaled down.
_ZOOM = 2


# The offsets from a tile to some of its neighbors, each as (dx, dy).
Steps = tuple[tuple[int, int], ...]


@cache
def sprite(icon: Icon, owner: Color = UNKNOWN, size: int = TILE) -> Image.Image:
    """Return an icon on a transparent square. The result is cached, so do not modify it."""
    image = Image.new("RGBA", (GRID * _ZOOM, GRID * _ZOOM))
    draw = ImageDraw.Draw(image)
    for shape in icon:
        fill = _color(shape.fill, owner)
        stroke = _color(shape.stroke, owner)
        match shape:
            case Polygon():
                _paint_polygon(draw, shape, fill, stroke)
            case Line():
                _paint_line(draw, shape.points, stroke, shape.width)
            case Ellipse():
                _paint_ellipse(draw, shape, fill, stroke)
    # Averaging blocks is much faster than the final filter, which needs only twice the size.
    reduced = image.reduce(max(image.width // (2 * size), 1))
    return reduced.resize((size, size), Image.Resampling.LANCZOS)


@cache
def route_sprite(route: art.Route, steps: Steps) -> Image.Image:
    """Return a river or a road that runs from a tile's center toward the given neighbors."""
    center = GRID // 2
    ends = [(center + dx * GRID, center + dy * GRID) for dx, dy in steps]
    if not ends:
        ends = [(center - art.LONE_ROUTE_REACH, center), (center + art.LONE_ROUTE_REACH, center)]
    lines = (Line(((center, center), end), stroke=route.color, width=route.width) for end in ends)
    return sprite(tuple(lines))


def paste_sprite(image: Image.Image, icon: Image.Image, corner: tuple[int, int]) -> None:
    """Paste a sprite onto a picture, using the sprite's transparency."""
    image.paste(icon, corner, icon)


def _color(paint: Paint | None, owner: Color) -> Color | None:
    if paint == OWNER:
        return owner
    return paint


def _zoomed(points: tuple[Point, ...]) -> list[Point]:
    return [(x * _ZOOM, y * _ZOOM) for x, y in points]


def _paint_polygon(
    draw: ImageDraw.ImageDraw, polygon: Polygon, fill: Color | None, stroke: Color | None
) -> None:
    if fill is not None:
        draw.polygon(_zoomed(polygon.points), fill)
    closed = (*polygon.points, polygon.points[0])
    _paint_line(draw, closed, stroke, polygon.width)


def _paint_line(
    draw: ImageDraw.ImageDraw, points: tuple[Point, ...], stroke: Color | None, width: float
) -> None:
    if stroke is None:
        return
    draw.line(_zoomed(points), stroke, round(width * _ZOOM))
    # Pillow's lines have flat ends. A dot on each point rounds the ends and the corners.
    for point in _zoomed(points):
        draw.circle(point, (width * _ZOOM - 1) / 2, stroke)


def _paint_ellipse(
    draw: ImageDraw.ImageDraw, ellipse: Ellipse, fill: Color | None, stroke: Color | None
) -> None:
    x, y = ellipse.center
    across, down = ellipse.radii
    if stroke is not None:
        # Pillow draws a stroke inside the edge, but ours are centered on it.
        across += ellipse.width / 2
        down += ellipse.width / 2
    box = _zoomed(((x - across, y - down), (x + across, y + down)))
    draw.ellipse(box, fill, stroke, round(ellipse.width * _ZOOM))
