"""The map's art and colors as JSON data, for `painter.js`."""

from collections.abc import Mapping
from typing import TypeVar

from civtools.analysis import palette
from civtools.analysis.palette import css
from civtools.maps.pictures import art, shapes
from civtools.maps.pictures.art import CITY_SCREEN
from civtools.maps.pictures.unit_art import PLAIN_UNIT, UNITS
from civtools.maps.viewer.types import Art, Colors, EllipseShape, Icon, PathShape, Route, Style
from civtools.rules.survey import LOWEST_SCORE

_Key = TypeVar("_Key")


def art_json() -> Art:
    """Return every icon and route as JSON data."""
    resources = {terrain: art.of_resource(terrain) for terrain in palette.TERRAIN}
    return {
        "grid": shapes.GRID,
        "terrain": _icons(art.TERRAIN),
        "marks": _icons(art.MARKS),
        "resources": _icons(resources),
        "city": icon_json(art.CITY),
        "badges": _icons(art.BADGES),
        "cityBadges": list(art.CITY_BADGES),
        "badgesUnder": list(art.UNDER),
        "cityScreen": _icons(CITY_SCREEN),
        "units": _icons(UNITS),
        "plainUnit": icon_json(PLAIN_UNIT),
        "river": _route(art.RIVER),
        "road": _route(art.ROAD),
        "railroad": _route(art.RAILROAD),
        "loneRouteReach": art.LONE_ROUTE_REACH,
    }


def colors_json() -> Colors:
    """Return the colors of the terrain and the layers as JSON data."""
    # A continent's number and a site's score both run from 0 to 15.
    numbers = range(len(palette.CONTINENTS))
    return {
        "terrain": {terrain: css(color) for terrain, color in palette.TERRAIN.items()},
        "continents": [css(palette.of_number("continents", number)) for number in numbers],
        "sites": [css(palette.of_number("sites", max(score, LOWEST_SCORE))) for score in numbers],
        "civs": [css(color) for color in palette.CIVS],
        "ink": css(palette.INK),
        "shore": css(palette.SHORE),
        "shallows": css(palette.SHALLOWS),
        "unexplored": css(palette.UNEXPLORED),
        "unknown": css(palette.UNKNOWN),
        "fadedLand": css(palette.FADED_LAND),
        "tintShare": palette.TINT_SHARE,
    }


def icon_json(icon: shapes.Icon) -> Icon:
    """Return the shapes of one icon as JSON data."""
    return [_shape(shape) for shape in icon]


def _icons(icons: Mapping[_Key, shapes.Icon]) -> dict[_Key, Icon]:
    return {key: icon_json(icon) for key, icon in icons.items()}


def _shape(shape: shapes.Shape) -> PathShape | EllipseShape:
    style = Style(fill=_paint(shape.fill), stroke=_paint(shape.stroke), width=shape.width)
    match shape:
        case shapes.Polygon():
            return PathShape(kind="polygon", points=list(shape.points), **style)
        case shapes.Line():
            return PathShape(kind="line", points=list(shape.points), **style)
        case shapes.Ellipse():
            return EllipseShape(kind="ellipse", center=shape.center, radii=shape.radii, **style)


def _paint(paint: shapes.Paint | None) -> str | None:
    if paint is None or paint == shapes.OWNER:
        return paint
    return css(paint)


def _route(route: art.Route) -> Route:
    return {"color": css(route.color), "width": route.width}
