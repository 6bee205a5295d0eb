"""The data that the viewer's JavaScript is sent. `types.d.ts` is made from this, for tsc.

A colour is `#rrggbb`. A layer has one byte for each tile, row by row, in base64.
"""

from typing import Literal, NotRequired, TypedDict

from civtools.maps.pictures.shapes import Point

# A tile of the world.
Place = tuple[int, int]


class Civ(TypedDict):
    """A civ, with the letter and the colours of its badge.

    A civ, a city or a unit `opens` if it is the same thing in the game that the editor has open.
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

    `fate` is what became of it between two saves, or empty. A ruin has its `lastOwner`, since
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
    """What the MAP holds: three layers, and the indexes of the tiles that have each mark.

    A mark is a work, such as `road`, or else `shield`, `resource` or `hut`.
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
    """All that the map shows of one save."""

    ground: Ground | None
    human: int
    unit_types: list[str]
    ruins: list[City]


class Split(TypedDict):
    """A capital whose fall would split its civ, and the cities that would go to the rebels."""

    capital: Place
    rebels: list[Place]


class Style(TypedDict):
    """How a shape is painted. `fill` and `stroke` are a colour, `owner`, or nothing."""

    fill: str | None
    stroke: str | None
    width: float


class PathShape(Style):
    """A polygon, which is closed, or a line, which is open."""

    kind: Literal["polygon", "line"]
    points: list[Point]


class EllipseShape(Style):
    """An ellipse, with its radii across and down."""

    kind: Literal["ellipse"]
    center: Point
    radii: tuple[float, float]


Shape = PathShape | EllipseShape
Icon = list[Shape]


class Route(TypedDict):
    """The look of a river, road or railroad."""

    color: str
    width: float


class Art(TypedDict):
    """The icons of `pictures/art.py`, on a tile whose side is `grid`. `marks` go by name."""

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
    """The colours of `pictures/palette.py`. The lists go by continent number and site score."""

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
    """What every world is drawn with. Each page holds it once. A terrain goes by its id."""

    ocean: int
    river: int
    terrainNames: dict[int, str]
    resourceNames: dict[int, str]
    lowestSiteScore: int
    colors: Colors
    art: Art
