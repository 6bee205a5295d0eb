"""The data that is sent to the viewer's JavaScript. `types.d.ts` is generated from this file.

A color is `#rrggbb`. A layer has one byte for each tile, row by row, in base64.
"""

from typing import Literal, NotRequired, TypedDict

from civtools.maps.pictures.shapes import Point

# A tile of the world.
Place = tuple[int, int]


class Civ(TypedDict):
    """A civ, with the letter and the colors of its badge.

    `opens` is true of a civ, city or unit that also exists in the game that is open in the editor.
    """

    slot: int
    name: str
    letter: str
    fill: str
    ink: str
    alive: bool
    opens: NotRequired[bool]


class City(TypedDict):
    """A city, or the ruin of one.

    `fate` is how it changed between two saves, or empty. A ruin stores its `lastOwner`, because
    another civ may hold that slot now.
    """

    slot: int
    name: str
    x: int
    y: int
    size: int
    owner: int
    capital: bool
    badges: list[str]
    disorder: bool
    fate: str
    opens: NotRequired[bool]
    lastOwner: NotRequired[Civ | None]


class Unit(TypedDict):
    """A unit. It is `changed` if the units on its tile differ between two saves.

    Only the one that is drawn for its tile has `badges`. `seen_by` has a bit for each civ.
    """

    civ: int
    slot: int
    type: int
    name: str
    x: int
    y: int
    badges: NotRequired[list[str]]
    seen_by: int
    changed: bool
    opens: bool


class Ground(TypedDict):
    """The MAP's contents: three layers, and the indexes of the tiles that have each mark.

    A mark is `shield`, `resource`, `hut`, or an improvement such as `road`.
    """

    terrain: str
    continent: str
    site_score: str
    marks: dict[str, list[int]]
    hut_sites: list[int]


class Moment(TypedDict):
    """The parts of a world that change as a timeline plays.

    `lands` is a layer of owners, and `explored` a layer with a bit for each civ.
    """

    date: str
    lands: str
    civs: list[Civ]
    cities: list[City]
    units: list[Unit]
    explored: str


class World(Moment):
    """Everything that the map shows of one save."""

    ground: Ground | None
    human: int
    unit_types: list[str]
    ruins: list[City]


class Split(TypedDict):
    """A capital whose capture would split its civ, and the cities that would join the rebels."""

    capital: Place
    rebels: list[Place]


class Style(TypedDict):
    """How a shape is painted. `fill` and `stroke` are a color, `owner`, or None."""

    fill: str | None
    stroke: str | None
    width: float


class PathShape(Style):
    """A polygon, which is closed, or a line, which is open."""

    kind: Literal["polygon", "line"]
    points: list[Point]


class EllipseShape(Style):
    """An ellipse, with its horizontal and vertical radii."""

    kind: Literal["ellipse"]
    center: Point
    radii: tuple[float, float]


Shape = PathShape | EllipseShape
Icon = list[Shape]


class Route(TypedDict):
    """The style of a river, road or railroad."""

    color: str
    width: float


class Art(TypedDict):
    """The icons of `pictures/art.py`, on a tile whose side is `grid`. `marks` is keyed by name."""

    grid: int
    terrain: dict[int, Icon]
    marks: dict[str, Icon]
    resources: dict[int, Icon]
    city: Icon
    badges: dict[str, Icon]
    cityBadges: list[str]
    badgesUnder: list[str]
    cityScreen: dict[str, Icon]
    units: dict[int, Icon]
    plainUnit: Icon
    river: Route
    road: Route
    railroad: Route
    loneRouteReach: float


class Colors(TypedDict):
    """The colors of `analysis/palette.py`. The lists are indexed by continent, score and slot."""

    terrain: dict[int, str]
    continents: list[str]
    sites: list[str]
    civs: list[str]
    ink: str
    shore: str
    shallows: str
    unexplored: str
    unknown: str
    fadedLand: str
    tintShare: float


class MapKey(TypedDict):
    """The names, colors and icons that a page's worlds share. Terrain is keyed by id."""

    ocean: int
    river: int
    terrainNames: dict[int, str]
    resourceNames: dict[int, str]
    lowestSiteScore: int
    colors: Colors
    art: Art
